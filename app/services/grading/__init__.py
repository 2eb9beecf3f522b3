"""Assignments, extensions, scores and gradebooks."""
