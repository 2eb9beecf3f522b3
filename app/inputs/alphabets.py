"""Sets of characters, and their short form such as `a-z0-9_`."""

import re
from itertools import groupby
from string import ascii_lowercase, ascii_uppercase, digits

CLASSES = (ascii_lowercase, ascii_uppercase, digits)
RANGE = re.compile(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]")


def expand(short: str) -> str:
    def spell(match: re.Match[str]) -> str:
        first, last = sorted((ord(match[0][0]), ord(match[0][2])))
        return "".join(map(chr, range(first, last + 1)))

    return "".join(sorted(set(RANGE.sub(spell, short))))


def abbreviate(alphabet: str) -> str:
    parts = []
    for members in CLASSES:
        for present, group in groupby(members, alphabet.__contains__):
            run = "".join(group)
            if present:
                parts.append(f"{run[0]}-{run[-1]}" if len(run) > 3 else run)
    others = set(alphabet).difference(*CLASSES)
    # A hyphen comes last, where it cannot be read as a range.
    return "".join(parts + sorted(others, key=lambda each: (each == "-", each)))
