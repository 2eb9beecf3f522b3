"""An input space: all that searching and shrinking know of a problem's inputs."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, Generic

from app.explain.oracle import Trial, Value


class InputSpace(ABC, Generic[Value]):
    # Whether a wrong answer is to be shown as one. The very smallest inputs can make a program
    # crash for a reason that has nothing to do with its verdict.
    keeps_wrong_answers = False

    @abstractmethod
    def fresh(self, rng: Random) -> Iterator[Value]:
        """Inputs without end, the cheapest and most telling first."""

    @abstractmethod
    def tiny(self, rng: Random) -> Iterator[Value]:
        """Some inputs so small that no approach is slow on them."""

    @abstractmethod
    def ease_off(self, too_slow: Value) -> None:
        """Makes `fresh` ask less of the program, which ran out of time on this."""

    @abstractmethod
    def simpler(
        self, failing: Trial[Value], step: int, rng: Random
    ) -> Iterable[Sequence[Value]] | None:
        """The candidates of one shrinking pass, or None past the last pass.

        They come in batches. A batch of several can be tried in one run, with `merge`.
        """

    @abstractmethod
    def size(self, value: Value) -> Any:
        """A sort key: smaller is simpler."""

    @abstractmethod
    def may_show(self, value: Value) -> bool:
        """False for the input of a case that is secret."""

    def merge(self, batch: Sequence[Value]) -> Value:
        """One input that holds all of the batch."""
        raise NotImplementedError

    def suspects(self, batch: Sequence[Value], merged: Trial[Value]) -> Iterable[Value]:
        """The few of a batch that most likely made its merged input fail."""
        return batch[:1]
