"""Contests: their scoreboards, the freeze, and its reveal."""
