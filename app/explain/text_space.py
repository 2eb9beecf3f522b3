"""The input space of a package: its input model, its generator, and relatives of its samples."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from random import Random

from app.explain.jury import MAX_INPUT_BYTES, PackageJury
from app.explain.oracle import Trial
from app.explain.space import InputSpace
from app.explain.withheld import Withheld

TINY_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 5, 6)
# One round of the search: each size, with how many inputs are made of it.
ROUND = (
    *((size, 6) for size in TINY_SIZES),
    (8, 10),
    (12, 10),
    (20, 6),
    (50, 4),
    (150, 3),
    (1000, 2),
)
# One of these ends each round. They cost more than all the rest.
LARGE_SIZES = (5000, 100_000)
RELATIVES_PER_ROUND = 20
TINY_INPUTS = 60
# Longer inputs are not worth mutating.
MOST_PARENT_CHARACTERS = 2000
NUMBER = re.compile(r"(?<!\S)-?[0-9]{1,18}(?!\S)")


def size_of(text: str) -> tuple[int, int, str]:
    return len(text.split()), len(text), text


class TextSpace(InputSpace[str]):
    keeps_wrong_answers = True

    def __init__(self, jury: PackageJury, samples: Sequence[str], withheld: Withheld) -> None:
        self._jury, self._withheld, self._model = jury, withheld, jury.model
        # Only a validator can tell whether what the model makes of a generator's input is valid.
        self._is_checked = bool(jury.setup.validators)
        if jury.setup.generator and not self._is_checked:
            self._model = None
        small = [each for each in samples if len(each) <= MOST_PARENT_CHARACTERS]
        self._samples = small
        self._known = sorted({*(each.input for each in jury.setup.pool), *small}, key=size_of)
        self._most_characters = MAX_INPUT_BYTES
        # Each shrinking pass asks about the same text.
        self._accepts = lru_cache(maxsize=1)(lambda text: self._model and self._model.accepts(text))

    def generate(self, rng: Random, size: int, *, largest: bool = False) -> str | None:
        if self._jury.setup.generator:
            return self._jury.generate(rng.randrange(2**31), size)
        if self._model is None:
            return None if largest else self.relative(rng)
        return (self._model.generate_largest if largest else self._model.generate)(rng, size)

    def relative(self, rng: Random) -> str | None:
        """Of a sample or of another valid input. A constraint that no model has often survives."""
        if not (self._is_checked and self._known):
            return None
        text = rng.choice(self._samples if self._samples and rng.random() < 0.5 else self._known)
        for _ in range(rng.randint(1, 3)):
            text = (self._model and self._model.mutate(text, rng)) or _with_another_number(
                text, rng
            )
        return text

    def fresh(self, rng: Random) -> Iterator[str]:
        yield from self._known
        seen = set(self._known)
        for text in self._made(rng):
            if text and text not in seen and len(text) <= self._most_characters:
                if len(text) <= MOST_PARENT_CHARACTERS:
                    seen.add(text)
                yield text

    def tiny(self, rng: Random) -> Iterator[str]:
        return islice(self.fresh(rng), TINY_INPUTS)

    def ease_off(self, too_slow: str) -> None:
        self._most_characters = max(100, len(too_slow) // 4)

    def simpler(
        self, failing: Trial[str], step: int, rng: Random
    ) -> Iterable[Sequence[str]] | None:
        text = failing.value
        if self._model and self._accepts(text):
            candidates = self._model.simpler(text, step)
        else:
            candidates = _with_lower_numbers(text) if self._is_checked and step == 0 else None
        return None if candidates is None else ([each] for each in candidates)

    def size(self, value: str) -> object:
        return size_of(value)

    def may_show(self, value: str) -> bool:
        return not self._withheld.holds_text(value)

    def _made(self, rng: Random) -> Iterator[str | None]:
        """Ends with the budget, since a small space may have nothing new to give."""
        rounds = 0
        while True:
            sizes = [size for size, count in ROUND for _ in range(count)]
            # Where the model misses a constraint, few of its larger inputs are valid.
            relatives = RELATIVES_PER_ROUND * (1 if self._jury.setup.mostly_valid else 4)
            sizes += [0] * relatives + [LARGE_SIZES[rounds % len(LARGE_SIZES)]]
            rounds += 1
            for size in sizes:
                if not self._jury.budget.has_time:
                    return
                if size <= self._most_characters:
                    yield (
                        self.generate(rng, size, largest=size > 100 and rng.random() < 0.5)
                        if size
                        else self.relative(rng)
                    )


def _with_another_number(text: str, rng: Random) -> str:
    if not (numbers := list(NUMBER.finditer(text))):
        return text
    found = rng.choice(numbers)
    old = int(found[0])
    new = rng.choice([0, 1, old - 1, old + 1, old // 2, 2 * old, int(rng.choice(numbers)[0])])
    return f"{text[: found.start()]}{new}{text[found.end() :]}"


def _with_lower_numbers(text: str) -> Iterator[str]:
    for found in NUMBER.finditer(text):
        for new in dict.fromkeys([0, 1, int(found[0]) // 2, int(found[0]) - 1]):
            yield f"{text[: found.start()]}{new}{text[found.end() :]}"
