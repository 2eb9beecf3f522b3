"""Explains the errors of the Java compiler."""

import re

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.diagnostics import Diagnostic
from app.explain.code_hints.library_names import JAVA_PACKAGES
from app.explain.code_hints.listing import Listing

MISSING_IMPORT = say("{name} is used but not imported. Add import {package}.{name}; at the top.")
NO_MAIN = say(
    "No class has the method that a program starts from. "
    "It must be written public static void main(String[] args)."
)
UNKNOWN_SYMBOL = re.compile(r" ++symbol: ++(?:class|variable) (\w++)")


def explain_java_error(listing: Listing, error: Diagnostic) -> Hint | None:
    if not error.message.startswith("cannot find symbol"):
        return None
    for symbol in filter(None, map(UNKNOWN_SYMBOL.match, error.notes)):
        name = symbol[1]
        # With a dot before it, the name was looked for in the wrong place.
        if name in JAVA_PACKAGES and f".{name}" not in listing.code_on(error.line):
            message = MISSING_IMPORT.format(name=name, package=JAVA_PACKAGES[name])
            return Hint("missing-import", message, error.line)
    return None


def missing_main_hints(listing: Listing, compile_output: str) -> list[Hint]:
    """javac accepts such a program; it is the judge that says so."""
    if not compile_output.startswith("No class has a method"):
        return []
    near_miss = re.search(r"\bvoid\s++(?:main|mian)\b", listing.code, re.IGNORECASE)
    return [Hint("no-main", NO_MAIN, listing.line_at(near_miss.start()) if near_miss else None)]
