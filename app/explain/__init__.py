"""Finds out why a program fails: a small counterexample, and hints. Knows no problem by name."""
