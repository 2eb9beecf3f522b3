"""Problems with their revisions, cases and files, and who may see them."""
