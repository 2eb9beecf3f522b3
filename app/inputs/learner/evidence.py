"""The values that the inputs hold at each place of a layout."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

from app.inputs.learner.surveying import Excerpt
from app.inputs.records import Record, Scope, values_of

Item = TypeVar("Item")
# A word from hidden tests is a keyword only if this many of them, and this share, hold it.
MIN_SHARING_TESTS = 3
MIN_SHARING_SHARE = 0.25


class Latitude(IntEnum):
    """How far a model may go beyond what was seen."""

    SEEN = 0
    # Counts go lower, and limits are rounded outwards.
    WIDER = 1
    # Also without the facts that chance could explain.
    LOOSE = 2


@dataclass(frozen=True)
class Source:
    """One input file."""

    number: int
    public: bool


@dataclass(frozen=True)
class Occurrence:
    """The rows of one repeat in one input, or the input's own record."""

    source: Source
    # The records around the rows, merged.
    scope: Scope
    rows: list[Record]

    def values(self, name: str) -> list[Any]:
        return values_of(self.rows, name)

    def is_whole(self, name: str) -> bool:
        return not isinstance(self.rows, Excerpt) and not any(
            isinstance(row.get(name), Excerpt) for row in self.rows
        )


def thinned(items: Sequence[Item], most: int) -> Sequence[Item]:
    """About `most` items: half from the start, where inputs are small, and half from the rest."""
    if len(items) <= most:
        return items
    return [*items[: most // 2], *items[most // 2 :: 2 * len(items) // most]]


def shareable(words_by_source: Iterable[tuple[Source, Iterable[str]]], tests: int) -> set[str]:
    """The words that a model may name without giving away a hidden test."""
    pairs = {(source, word) for source, words in words_by_source for word in words}
    holders = Counter(word for _, word in pairs)
    needed = max(MIN_SHARING_TESTS, MIN_SHARING_SHARE * tests)
    return {
        word for source, word in pairs if source.public or len(word) <= 1 or holders[word] >= needed
    }
