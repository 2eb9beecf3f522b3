"""A description of a problem's valid inputs, and all that can be done with one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from app.inputs import generating, mutating, shrinking
from app.inputs.checking import fits
from app.inputs.drawing import figure_in
from app.inputs.expressions import MisfitError
from app.inputs.figures import Graph, Grid
from app.inputs.grammar import Grammar
from app.inputs.notation import parse_model
from app.inputs.reading import read_input
from app.inputs.records import Record


@dataclass(frozen=True)
class InputModel:
    text: str
    _grammar: Grammar = field(compare=False, repr=False)

    @classmethod
    def from_text(cls, text: str) -> "InputModel":
        """Reads a model. An `InvalidInputError` names the line and the cause."""
        return cls(text, Grammar(parse_model(text)))

    def generate(self, rng: Random, size: int) -> str | None:
        """An input in a random style, whose largest count is about `size`."""
        return generating.generate(self._grammar, rng, size)

    def generate_largest(self, rng: Random, size: int) -> str | None:
        """An input with counts as near `size` as allowed, and values from their whole ranges."""
        return generating.generate(self._grammar, rng, size, largest=True)

    def accepts(self, text: str) -> bool:
        """Whether the input fits, spacing within lines aside."""
        return self._read(text) is not None

    def mutate(self, text: str, rng: Random) -> str | None:
        """A near relative of an input that fits."""
        record = self._read(text)
        return None if record is None else mutating.mutate(self._grammar, record, rng)

    def simpler(self, text: str, step: int) -> Iterator[str] | None:
        """The candidates of one shrinking pass, the boldest first.

        Each fits, and is smaller by tokens, then length, then text. None after the last pass, or
        if the input does not fit.
        """
        if step >= len(shrinking.PASSES) or (record := self._read(text)) is None:
            return None
        return shrinking.simpler(self._grammar, record, text, step)

    def figure(self, text: str) -> Graph | Grid | None:
        record = self._read(text)
        return None if record is None else figure_in(self._grammar, record)

    def _read(self, text: str) -> Record | None:
        try:
            record = read_input(self._grammar.block, text)
        except MisfitError:
            return None
        return record if fits(self._grammar, record) else None
