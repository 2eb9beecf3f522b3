"""Colours source code. Each line is markup of its own, and all of its text is escaped."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    String,
    Text,
    _TokenType,
    is_token_subtype,
)
from pygments.util import ClassNotFound

from app.domain.limits import KIB
from app.domain.text import printable
from app.languages.sources import source_text

SYNTAX_OF = {"cpp20": "cpp", "cpp98": "cpp", "pypy": "python"}
# Lexers are regular expressions, and some take quadratic time or worse on long odd lines.
MOST_COLOURED_CHARACTERS = 32 * KIB
LONGEST_COLOURED_LINE = 400
# The first that holds a token names its class. The editor uses the same classes.
CLASSES = (
    (Comment.Preproc, "tok-keyword"),
    (Comment.PreprocFile, "tok-string"),
    (Comment, "tok-comment"),
    (Keyword.Type, "tok-type"),
    (Keyword, "tok-keyword"),
    (String, "tok-string"),
    (Number, "tok-number"),
    (Name.Function, "tok-name"),
    (Name.Class, "tok-type"),
    (Name.Builtin, "tok-name"),
)


def syntax_of(language: str | None) -> str:
    return SYNTAX_OF.get(language or "", language or "text")


def readable(source: bytes | str) -> str:
    """Text or its UTF-8, with the lines that the compiler saw."""
    data = source.encode(errors="replace") if isinstance(source, str) else source
    return printable(source_text(data))


def highlighted_lines(source: bytes | str, language: str | None) -> Sequence[Markup]:
    text = readable(source).removesuffix("\n") + "\n"
    longest = max(map(len, text.split("\n")))
    if len(text) > MOST_COLOURED_CHARACTERS or longest > LONGEST_COLOURED_LINE:
        return _lines([(Text, text)])
    return _coloured(text, language)


# A submission's page is fetched again with its verdict, and again with its explanation.
@lru_cache(maxsize=32)
def _coloured(text: str, language: str | None) -> Sequence[Markup]:
    try:
        return _lines(get_lexer_by_name(syntax_of(language), stripnl=False).get_tokens(text))
    except ClassNotFound:
        return _lines([(Text, text)])


def _lines(tokens: Iterable[tuple[_TokenType, str]]) -> Sequence[Markup]:
    lines: list[list[str]] = [[]]
    for kind, text in tokens:
        name = _class_of(kind)
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if piece:
                safe = escape(piece)
                lines[-1].append(f'<span class="{name}">{safe}</span>' if name else safe)
    return tuple(Markup("".join(pieces)) for pieces in lines[:-1])


@cache
def _class_of(kind: _TokenType) -> str | None:
    return next((name for parent, name in CLASSES if is_token_subtype(kind, parent)), None)
