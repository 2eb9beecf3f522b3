"""Finds the braces in code that has no comments or strings left in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MAX_HEADER_LENGTH = 300
CALLED = re.compile(r"\b(\w++)\s*+\(")


@dataclass(frozen=True)
class Block:
    # Of the function whose body it is.
    name: str
    name_at: int
    # The offset of its closing brace.
    end: int


def header_before(code: str, offset: int) -> str:
    """The statement that `offset` is in, up to there."""
    before = code[max(0, offset - MAX_HEADER_LENGTH) : offset]
    return before[max(map(before.rfind, ";{}")) + 1 :]


def outermost_blocks(code: str) -> Iterator[Block]:
    opened = []
    for brace in re.finditer("[{}]", code):
        if brace[0] == "{":
            opened.append(brace.start())
        elif len(opened) == 1:
            start = opened.pop()
            header = header_before(code, start)
            called = list(CALLED.finditer(header))
            if called:
                name_at = start - len(header) + called[-1].start()
                yield Block(called[-1][1], name_at, brace.start())
        elif opened:
            opened.pop()


def enclosing_headers(code: str, offset: int) -> list[str]:
    """The header of each block that is open at `offset`, the outermost first."""
    opened = []
    for brace in re.finditer("[{}]", code[:offset]):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            opened.pop()
    return [header_before(code, start) for start in opened[-20:]]
