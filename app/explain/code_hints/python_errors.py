"""Explains Python's syntax errors."""

import re

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.diagnostics import Diagnostic
from app.explain.code_hints.listing import Listing

TRAPS = (
    (
        "python2-print",
        re.compile(r"SyntaxError: Missing parentheses in call to 'print'"),
        say("This is the print of Python 2, and the judge runs Python 3. Write print(...)."),
    ),
    (
        "mixed-tabs",
        re.compile(r"TabError"),
        say("The indentation mixes tabs and spaces. Indent every line with spaces only."),
    ),
    (
        "indentation",
        re.compile(r"IndentationError"),
        say(
            "The indentation is wrong here. The lines of a block must line up, "
            "and be indented further than the line with the colon that opens it."
        ),
    ),
)


def explain_python_error(_listing: Listing, error: Diagnostic) -> Hint | None:
    for code, pattern, wording in TRAPS:
        if pattern.match(error.message):
            return Hint(code, wording, error.line)
    return None
