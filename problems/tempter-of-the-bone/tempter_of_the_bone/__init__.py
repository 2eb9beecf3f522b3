"""Tempter of the Bone: the reference solver, the map generators and the shipped cases."""
