"""A description of a problem's valid inputs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from app.domain.errors import InvalidInputError
from app.inputs.figures import Graph, Grid

RANGE = re.compile(r"(-?\d{1,30})\.\.(-?\d{1,30})")


@dataclass(frozen=True)
class InputModel:
    text: str
    lines: tuple[tuple[tuple[int, int], ...], ...]

    @classmethod
    def from_text(cls, text: str) -> "InputModel":
        lines = []
        for number, line in enumerate(text.splitlines() or [""], 1):
            ranges = tuple((int(low), int(high)) for low, high in RANGE.findall(line))
            if not ranges or any(low > high for low, high in ranges):
                raise InvalidInputError("bad-input-model", "Line {line}: no range.", line=number)
            lines.append(ranges)
        return cls(text, tuple(lines))

    def generate(self, rng: Random, size: int) -> str | None:
        return self.generate_largest(rng, size)

    def generate_largest(self, rng: Random, size: int) -> str | None:
        return "".join(
            " ".join(str(rng.randint(*limits)) for limits in line) + "\n" for line in self.lines
        )

    def accepts(self, text: str) -> bool:
        return [len(line.split()) for line in text.splitlines()] == list(map(len, self.lines))

    def mutate(self, text: str, rng: Random) -> str | None:
        return self.generate(rng, 1)

    def simpler(self, text: str, step: int) -> Iterator[str] | None:
        return None

    def figure(self, text: str) -> Graph | Grid | None:
        return None
