"""A hash for every run of tokens, which renaming does not change."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from app.similarity.lexing import Token, tokens_of
from app.similarity.sources import Source

RUN = 12
# Bounds the work on a source that repeats itself.
MAX_PLACES = 8


@dataclass(frozen=True)
class Document:
    source: Source
    tokens: Sequence[Token]
    complete: bool
    # Of the run that starts at each token.
    hashes: Sequence[int]

    @classmethod
    def of(cls, source: Source) -> "Document":
        tokens, complete = tokens_of(source)
        return cls(source, tokens, complete, hashes_of(tokens))

    @cached_property
    def places(self) -> dict[int, list[int]]:
        places: dict[int, list[int]] = {}
        for position, value in enumerate(self.hashes):
            if len(known := places.setdefault(value, [])) < MAX_PLACES:
                known.append(position)
        return places


def hashes_of(tokens: Sequence[Token]) -> list[int]:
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
    offsets = range(RUN)
    return [
        hash(
            tuple(
                [
                    code * (code <= at)
                    for at, code in zip(offsets, codes[start : start + RUN], strict=True)
                ]
            )
        )
        for start in range(len(codes) - RUN + 1)
    ]
