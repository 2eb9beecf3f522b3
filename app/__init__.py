"""gridjudge, an online judge for algorithm courses."""

__version__ = "0.1.0"
