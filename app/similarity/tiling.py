"""Greedy tiling: the longest shared stretches first, in any order, and each token only once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from app.similarity.fingerprints import RUN, Document
from app.similarity.lexing import Token, tokens_of
from app.similarity.sources import Source
from app.similarity.starter import StarterFile, starter_runs

# For what is left of a stretch once longer ones have taken their tokens.
SHORTEST_REMNANT = RUN // 2

Places = Mapping[int, Sequence[int]]


class Tile(NamedTuple):
    length: int
    left: int
    right: int


@dataclass(frozen=True)
class Lines:
    # A position among the source's files.
    file: int
    first: int
    last: int


@dataclass(frozen=True)
class Match:
    left: Lines
    right: Lines
    tokens: int


def tiles_of(left: Document, right: Document, places: Places) -> list[Tile]:
    """`places` are those of `right`. Starter code is in no tile."""
    left_taken, right_taken = bytearray(left.is_starter), bytearray(right.is_starter)
    tiles = []
    for length, x, y in sorted(
        stretches(left, right, places), key=lambda tile: (-tile.length, tile)
    ):
        if left_taken.find(0, x, x + length) < 0 or right_taken.find(0, y, y + length) < 0:
            continue
        taken = map(max, left_taken[x : x + length], right_taken[y : y + length])
        offset = 0
        for free in bytes(taken).split(b"\1"):
            if (size := len(free)) >= SHORTEST_REMNANT:
                tiles.append(Tile(size, x + offset, y + offset))
                left_taken[x + offset : x + offset + size] = b"\1" * size
                right_taken[y + offset : y + offset + size] = b"\1" * size
            offset += size + 1
    return tiles


def stretches(left: Document, right: Document, places: Places) -> Iterator[Tile]:
    ours, theirs = left.hashes, right.hashes
    # By the shift between the two sources: how far it has been followed.
    reached: dict[int, int] = {}
    for x, value in enumerate(ours):
        for y in places.get(value, ()):
            if x >= reached.get(y - x, 0):
                count, most = 1, min(len(ours) - x, len(theirs) - y)
                while count < most and ours[x + count] == theirs[y + count]:
                    count += 1
                reached[y - x] = x + count
                yield Tile(count + RUN - 1, x, y)


def matching_lines(left: Source, right: Source, starter: Sequence[StarterFile] = ()) -> list[Match]:
    """In the left source's order."""

    def read(source: Source) -> tuple[list[Token], Document]:
        tokens, complete = tokens_of(source)
        runs = starter_runs(starter, source.language)
        return tokens, Document.of_tokens(source, tokens, complete, runs)

    (our_tokens, ours), (their_tokens, theirs) = read(left), read(right)
    matches = []
    for length, x, y in sorted(tiles_of(ours, theirs, theirs.places()), key=lambda tile: tile.left):
        pairs = zip(our_tokens[x : x + length], their_tokens[y : y + length], strict=True)
        for _, part in groupby(pairs, lambda pair: (pair[0].file, pair[1].file)):
            on_left, on_right = zip(*part, strict=True)
            matches.append(Match(lines_of(on_left), lines_of(on_right), len(on_left)))
    return matches


def lines_of(tokens: Sequence[Token]) -> Lines:
    return Lines(tokens[0].file, tokens[0].line, tokens[-1].line)
