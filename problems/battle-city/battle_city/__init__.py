"""Battle City: the reference solver, the map generators and the shipped cases."""
