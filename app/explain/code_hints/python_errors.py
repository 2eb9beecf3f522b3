"""Explains Python's syntax errors."""

import re

from app.domain.hints import Hint
from app.domain.wording import Wording
from app.explain.code_hints.diagnostics import Diagnostic
from app.explain.code_hints.listing import Listing

TRAPS = (
    (
        "python2-print",
        re.compile(r"SyntaxError: Missing parentheses in call to 'print'"),
        Wording(
            "This is the print of Python 2, and the judge runs Python 3. Write print(...).",
            "这是 Python 2 的 print 写法，而评测机运行的是 Python 3。请写成 print(...)。",
        ),
    ),
    (
        "mixed-tabs",
        re.compile(r"TabError"),
        Wording(
            "The indentation mixes tabs and spaces. Indent every line with spaces only.",
            "缩进混用了 Tab 和空格。请统一只用空格缩进。",
        ),
    ),
    (
        "indentation",
        re.compile(r"IndentationError"),
        Wording(
            "The indentation is wrong here. The lines of a block must line up, "
            "and be indented further than the line with the colon that opens it.",
            "这里的缩进不对。同一个代码块的各行必须对齐，并且比它前面带冒号的那一行缩进更多。",
        ),
    ),
)


def explain_python_error(_listing: Listing, error: Diagnostic) -> Hint | None:
    for code, pattern, wording in TRAPS:
        if pattern.match(error.message):
            return Hint(code, wording, error.line)
    return None
