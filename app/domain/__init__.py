"""Verdicts, limits, grids and errors: plain values with no I/O."""
