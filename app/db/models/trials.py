"""Runs of a program on its author's own input."""
