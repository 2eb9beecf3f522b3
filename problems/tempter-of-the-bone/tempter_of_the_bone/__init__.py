"""Tempter of the Bone: the reference solver, maps, cases, known mistakes and rules for walks."""
