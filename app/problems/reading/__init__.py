"""Reads maps from files as people save and type them, and refuses what is wrong or ambiguous."""
