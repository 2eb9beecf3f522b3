"""The steps by which `learning.py` gets from test inputs to a model."""
