"""Turns statements into safe HTML."""
