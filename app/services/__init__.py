"""Use cases, and who may do what."""
