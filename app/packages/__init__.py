"""Reads, checks and writes ICPC/Kattis problem packages. Knows no database."""
