"""Finds sources that resemble each other."""
