"""Finds the standard headers at the top of a C++ source that a precompiled header may replace.

The standard lets a program include its headers in any order and any number of times. So while
nothing else has come before them, some of them can be read first, from one precompiled file.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

WHOLE_LIBRARY = "bits/stdc++.h"
# Those that take long to read. None overloads a name that the wrappers below copy.
HEAVY = {
    *("algorithm", "array", "bitset", "cmath", "deque", "fstream", "functional", "iomanip"),
    *("iostream", "iterator", "list", "map", "memory", "numeric", "queue", "set", "sstream"),
    *("stack", "string", "tuple", "unordered_map", "unordered_set", "vector"),
}
# They may stand among the others, and stay where they are.
LIGHT = {
    *("assert.h", "cassert", "cctype", "cfloat", "climits", "cstddef", "cstdint", "cstdio"),
    *("cstdlib", "cstring", "ctime", "ctype.h", "float.h", "limits", "limits.h", "memory.h"),
    *("stddef.h", "stdint.h", "stdio.h", "string.h", "time.h", "utility"),
}
# Each copies into the global namespace the overloads that have been declared so far.
WRAPPERS = {"math.h", "stdlib.h"}

# Possessive throughout, so that no source makes it slow. A backslash might join two lines.
COMMENT = r"//[^\n\\]*+(?=\n)|/\*(?:[^*\\]|\*(?!/))*+\*/"
LINE_END = rf"(?:[ \t]|{COMMENT})*+\n"
NEXT_LINE = re.compile(
    rf"(?:[ \t\n]|{COMMENT})*+"
    r"(?:(?P<include>#[ \t]*+include[ \t]*+<(?P<name>[\w./+]++)>)"
    # Visual C++ makes students write this. Nothing else reads it.
    r"|#[ \t]*+define[ \t]++_CRT_SECURE_NO_WARNINGS(?:[ \t]++1)?)" + LINE_END
)


@dataclass(frozen=True)
class Include:
    name: str
    start: int
    end: int


def leading_includes(source: str) -> list[Include]:
    found: list[Include] = []
    position, after_wrapper = 0, False
    while line := NEXT_LINE.match(source, position):
        name, position = line["name"], line.end()
        if name in HEAVY or (name == WHOLE_LIBRARY and not after_wrapper):
            found.append(Include(name, *line.span("include")))
        elif name in WRAPPERS:
            after_wrapper = True
        elif name is not None and name not in LIGHT:
            break
    return found


def headers_to_precompile(includes: Collection[Include]) -> frozenset[str]:
    names = frozenset(include.name for include in includes)
    return frozenset({WHOLE_LIBRARY}) if WHOLE_LIBRARY in names else names


def without(source: str, includes: Collection[Include], names: Collection[str]) -> str:
    """Blanks the directives, so that every line and column stays where it was."""
    characters = list(source[: max((include.end for include in includes), default=0)])
    for include in includes:
        if include.name in names:
            characters[include.start : include.end] = " " * (include.end - include.start)
    return "".join(characters) + source[len(characters) :]
