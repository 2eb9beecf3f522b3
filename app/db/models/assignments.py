"""Assignments, and what each student is given."""
