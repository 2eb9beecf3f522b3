"""The processes that judge."""
