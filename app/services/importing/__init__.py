"""Importing, creating and exporting problems as packages."""
