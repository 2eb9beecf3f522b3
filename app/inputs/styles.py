"""Draws single values, in a manner that changes from one input to the next."""

from decimal import Decimal
from math import ceil, floor
from random import Random
from typing import Any

from app.inputs.expressions import MisfitError
from app.inputs.grammar import Kind, Number, String, Word
from app.inputs.records import Scope

# How often each manner is chosen.
MANNERS = {
    "small": 6,
    "ties": 4,
    "modest": 4,
    "equal": 1,
    "limits": 2,
    "high": 1,
    "cluster": 1,
    "any magnitude": 3,
    "uniform": 2,
}


def random_manner(rng: Random) -> str:
    return rng.choices(list(MANNERS), list(MANNERS.values()))[0]


def nearest_zero(low: Any, high: Any) -> Any:
    return max(low, min(0, high))


def decimal_of(units: int, digits: int) -> Decimal:
    return Decimal(f"{units}e-{digits}")


class Style:
    """One field's manner within one input."""

    def __init__(self, rng: Random, size: int, manner: str, *, largest: bool = False) -> None:
        self.rng, self.size, self.manner, self.largest = rng, size, manner, largest
        self.place = rng.random()
        self.signed = rng.random() < 0.6
        self.whole = manner != "uniform" and rng.random() < 0.6
        self.reach = {"ties": rng.randint(1, 2), "modest": rng.choice((10, 20, 100))}.get(
            manner, size + rng.randint(1, 4)
        )
        self._letters: dict[tuple[str, ...], tuple[list[str], list[float]]] = {}

    def value(self, kind: Kind, scope: Scope) -> Any:
        if isinstance(kind, Number):
            return self.number(kind, *kind.span.limits(scope))
        if isinstance(kind, String):
            return self.string(kind, self.length(*kind.length.limits(scope)), scope)
        assert isinstance(kind, Word)
        return self.pick(kind.choices, 1)[0]

    def length(self, low: int, high: int) -> int:
        """A count of at most `size`, or else near the least that is allowed."""
        low = max(low, 0)
        if low > high:
            raise MisfitError
        top = min(high, max(low, self.size))
        if self.largest:
            return top
        if low >= self.size:
            return min(high, low + self.rng.choice((0, 0, 1, self.rng.randint(0, self.size))))
        if self.rng.random() < 0.45:
            return top
        return self.rng.randint(low if self.rng.random() < 0.4 else max(low, (top + 1) // 2), top)

    def number(self, kind: Number, low: Any, high: Any) -> Any:
        for _ in range(8):
            value = (
                self._decimal(kind.digits, low, high) if kind.digits else self.integer(low, high)
            )
            if value or not kind.nonzero:
                return value
            low, high = (1, high) if high >= 1 and self.rng.random() < 0.5 else (low, high)
        return value

    def integer(self, low: int, high: int) -> int:
        if low > high:
            raise MisfitError
        rng, manner = self.rng, self.manner
        if manner == "uniform" or (high - low <= self.size + 1 and self.place < 0.7):
            return rng.randint(low, high)
        zero: int = nearest_zero(low, high)
        if manner == "limits":
            value = rng.choice((low, low, low + 1, high - 1, high, high, zero))
        elif manner == "high":
            value = high - rng.randint(0, 2) if self.place < 0.7 else low + rng.randint(0, 2)
        elif manner == "cluster":
            value = low + int((high - low) * self.place**4) + rng.randint(0, self.reach)
        elif manner == "equal":
            value = zero + int(self.place * 4)
        else:
            reach = self.reach
            if manner == "any magnitude":
                reach = 1 << rng.randint(1, (high - low).bit_length() + 1)
            bottom = max(low, zero - reach) if self.signed or zero == high else zero
            return rng.randint(bottom, min(high, zero + reach))
        return max(low, min(high, value))

    def _decimal(self, digits: tuple[int, int], low: Any, high: Any) -> Decimal:
        """Often a round number, since exact ties are otherwise rare."""
        fewest, most = digits
        used = 0 if self.whole else self.rng.choice((min(1, most), min(2, most), most))
        used = most if self.manner in ("limits", "uniform") else used
        while used < most and ceil(low * 10**used) >= floor(high * 10**used):
            used += 1
        units = self.integer(ceil(low * 10**used), floor(high * 10**used))
        shown = max(used, fewest)
        return decimal_of(units * 10 ** (shown - used), shown)

    def string(self, kind: String, length: int, scope: Scope) -> str:
        *heads, rest = kind.alphabets_in(scope)
        letters = [self.pick(tuple(alphabet), 1)[0] for alphabet in heads[:length]]
        letters += self.pick(tuple(rest), length - len(letters))
        if not self.largest and not heads and length > 2:
            if self.place < 0.08:
                letters[length // 2 :] = letters[: (length + 1) // 2][::-1]
            elif self.place < 0.16:
                letters = (letters[: self.rng.randint(1, length // 2)] * length)[:length]
        if kind.has_spaces and not kind.length.exact:
            self._space_out(letters, rest.replace(" ", "") or " ")
        return "".join(letters)

    def _space_out(self, letters: list[str], others: str) -> None:
        """Leaves only single spaces, between words."""
        for at, letter in enumerate(letters):
            if at in (0, len(letters) - 1) or letters[at - 1] == " ":
                letters[at] = self.rng.choice(others) if letter == " " else letter
            elif self.rng.random() < 0.2:
                letters[at] = " "

    def pick(self, choices: tuple[str, ...], count: int) -> list[str]:
        """Draws from some of the choices, with odds that stay the same for this input."""
        if choices not in self._letters:
            rng, chosen = self.rng, list(choices)
            if self.manner in ("limits", "high"):
                chosen = [*chosen[:2], *chosen[2:][-2:]]
            elif self.manner not in ("uniform", "any magnitude"):
                few = {"equal": 1, "ties": 2, "modest": 6}.get(self.manner, rng.randint(2, 4))
                from_start = len(chosen) > 8 and chosen[0].isalnum() and rng.random() < 0.6
                chosen = chosen[:few] if from_start else rng.sample(chosen, min(few, len(chosen)))
            even = self.manner == "uniform" or rng.random() < 0.5
            self._letters[choices] = chosen, [1 if even else 0.1 + rng.random() for _ in chosen]
        return self.rng.choices(*self._letters[choices], k=count)
