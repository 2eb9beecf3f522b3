"""Turns statements into safe HTML, and converts them between Markdown and LaTeX."""

from app.statements.from_latex import ConvertedStatement, latex_to_markdown
from app.statements.rendering import render_markdown
from app.statements.to_latex import markdown_to_latex

__all__ = ["ConvertedStatement", "latex_to_markdown", "markdown_to_latex", "render_markdown"]
