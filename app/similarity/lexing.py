"""A source as tokens, without what costs nothing to change."""

import re
import signal
import threading
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, ClassVar, NamedTuple

from pygments.lexer import Lexer, include, inherit
from pygments.lexers import find_lexer_class_by_name
from pygments.lexers.c_cpp import CppLexer
from pygments.lexers.jvm import JavaLexer
from pygments.lexers.python import PythonLexer
from pygments.token import Keyword, Name, Number, Operator, Punctuation, String, Whitespace
from pygments.util import ClassNotFound

from app.languages.catalog import language_of_file
from app.languages.sources import source_text
from app.similarity.sources import Source, family_of

MAX_CHARACTERS = 50_000
MAX_TOKENS = 20_000
# Some of Pygments' patterns backtrack, and one student's source must not stop the report.
LEXING_SECONDS = 2.0
HEADERS = (".h", ".hh", ".hpp", ".hxx")
PREAMBLE = re.compile(
    r"^[ \t]*(?:(?:import|package|using[ \t]+namespace)[ \t]+[\w.*, \t]+;?"
    r"|using[ \t]+System[\w.]*;"
    r"|from[ \t]+[\w.]+[ \t]+import[ \t]+[\w*, \t]+)",
    re.MULTILINE,
)
# A macro's body is code like any other.
NOISE_IN_C = re.compile(r"^[ \t]*#[ \t]*define\b|\bstd[ \t]*::", re.MULTILINE)
OPTIONAL = {"{", "}", ";", "\\", "const", "constexpr", "static", "inline", "register", "pass"}
SHORT_STRING = 3
ROLES = {
    Name: "name",
    Number: "number",
    String: "string",
    String.Doc: None,
    Keyword: "word",
    Keyword.Type: "type",
    Keyword.Declaration: None,
    Operator: "signs",
    Operator.Word: "word",
    Punctuation: "signs",
}
# Pygments tries dozens of patterns in turn. These come first, and match most tokens.
QUICK_RULES = [(r"(?<=\S)[ \t]+", Whitespace), (r"[][(){},;=<>+&|]+", Punctuation)]


class FlatCppLexer(CppLexer):
    """Without the search for functions, which takes most of the time and only colours names."""

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [*QUICK_RULES, include("whitespace"), include("statements")]
    }


class QuickJavaLexer(JavaLexer):
    tokens: ClassVar[dict[str, list[Any]]] = {"root": [*QUICK_RULES, inherit]}


class QuickPythonLexer(PythonLexer):
    tokens: ClassVar[dict[str, list[Any]]] = {"root": [*QUICK_RULES, inherit]}


OWN_LEXERS: dict[str, type[Lexer]] = {
    "cpp": FlatCppLexer,
    "java": QuickJavaLexer,
    "python": QuickPythonLexer,
}


class Token(NamedTuple):
    text: str
    # Chosen by the author, so only its pattern of use counts.
    is_name: bool
    file: int
    line: int


def tokens_of(source: Source) -> tuple[list[Token], bool]:
    """The tokens, and whether they cover the whole source."""
    family = family_of(source.language)
    tokens: list[Token] = []
    allowance = MAX_CHARACTERS
    try:
        with cpu_limit(LEXING_SECONDS):
            for index, (name, data) in enumerate(source.files):
                if index and not is_code(name, family):
                    continue
                text = source_text(data)
                for token in tokens_in(text[:allowance], family, index):
                    if len(tokens) == MAX_TOKENS:
                        return tokens, False
                    tokens.append(token)
                if (allowance := allowance - len(text)) < 0:
                    return tokens, False
    except TimeoutError:
        return tokens, False
    return tokens, True


def is_code(file_name: str, family: str) -> bool:
    language = language_of_file(file_name)
    return family_of(language.id) == family if language else file_name.lower().endswith(HEADERS)


def tokens_in(text: str, family: str, file: int) -> Iterator[Token]:
    if family == "pascal":
        # The case of its letters means nothing.
        text = text.lower()
    text = PREAMBLE.sub("", NOISE_IN_C.sub("", text) if family == "cpp" else text) + "\n"
    line_ends = [match.start() for match in re.finditer("\n", text)]
    previous = ""
    for position, word, is_name in words_in(text, lexer_for(family)):
        # `long long` is one type.
        if word not in OPTIONAL and not word == previous == "<type>":
            yield Token(word, is_name, file, bisect_left(line_ends, position) + 1)
        previous = word


def words_in(text: str, lexer: Lexer) -> Iterator[tuple[int, str, bool]]:
    literal: list[str] = []
    for position, kind, value in lexer.get_tokens_unprocessed(text):
        role = role_of(kind)
        if role == "string":
            literal.append(value)
            continue
        if literal:
            # Letters of a map say something; messages are easily reworded.
            content = "".join(literal)
            short = content.strip("\"'")
            yield position - len(content), f'"{short * (len(short) <= SHORT_STRING)}"', False
            literal = []
        match role:
            case "name" | "word":
                yield position, value, role == "name"
            case "signs":
                yield from ((position, sign, False) for sign in value)
            case "type":
                yield position, "<type>", False
            case "number":
                # The C lexer reads the minus of `a-1` into the number, but not that of `a - 1`.
                yield from [(position, "-", False)] * value.startswith("-")
                digits = value.lstrip("-")
                yield position, digits if len(digits) == 1 else "<number>", False


@cache
def role_of(kind: Any) -> str | None:
    """None for comments, spaces and whatever else is dropped."""
    return ROLES.get(kind) if kind in ROLES or kind.parent is None else role_of(kind.parent)


@cache
def lexer_for(family: str) -> Lexer:
    lexer_class: type[Lexer] = OWN_LEXERS.get(family, FlatCppLexer)
    with suppress(ClassNotFound):
        if family not in OWN_LEXERS:
            lexer_class = find_lexer_class_by_name(family)
    return lexer_class()


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raises TimeoutError, even inside a regular expression. Only the main thread gets signals."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise TimeoutError

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
