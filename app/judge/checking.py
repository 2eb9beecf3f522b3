"""Step four: compares an output with the expected one, as the format's default validator does."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Protocol, Self

from app.domain.errors import InvalidValueError
from app.domain.limits import MIB
from app.domain.text import quoted
from app.domain.wording import Wording, plural, say

NOTHING = say("The program printed nothing.")
OTHER_ITEM = say("Item {number} of the output is {got}, not {wanted}.")
OTHER_SPACING = say(
    "The items are right, but the spaces or line ends differ, first on line {line}."
)

FLOAT = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[Ee][+-]?\d++)?")
SPACE = re.compile(rb"\s+")
# Ours, and not the format's: spacing counts, except at the ends of the lines and of the text.
LINE_SENSITIVE = "line_sensitive"
SWITCHES = ("case_sensitive", "space_change_sensitive", LINE_SENSITIVE)
TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}


class Checker(Protocol):
    def mismatch(self, output: bytes, expected: bytes) -> Wording | None:
        """None if the output is right; else a sentence, which may quote the expected output."""


@dataclass(frozen=True)
class TokenChecker:
    """Splits both texts at runs of space, tab, LF, CR, FF and VT, and wants the same tokens.

    Without a tolerance, tokens are compared as bytes, so 8.0 and 08 are not 8. Without
    `case_sensitive`, the ASCII letters are folded first.
    """

    case_sensitive: bool = True
    space_change_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    line_sensitive: bool = False

    @classmethod
    def from_arguments(cls, arguments: Sequence[str]) -> Self:
        """Raises an `InvalidValueError` that names the faulty argument."""
        switches, tolerances = set(), dict[str, float]()
        rest = iter(arguments)
        for name in rest:
            if name in SWITCHES:
                switches.add(name)
                continue
            if name not in TOLERANCES:
                cause = say("The default output validator has no flag {name}.")
                raise InvalidValueError("validator-flag", cause, name=quoted(name))
            value = read_float(next(rest, "").encode(errors="replace"))
            if value is None or value < 0:
                cause = say("{name} must be followed by a number that is not negative.")
                raise InvalidValueError("validator-flag", cause, name=name)
            if tolerances.keys() & TOLERANCES[name]:
                cause = say("{name} sets a tolerance that is set already.")
                raise InvalidValueError("validator-flag", cause, name=name)
            tolerances |= dict.fromkeys(TOLERANCES[name], value)
        return cls(
            "case_sensitive" in switches,
            "space_change_sensitive" in switches,
            tolerances.get("absolute"),
            tolerances.get("relative"),
            LINE_SENSITIVE in switches,
        )

    @property
    def minds_spacing(self) -> bool:
        return self.space_change_sensitive or self.line_sensitive

    def is_same_gap(self, gap: bytes, right: bytes, *, is_last: bool) -> bool:
        """Of the whitespace before a token, or before the end."""
        if self.space_change_sensitive:
            return gap == right
        lines, right_lines = gap.split(b"\n"), right.split(b"\n")
        is_alike = (len(lines), lines[-1]) == (len(right_lines), right_lines[-1])
        return is_alike or is_last or not self.line_sensitive

    def mismatch(self, output: bytes, expected: bytes) -> Wording | None:
        if output == expected:
            return None
        pairs = zip_longest(_tokens(output), _tokens(expected), fillvalue=b"")
        for number, (token, right) in enumerate(pairs, start=1):
            if token == right:
                continue
            if not token or not right:
                return _other_count(output, expected)
            if not self._matches(token, right):
                return OTHER_ITEM.format(number=number, got=_shown(token), wanted=_shown(right))
        return _other_spacing(self, output, expected) if self.minds_spacing else None

    def _matches(self, token: bytes, right: bytes) -> bool:
        absolute, relative = self.absolute_tolerance, self.relative_tolerance
        if (absolute, relative) != (None, None) and (wanted := read_float(right)) is not None:
            got = read_float(token)
            allowed = max(absolute or 0, (relative or 0) * abs(wanted))
            return got is not None and abs(got - wanted) <= allowed
        return not self.case_sensitive and token.lower() == right.lower()


def read_float(token: bytes) -> float | None:
    """Decimal and finite only, where `float` would also take inf, nan and 1_000."""
    value = float(token) if FLOAT.fullmatch(token) else math.inf
    return value if math.isfinite(value) else None


def _tokens(text: bytes) -> Iterator[bytes]:
    """Piece by piece: a list of them all takes twenty times the memory of the text."""

    def pieces() -> Iterator[list[bytes]]:
        start = 0
        while start < len(text):
            gap = SPACE.search(text, start + MIB // 4)
            end = gap.end() if gap else len(text)
            yield text[start:end].split()
            start = end

    return chain.from_iterable(pieces())


def _other_count(output: bytes, expected: bytes) -> Wording:
    got, wanted = (sum(1 for _ in _tokens(text)) for text in (output, expected))
    if not got:
        return NOTHING
    return plural(
        "The output has {count:,} item, not {wanted}.",
        "The output has {count:,} items, not {wanted}.",
        got,
        wanted=wanted,
    )


def _other_spacing(checker: TokenChecker, output: bytes, expected: bytes) -> Wording | None:
    """Both have as many tokens."""
    gap_before_token = re.compile(rb"(\s*+)(\S*+)")
    gaps = zip(gap_before_token.finditer(output), gap_before_token.finditer(expected), strict=False)
    for gap, right in gaps:
        if gap[1] != right[1] and not checker.is_same_gap(gap[1], right[1], is_last=not gap[2]):
            return OTHER_SPACING.format(line=1 + output.count(b"\n", 0, gap.start()))
    return None


def _shown(token: bytes) -> str:
    return quoted(token[:200].decode(errors="replace"))
