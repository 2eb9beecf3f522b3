"""Reads rosters and writes spreadsheets."""
