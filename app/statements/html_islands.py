"""Markdown that stands inside an HTML statement, as HUSTOJ's `[md]…[/md]` has it."""

import html
import re
import textwrap
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser

from app.statements.html_source import as_html

# Given a picture's attributes, its Markdown.
PictureWriter = Callable[[dict[str, str | None]], str]

ENTITY = re.compile(r"&#?\w{1,10};")
# An editor wraps each line that was typed into it.
EDITOR_LINES = re.compile(r"<br\s*+/?>\n\t*+|</?p>\n\t*+", re.IGNORECASE)
# Code comes first, so that nothing in it is changed.
PART = re.compile(
    r"""
    ^[ ]{0,3}(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^[ ]{0,3}(?P=fence)[`~]*+|(?P<unclosed>\Z))
    | `[^`\n]++`
    | !\[(?P<alt>[^][\n]*+)\]\(\s*+<?(?P<src>[^\s()<>]++)>?(?:\s[^()]*+)?\)
    | (?P<img><img\s[^<>]*+>)
    | (?P<unwanted><(?P<raw>script|style)\b[^<>]*+>.*?(?:</(?P=raw)>|\Z) | </?font\b[^<>]*+>)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


def island_markdown(source: str, write_picture: PictureWriter) -> str:
    def rewritten(match: re.Match[str]) -> str:
        if match["src"]:
            return write_picture({"src": match["src"], "alt": match["alt"]})
        if match["img"] and (node := LexborHTMLParser(as_html(match[0])).css_first("img")):
            return write_picture(node.attributes)
        if match["unclosed"] is not None:
            return f"{match[0]}\n{match['fence']}"
        return "" if match["unwanted"] else match[0]

    text = EDITOR_LINES.sub("\n", source)
    text = ENTITY.sub(lambda match: html.unescape(match[0]), text).replace("\u00a0", " ")
    return PART.sub(rewritten, textwrap.dedent(text).strip())
