"""How cases add up to a verdict and a score, and which of them need to run for that."""
