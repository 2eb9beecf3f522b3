"""Recognises a program that was sent under another language than its own."""

import re

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.listing import Family, Listing

WRONG_LANGUAGE = say(
    "This looks like a {actual} program, but it was submitted as {chosen}. "
    "Submit it again with {actual} as its language."
)


def _line_start(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[ \t]*+(?:{pattern})", re.MULTILINE)


CPP_ONLY = _line_start(
    r"using namespace std\b|# *+include *+<(?:bits/stdc\+\+\.h|iostream|algorithm|vector|queue"
    r"|string|cstdio|cstring|cstdlib|cmath)>"
)
C_OR_CPP = _line_start(r'# *+include *+[<"]|int main *+\(')
SIGNATURES = {
    Family.CPP: ("C++", CPP_ONLY),
    Family.C: ("C", C_OR_CPP),
    # Before Java, whose imports it shares.
    Family.KOTLIN: ("Kotlin", _line_start(r"(?:private )?fun \w++ *+\(")),
    Family.JAVA: (
        "Java",
        _line_start(r"import java\.|public static void main\b|System\.out\.print"),
    ),
    Family.GO: ("Go", _line_start(r"package main *+$|func main\(\)")),
    Family.RUST: ("Rust", _line_start(r"fn main\(\)|use std::")),
    Family.PYTHON: (
        "Python",
        _line_start(
            r"def \w++\([^()\n]*+\) *+:|from [\w.]++ import |import (?:sys|heapq|math) *+$"
            r"|while True:|[\w, ]++= *+(?:list\()?(?:map\(int, *+|int\()input\(\)"
        ),
    ),
    Family.JAVASCRIPT: (
        "JavaScript",
        _line_start(r"(?:const|let|var) [^=\n]{1,80}= *+require\(|console\.log\("),
    ),
    Family.CSHARP: ("C#", _line_start(r"using System\b|(?:System\.)?Console\.Write")),
    Family.PASCAL: ("Pascal", _line_start(r"(?i:program \w++ *+[;(]|(?:read|write)ln *+[(;])")),
    Family.HASKELL: (
        "Haskell",
        _line_start(r"main *+:: *+IO\b|main = (?:do|interact)\b|import (?:qualified |Data\.)"),
    ),
    Family.RUBY: ("Ruby", _line_start(r'puts [\w"]|[\w, ]++= *+gets(?:\.|$)')),
    Family.PHP: ("PHP", _line_start(r"<\?php\b")),
}


def wrong_language_hints(listing: Listing) -> list[Hint]:
    if listing.family is Family.C and (found := CPP_ONLY.search(listing.code)):
        return [_hint(listing, "C++", found)]
    own = SIGNATURES.get(Family.C if listing.family is Family.CPP else listing.family)
    if own is None or own[1].search(listing.code):
        return []
    for family, (name, signature) in SIGNATURES.items():
        if family is not listing.family and (found := signature.search(listing.code)):
            # Python takes the #include lines, which tell C++ from C, for comments.
            is_cpp = family is Family.C and CPP_ONLY.search(listing.text)
            return [_hint(listing, "C++" if is_cpp else name, found)]
    return []


def _hint(listing: Listing, actual: str, found: re.Match[str]) -> Hint:
    message = WRONG_LANGUAGE.format(actual=actual, chosen=listing.language.name)
    return Hint("wrong-language", message, listing.line_at(found.start()))
