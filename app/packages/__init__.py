"""Reads and writes ICPC/Kattis problem packages."""
