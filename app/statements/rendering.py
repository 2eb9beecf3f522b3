"""A Markdown statement as HTML that is safe to put in a page."""

import html

from markdown_it.token import Token

from app.domain.text import printable
from app.statements.dialect import MARKDOWN, parse
from app.statements.maths import render_formula
from app.statements.sanitising import FileUrl, sanitise

FORMULAS = {"math_inline", "math_inline_double", "math_block"}


def render_markdown(text: str, file_url: FileUrl) -> str:
    """`file_url` gives the address of one of the problem's own files, or None if there is none."""
    tokens = parse(text)
    if tokens is None:
        return f"<pre>{html.escape(printable(text))}</pre>"
    for token in tokens:
        for part in (token, *(token.children or ())):
            prepare(part)
    return sanitise(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}), file_url)


def prepare(token: Token) -> None:
    if token.type in FORMULAS:
        token.content = render_formula(token.content.strip(), display=token.type != "math_inline")
        token.type = "html_inline"
    elif style := token.attrs.pop("style", None):
        # The pages' content security policy forbids inline styles.
        token.attrs["align"] = str(style).removeprefix("text-align:")
