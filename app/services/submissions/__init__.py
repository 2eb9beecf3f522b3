"""Submitting, judging, trial runs and explanations, and what a caller sees of them."""
