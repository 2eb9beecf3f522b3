"""Draws maps and routes, as SVG and as terminal text."""
