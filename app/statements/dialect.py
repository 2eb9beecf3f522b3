"""The Markdown of statements: CommonMark, tables, footnotes, maths and a little HTML."""

import re
import unicodedata
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block, table
from markdown_it.rules_inline import StateInline, emphasis, html_inline, strikethrough
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.footnote import footnote_plugin

from app.domain.text import printable
from app.statements.formula_marks import marked_formula

MAX_CHARACTERS = 100_000
# Short text can stand for a great deal: ragged tables are filled up, and references repeat URLs.
MAX_BLOCK_TOKENS = 100_000
MAX_ATTRIBUTE_CHARACTERS = 1_000_000
# The sanitiser's time grows with the square of the nesting.
MAX_RAW_TAGS = 5_000

VOID_TAGS = {"br", "hr", "img"}
INLINE_TAGS = {"a", "b", "code", "del", "em", "i", "kbd", "s", "small", "span", "strong", "sub"}
INLINE_TAGS |= {"sup", "tt", "u", "var"}
BLOCK_TAGS = {"blockquote", "caption", "center", "dd", "details", "div", "dl", "dt", "figcaption"}
BLOCK_TAGS |= {"figure", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "p", "pre", "summary"}
BLOCK_TAGS |= {"table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"}
TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*)(?=[\s/>])")
CLOSING_TAG = re.compile(r"</([a-z0-9]+)>")

InlineRule = Callable[[StateInline, bool], bool]
MATH_BLOCK = math_block_dollar(allow_labels=False)


def parse(text: str) -> list[Token] | None:
    """None for a text that is past the limits."""
    if len(text) > MAX_CHARACTERS:
        return None
    text = printable(text.removeprefix("\ufeff"))
    # `vector<int>` and `a<b and c>d` are text. Only a known tag that is also closed is markup.
    tags = VOID_TAGS | (set(CLOSING_TAG.findall(text.lower())) & (INLINE_TAGS | BLOCK_TAGS))
    if sum(name.lower() in tags for name in TAG.findall(text)) > MAX_RAW_TAGS:
        tags = set()
    try:
        tokens = MARKDOWN.parse(text, {"tags": tags})
    except RecursionError:
        return None
    inline = (child for token in tokens for child in token.children or ())
    size = sum(len(str(value)) for child in inline for value in child.attrs.values())
    return tokens if size <= MAX_ATTRIBUTE_CHARACTERS else None


def tag_at(text: str, position: int) -> str | None:
    match = TAG.match(text, position)
    return match[1].lower() if match else None


def inline_html(state: StateInline, silent: bool) -> bool:
    if state.src.startswith("<!--", state.pos):
        end = state.src.find("-->", state.pos + 2, state.posMax)
        if end >= 0:
            state.pos = end + len("-->")
        return end >= 0
    return tag_at(state.src, state.pos) in state.env["tags"] and html_inline(state, silent)


def block_html(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    tag = tag_at(state.src, start)
    is_html = state.src.startswith("<!--", start) or (
        tag in BLOCK_TAGS and tag in state.env["tags"]
    )
    return is_html and html_block(state, line, end_line, silent)


def bounded_table(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    return len(state.tokens) < MAX_BLOCK_TOKENS and table(state, line, end_line, silent)


def lone_math_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A line such as `$$$a$$$` or `$$a$$ or $$b$$` is a paragraph, not one block."""
    text = state.src[state.bMarks[line] : state.eMarks[line]].strip()
    return "$$" not in text[1:-1] and MATH_BLOCK(state, line, end_line, silent)


def beside_wide_characters(rule: InlineRule) -> InlineRule:
    """Lets `**` and `~~` open and close next to Chinese, Japanese and Korean text.

    After punctuation, CommonMark wants a space behind the mark, and those scripts have none.
    """

    def relaxed(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = (
            state.src[start - 1 : start] or " ",
            state.src[state.pos : state.pos + 1] or " ",
        )
        is_wide = any(unicodedata.east_asian_width(each) in "WF" for each in (before, after))
        # A single asterisk is too often a symbol on a map.
        if is_wide and state.src.startswith(("**", "~~"), start):
            for delimiter in state.delimiters[known:]:
                delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        return True

    return relaxed


def build_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 20}).enable(["table", "strikethrough"])
    # As in Pandoc, "from $5 to $6" is not a formula.
    dollarmath_plugin(
        parser,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    parser.inline.ruler.before("math_inline", "marked_formula", marked_formula)
    parser.block.ruler.at("math_block", lone_math_block)
    parser.inline.ruler.at("emphasis", beside_wide_characters(emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", beside_wide_characters(strikethrough.tokenize))
    footnote_plugin(parser, inline=False)
    parser.inline.ruler.at("html_inline", inline_html)
    interrupts = ["paragraph", "reference"]
    parser.block.ruler.at("html_block", block_html, {"alt": [*interrupts, "blockquote"]})
    parser.block.ruler.at("table", bounded_table, {"alt": interrupts})
    return parser


MARKDOWN = build_parser()
