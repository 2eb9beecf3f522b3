"""Finds sources that resemble each other. It knows no database, and a person judges."""
