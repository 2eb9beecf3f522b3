"""A hash for every run of tokens, which renaming does not change."""

import zlib
from array import array
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import compress, count

from app.similarity.lexing import Token, tokens_of
from app.similarity.sources import Source

RUN = 12
# Bounds the work on a source that repeats itself.
MAX_PLACES = 8


@dataclass(frozen=True)
class Document:
    """A source in a few bytes a token, so that thousands fit in memory."""

    source: Source
    complete: bool
    # Of the run that starts at each token.
    hashes: Sequence[int]
    # For each token, 1 if it is in a run that the starter code has too, or else 0.
    is_starter: bytes

    @classmethod
    def of(cls, source: Source, starter: Set[int] = frozenset()) -> "Document":
        return cls.of_tokens(source, *tokens_of(source), starter)

    @classmethod
    def of_tokens(
        cls, source: Source, tokens: Sequence[Token], complete: bool, starter: Set[int]
    ) -> "Document":
        hashes, is_starter = hashes_of(tokens), bytearray(len(tokens))
        for start in compress(count(), map(starter.__contains__, hashes)):
            is_starter[start : start + RUN] = b"\1" * RUN
        return cls(source, complete, hashes, bytes(is_starter))

    def places(self) -> dict[int, list[int]]:
        """Where each run starts."""
        places: dict[int, list[int]] = {}
        for position, value in enumerate(self.hashes):
            if len(known := places.setdefault(value, [])) < MAX_PLACES:
                known.append(position)
        return places


def hashes_of(tokens: Sequence[Token]) -> Sequence[int]:
    """A name stands as the distance to its last use within the run, or as 0.

    So `a[i] = a[j]` equals `b[x] = b[y]`, but not `a[i] = b[i]`.
    """
    last_use: dict[str, int] = {}
    codes = []
    for position, token in enumerate(tokens):
        if token.is_name:
            codes.append(position - last_use.get(token.text, position))
            last_use[token.text] = position
        else:
            codes.append(-zlib.crc32(token.text.encode(errors="replace")))
    columns = ([code if code <= at else 0 for code in codes[at:]] for at in range(RUN))
    return array("q", map(hash, zip(*columns, strict=False)))
