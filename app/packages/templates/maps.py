#!/usr/bin/env python3
"""Accepts exactly the canonical map files of this problem."""

import re
import sys

# Each number of a map's first line, with its bounds. Rows and columns come first.
HEADER = [("rows", 1, 1), ("columns", 1, 1)]
SYMBOLS = ""
# These stand exactly once on each map.
UNIQUE = ""


def require(condition: object, line: int, what: str) -> None:
    if not condition:
        print(f"Line {line + 1}: expected {what}.", file=sys.stderr)
        sys.exit(43)


lines = sys.stdin.buffer.read().decode("latin-1").split("\n")
end_mark = " ".join("0" for _ in HEADER)
require(lines[-2:] == [end_mark, ""], len(lines) - 1, f"'{end_mark}' as the last line")
require(len(lines) > 2, 0, "a map")
at = 0
while at < len(lines) - 2:
    numbers = lines[at].split(" ")
    require(len(numbers) == len(HEADER), at, f"{len(HEADER)} numbers")
    for place, (name, least, most) in enumerate(HEADER):
        is_number = re.fullmatch("0|-?[1-9][0-9]{0,17}", numbers[place])
        require(
            is_number and least <= int(numbers[place]) <= most, at, f"{least} <= {name} <= {most}"
        )
    height, width = int(numbers[0]), int(numbers[1])
    require(at + height < len(lines) - 2, at, f"{height} rows")
    rows = lines[at + 1 : at + 1 + height]
    for line, row in enumerate(rows, start=at + 1):
        require(len(row) == width and set(row) <= set(SYMBOLS), line, f"{width} of {SYMBOLS}")
    for symbol in UNIQUE:
        require("".join(rows).count(symbol) == 1, at, f"exactly one {symbol} on this map")
    at += 1 + height
sys.exit(42)
