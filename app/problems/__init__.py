"""Loads problem folders and reads uploaded maps."""
