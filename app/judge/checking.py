"""Step four: compares an output with the expected one."""

import unicodedata
from dataclasses import dataclass
from typing import Protocol

from app.domain.text import counted, quoted


class Checker(Protocol):
    def mismatch(self, output: bytes, expected: bytes) -> str | None:
        """None if the output is right; else a sentence, which may quote the expected output."""


@dataclass(frozen=True)
class TokenChecker:
    """Splits both texts at runs of space, tab, LF, CR, FF and VT, and wants the same tokens.

    Tokens are compared as bytes, so 8.0 and 08 are not 8. Without `case_sensitive`, the ASCII
    letters are folded first.
    """

    case_sensitive: bool = True

    def mismatch(self, output: bytes, expected: bytes) -> str | None:
        if self._folded(output).split() == self._folded(expected).split():
            return None
        got, wanted = output.split(), expected.split()
        if not got:
            return "The program printed nothing."
        for number, (token, right) in enumerate(zip(got, wanted, strict=False), start=1):
            if self._folded(token) != self._folded(right):
                return f"Token {number} of the output is {_shown(token)}, not {_shown(right)}."
        return f"The output has {counted(len(got), 'token')}, not {len(wanted):,}."

    def _folded(self, text: bytes) -> bytes:
        return text if self.case_sensitive else text.lower()


def typed_answer(text: str) -> bytes:
    """An answer that a person typed or pasted, without what their keyboard or editor added."""
    plain = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    visible = "".join(each for each in plain if unicodedata.category(each) != "Cf")
    return " ".join(visible.split()).encode(errors="replace")


def _shown(token: bytes) -> str:
    return quoted(token[:200].decode(errors="replace"))
