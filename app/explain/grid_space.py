"""The input space of a grid problem: many maps to a run, and its reference in Python."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from random import Random

from app.domain.grid import GridMap
from app.domain.limits import KIB
from app.domain.verdicts import Verdict
from app.explain.fresh_maps import MOST_MAPS, TINY_CELLS, ever_harder_maps, maps_within, pack
from app.explain.oracle import Answer, Trial
from app.explain.reductions import FINE_CELLS, complexity, descendants, finest_pieces, reductions
from app.explain.space import InputSpace
from app.explain.withheld import Withheld
from app.problems.folder import GridProblem

Maps = tuple[GridMap, ...]

SUSPECTS_TRIED_ALONE = 2
DESCENDANTS = 200
# Solving a large candidate costs more than a run does, so few of them share one.
SHARE_FOR_LARGE_MAPS = 0.1


def printed_answers(trial: Trial[Maps]) -> list[str]:
    """The output, cut into what it says for each map as well as that can be told."""
    text = trial.run.stdout[: 256 * KIB].decode(errors="replace")
    if len(tokens := text.split()) == len(trial.value):
        return tokens
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def suspect_maps(trial: Trial[Maps]) -> list[int]:
    """The maps that the output points at, by index."""
    printed, right = printed_answers(trial), trial.expected.split("\n")[:-1]
    if trial.verdict is Verdict.WA and len(printed) == len(right):
        return [index for index, answer in enumerate(right) if printed[index] != answer]
    # It stopped early, after answering everything before.
    if 0 < len(printed) < len(right) and printed == right[: len(printed)]:
        return [len(printed)]
    return []


class GridSpace(InputSpace[Maps]):
    """Also the problem's `Jury`: it makes only valid maps, and has one reference."""

    def __init__(self, problem: GridProblem, withheld: Withheld) -> None:
        self.problem, self._format, self._withheld = problem, problem.map_format, withheld
        self._solve = lru_cache(maxsize=4096)(problem.solve)
        self._effort = lru_cache(maxsize=4096)(problem.effort)
        self._share = 1.0

    def answer(self, value: Maps) -> Answer:
        expected = "".join(f"{self._solve(grid)}\n" for grid in value)
        return Answer(self._format.write(value), expected, effort=sum(map(self._effort, value)))

    def vouches_for(self, answer: Answer) -> bool:
        return True

    def pack(self, maps: Iterable[GridMap], share: float = 1) -> Iterator[list[GridMap]]:
        """Inputs for trials, without any map that is withheld or that a generator got wrong."""
        usable = (
            grid
            for grid in maps
            if self._format.allows(grid) and not self._withheld.holds_map(self._format, grid)
        )
        return pack(usable, self._effort, share)

    def fresh(self, rng: Random) -> Iterator[Maps]:
        for group in ever_harder_maps(self.problem, rng):
            share, batches = self._share, self.pack(group, self._share)
            # An empty input in place of none, so that the search gets to look at its budget.
            yield tuple(next(batches, ()))
            while share == self._share and (batch := next(batches, None)):
                yield tuple(batch)

    def tiny(self, rng: Random) -> Iterator[Maps]:
        for count in (10, MOST_MAPS):
            yield from map(tuple, self.pack(maps_within(self.problem, rng, TINY_CELLS, count)))

    def ease_off(self, too_slow: Maps) -> None:
        self._share /= 4

    def size(self, value: Maps) -> object:
        return len(value), [complexity(self._format, grid) for grid in value]

    def may_show(self, value: Maps) -> bool:
        return bool(value) and not self._withheld.holds_input(self._format, value)

    def merge(self, batch: Sequence[Maps]) -> Maps:
        return tuple(chain.from_iterable(batch))

    def suspects(self, batch: Sequence[Maps], merged: Trial[Maps]) -> Iterable[Maps]:
        return self._simplest([batch[index] for index in suspect_maps(merged)] or batch[:1])

    def simpler(
        self, failing: Trial[Maps], step: int, rng: Random
    ) -> Iterable[Sequence[Maps]] | None:
        maps = failing.value
        if step < 2:
            fewer = self._without_innocent(failing) if step == 0 else _without_chunks(maps)
            return ([each] for each in fewer) if len(maps) > 1 else ()
        # Each map from the last, ever more finely. A small one takes all its reductions at once.
        passes = [
            (index, 2**power)
            for index, grid in reversed(list(enumerate(maps)))
            for power in range(
                1, 2 if grid.area <= FINE_CELLS else (finest_pieces(grid) - 1).bit_length() + 1
            )
        ]
        return (
            self._with_simpler_map(maps, *passes[step - 2], rng) if step - 2 < len(passes) else None
        )

    def _simplest(self, candidates: Iterable[Maps]) -> Iterator[Maps]:
        in_order = sorted(
            dict.fromkeys(candidates), key=lambda maps: complexity(self._format, maps[0])
        )
        return islice(filter(self.may_show, in_order), SUSPECTS_TRIED_ALONE)

    def _without_innocent(self, failing: Trial[Maps]) -> Iterator[Maps]:
        maps, suspects = failing.value, suspect_maps(failing)
        yield from self._simplest((maps[index],) for index in suspects or range(len(maps)))
        if suspects:
            # It takes an earlier map to set the fault up, most often the one just before.
            yield maps[max(0, suspects[0] - 1) : suspects[0] + 1]
            yield maps[: suspects[0] + 1]

    def _with_simpler_map(
        self, maps: Maps, index: int, pieces: int, rng: Random
    ) -> Iterator[list[Maps]]:
        grid, is_alone = maps[index], len(maps) == 1
        candidates: Iterable[GridMap] = reductions(self._format, grid, pieces)
        share = SHARE_FOR_LARGE_MAPS
        if grid.area <= FINE_CELLS:
            candidates, share = descendants(self._format, grid, rng, DESCENDANTS * is_alone), 1
        # Beside other maps, a fault depends on what came before, so candidates cannot share a run.
        for batch in self.pack(candidates, share if is_alone else 0):
            yield [(*maps[:index], each, *maps[index + 1 :]) for each in batch]


def _without_chunks(maps: Maps) -> Iterator[Maps]:
    size = len(maps)
    while size > 1:
        size = -(-size // 2)
        for start in range(0, len(maps), size):
            yield maps[:start] + maps[start + size :]
