"""Compiles, runs and checks a program. Knows no database, queue or HTTP."""
