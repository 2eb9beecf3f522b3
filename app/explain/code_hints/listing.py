"""A student's source, with what is code told apart from comments and strings."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import PurePosixPath

from app.explain.code_hints.preprocessor import without_inactive_lines
from app.languages.catalog import Language
from app.languages.sources import prepare_source


class Family(StrEnum):
    """Languages that share a syntax, by the ending of their source files."""

    C = ".c"
    CPP = ".cpp"
    PYTHON = ".py"
    JAVA = ".java"
    JAVASCRIPT = ".js"
    GO = ".go"
    RUST = ".rs"
    CSHARP = ".cs"
    KOTLIN = ".kt"
    PASCAL = ".pas"
    HASKELL = ".hs"
    RUBY = ".rb"
    PHP = ".php"
    OTHER = ""


C_FAMILIES = (Family.C, Family.CPP)

# Each piece also matches when it is never closed, so that no text is scanned twice.
SLASH_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
ONE_LINE_STRING = r""""(?:\\.|[^"\\\n])*+"?|(?<!\d)'(?:\\.|[^'\\\n])*+'?"""
CURLY_STRING = r'[“”][^“”"\n]{0,200}+[“”]'
TEXT_BLOCK = r'""".*?(?:"""|\Z)'
BACKTICK_STRING = r"`[^`]*+`?"
C_SYNTAX = (SLASH_COMMENT, rf'(?<=\bR)"\(.*?(?:\)"|\Z)|{ONE_LINE_STRING}')
COMMENTS_AND_STRINGS = {
    Family.PYTHON: (r"#[^\n]*", rf"{TEXT_BLOCK}|'''.*?(?:'''|\Z)|{ONE_LINE_STRING}"),
    Family.JAVA: (SLASH_COMMENT, f"{TEXT_BLOCK}|{ONE_LINE_STRING}"),
    Family.JAVASCRIPT: (SLASH_COMMENT, f"{BACKTICK_STRING}|{ONE_LINE_STRING}"),
    Family.GO: (SLASH_COMMENT, f"{BACKTICK_STRING}|{ONE_LINE_STRING}"),
    Family.RUST: (SLASH_COMMENT, r""""(?:\\.|[^"\\])*+"?|'\\?.'"""),
    Family.CSHARP: (SLASH_COMMENT, rf'(?<=@)"(?:""|[^"])*+"?|{ONE_LINE_STRING}'),
    Family.KOTLIN: (SLASH_COMMENT, f"{TEXT_BLOCK}|{ONE_LINE_STRING}"),
    Family.PASCAL: (r"//[^\n]*|\{[^}]*+\}?|\(\*.*?(?:\*\)|\Z)", r"'[^'\n]*+'?"),
    Family.HASKELL: (r"--[^\n]*|\{-.*?(?:-\}|\Z)", r""""(?:\\.|[^"\\\n])*+"?|'\\?.'"""),
    Family.RUBY: (r"#[^\n]*", ONE_LINE_STRING),
    Family.PHP: (rf"#[^\n]*|{SLASH_COMMENT}", ONE_LINE_STRING),
}


@dataclass(frozen=True)
class Listing:
    language: Language
    file_name: str
    text: str

    @classmethod
    def of(cls, language: Language, source: bytes) -> "Listing":
        prepared = prepare_source(language, source)
        return cls(language, prepared.name, prepared.text)

    @cached_property
    def family(self) -> Family:
        ending = PurePosixPath(self.language.source_name).suffix
        return next((each for each in Family if each == ending), Family.OTHER)

    @cached_property
    def code(self) -> str:
        """The text, offset for offset, with spaces for whatever the compiler takes for no code."""
        comments, strings = COMMENTS_AND_STRINGS.get(self.family, C_SYNTAX)
        pattern = f"(?P<comment>{comments})|{strings}|{CURLY_STRING}"
        code = re.sub(pattern, _blanked, self.text, flags=re.DOTALL)
        return without_inactive_lines(code) if self.family in C_FAMILIES else code

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    @cached_property
    def code_lines(self) -> list[str]:
        return self.code.split("\n")[:-1]

    def has_line(self, number: int) -> bool:
        return 1 <= number <= len(self.lines)

    def code_on(self, number: int | None) -> str:
        return self.code_lines[number - 1] if number and self.has_line(number) else ""

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


def _blanked(match: re.Match[str]) -> str:
    piece = match[0]
    spaces = re.sub(r"[^\n]", " ", piece)
    if match["comment"]:
        return spaces
    is_closed = len(piece) > 1 and piece[-1] in (piece[0], "“", "”")
    if is_closed:
        return piece[0] + spaces[1:-1] + piece[-1]
    # A curly quote in a string that is never closed was meant to close it.
    return piece[0] + re.sub(r"[^\n‘’“”]", " ", piece[1:])
