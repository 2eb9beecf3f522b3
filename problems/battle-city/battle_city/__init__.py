"""Battle City: the reference solver, maps, cases, known mistakes and the rules for routes."""
