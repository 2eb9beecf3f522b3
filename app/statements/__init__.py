"""Turns statements into safe HTML, and converts them between Markdown and LaTeX."""
