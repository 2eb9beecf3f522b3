"""What a counterexample must not be. Only hashes, so a search avoids it without knowing it."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from app.domain.grid import GridMap, MapFormat


def input_sha256(map_format: MapFormat, maps: Iterable[GridMap]) -> str:
    return hashlib.sha256(map_format.write(maps).encode()).hexdigest()


def tokens_sha256(data: bytes) -> str:
    """The same for two inputs that differ only in spacing."""
    digest = hashlib.sha256()
    # A line at a time, so that a large input does not become millions of objects.
    for line in io.BytesIO(data):
        if tokens := line.split():
            digest.update(b" ".join(tokens) + b" ")
    return digest.hexdigest()


@dataclass(frozen=True)
class Withheld:
    # Whole inputs of hidden cases. Not their single maps: steering around those would make what
    # a student sees depend on them, and hidden cases hold most of the smallest maps there are.
    hidden_inputs: frozenset[str] = frozenset()
    # Each map of an open case, as an input by itself. A counterexample comes with its answer.
    open_maps: frozenset[str] = frozenset()
    # For a package: the `tokens_sha256` of each hidden and open input.
    secret_tokens: frozenset[str] = frozenset()

    def holds_text(self, text: str) -> bool:
        return tokens_sha256(text.encode()) in self.secret_tokens

    def holds_map(self, map_format: MapFormat, grid: GridMap) -> bool:
        return bool(self.open_maps) and input_sha256(map_format, [grid]) in self.open_maps

    def holds_input(self, map_format: MapFormat, maps: Sequence[GridMap]) -> bool:
        return input_sha256(map_format, maps) in self.hidden_inputs or any(
            self.holds_map(map_format, grid) for grid in maps
        )
