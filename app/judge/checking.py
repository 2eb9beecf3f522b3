"""Step four: compares an output with the expected one."""

from dataclasses import dataclass
from typing import Protocol

from app.domain.text import counted, quoted
from app.domain.wording import Wording

NOTHING = Wording("The program printed nothing.", "程序没有任何输出。")
OTHER_ITEM = Wording(
    "Item {number} of the output is {got}, not {wanted}.",
    "输出的第 {number} 项是 {got}，而不是 {wanted}。",
)
OTHER_COUNT = Wording(
    "The output has {items}, not {wanted}.", "输出有 {got} 项，而不是 {wanted} 项。"
)


class Checker(Protocol):
    def mismatch(self, output: bytes, expected: bytes) -> Wording | None:
        """None if the output is right; else a sentence, which may quote the expected output."""


@dataclass(frozen=True)
class TokenChecker:
    """Splits both texts at runs of space, tab, LF, CR, FF and VT, and wants the same tokens.

    Tokens are compared as bytes, so 8.0 and 08 are not 8. Without `case_sensitive`, the ASCII
    letters are folded first.
    """

    case_sensitive: bool = True

    def mismatch(self, output: bytes, expected: bytes) -> Wording | None:
        if self._folded(output).split() == self._folded(expected).split():
            return None
        got, wanted = output.split(), expected.split()
        if not got:
            return NOTHING
        for number, (token, right) in enumerate(zip(got, wanted, strict=False), start=1):
            if self._folded(token) != self._folded(right):
                return OTHER_ITEM.format(number=number, got=_shown(token), wanted=_shown(right))
        return OTHER_COUNT.format(items=counted(len(got), "item"), got=len(got), wanted=len(wanted))

    def _folded(self, text: bytes) -> bytes:
        return text if self.case_sensitive else text.lower()


def _shown(token: bytes) -> str:
    return quoted(token[:200].decode(errors="replace"))
