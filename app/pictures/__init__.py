"""Draws any grid problem's map, with or without a route, as SVG or as terminal text."""

from app.pictures.svg import draw_svg
from app.pictures.text import draw_text

__all__ = ["draw_svg", "draw_text"]
