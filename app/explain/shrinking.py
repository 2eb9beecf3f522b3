"""Makes a failing input smaller, for as long as it fails and the budget lasts."""

from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random

from app.domain.grid import GridMap
from app.domain.verdicts import Verdict
from app.explain.lab import Lab, Trial
from app.explain.reductions import FINE_CELLS, complexity, descendants, finest_pieces, reductions

SUSPECTS_TRIED_ALONE = 2
DESCENDANTS = 200
# Solving a large candidate costs more than a run does, so few of them share one.
SHARE_FOR_LARGE_MAPS = 0.1


def shrink(lab: Lab, failing: Trial, rng: Random) -> Trial:
    """The result of shrinking a TLE or OLE is a hasty trial, and has to be run again."""
    return _Shrinker(lab, failing, rng).run()


class _Shrinker:
    def __init__(self, lab: Lab, failing: Trial, rng: Random) -> None:
        self._lab = lab
        self._format = lab.problem.map_format
        self._rng = rng
        self._best = failing
        self._hasty = failing.verdict in (Verdict.TLE, Verdict.OLE)
        self._passed: set[tuple[GridMap, ...]] = set()

    def run(self) -> Trial:
        self._drop_maps()
        while self._lab.has_time:
            before = self._best
            for index in reversed(range(len(self._best.maps))):
                self._shrink_map(index)
            if len(self._best.maps) == 1 or self._best is before:
                break
            self._drop_chunks()
        return self._best

    def _failure_on(self, maps: Sequence[GridMap]) -> Trial | None:
        if tuple(maps) in self._passed or not self._lab.has_time:
            return None
        trial = self._lab.try_maps(maps, hasty=self._hasty)
        if trial.failed and (self._hasty or trial.verdict is not Verdict.TLE):
            return trial
        self._passed.add(trial.maps)
        return None

    def _adopt(self, maps: Sequence[GridMap]) -> bool:
        """Makes these maps the best so far, if they fail."""
        trial = self._failure_on(maps) if maps and self._lab.may_show(maps) else None
        self._best = trial or self._best
        return trial is not None

    def _adopt_one_of(self, maps: Iterable[GridMap]) -> bool:
        simplest = sorted(dict.fromkeys(maps), key=lambda grid: complexity(self._format, grid))
        showable = (grid for grid in simplest if self._lab.may_show([grid]))
        return any(self._adopt([grid]) for grid in islice(showable, SUSPECTS_TRIED_ALONE))

    def _drop_maps(self) -> None:
        maps, suspects = self._best.maps, self._best.suspects()
        if len(maps) == 1 or self._adopt_one_of([maps[index] for index in suspects] or maps):
            return
        # It takes an earlier map to set the fault up, most often the one just before.
        if suspects and not self._adopt(maps[max(0, suspects[0] - 1) : suspects[0] + 1]):
            self._adopt(maps[: suspects[0] + 1])
        self._drop_chunks()

    def _drop_chunks(self) -> None:
        size = len(self._best.maps)
        while size > 1 and self._lab.has_time:
            size = -(-min(size, len(self._best.maps)) // 2)
            start = 0
            while start < len(maps := self._best.maps):
                if not self._adopt(maps[:start] + maps[start + size :]):
                    start += size

    def _shrink_map(self, index: int) -> None:
        pieces = 2
        while self._lab.has_time:
            grid = self._best.maps[index]
            if grid.area <= FINE_CELLS:
                several = DESCENDANTS if len(self._best.maps) == 1 else 0
                if not self._replace(index, descendants(self._format, grid, self._rng, several), 1):
                    return
            elif not self._replace(
                index, reductions(self._format, grid, pieces), SHARE_FOR_LARGE_MAPS
            ):
                if pieces >= finest_pieces(grid):
                    return
                pieces *= 2

    def _replace(self, index: int, candidates: Iterable[GridMap], share: float) -> bool:
        """Puts the first candidate with which the input still fails in that map's place."""
        maps = self._best.maps
        alone = len(maps) == 1
        # Beside other maps, a fault depends on what came before, so candidates cannot share a run.
        for batch in self._lab.pack(candidates, share if alone else 0):
            if not self._lab.has_time:
                break
            if (
                self._adopt_from(batch)
                if alone
                else self._adopt([*maps[:index], *batch, *maps[index + 1 :]])
            ):
                return True
        return False

    def _adopt_from(self, batch: Sequence[GridMap]) -> bool:
        """Runs all in one input; if that fails, follows the output or halves, to one that fails."""
        if len(batch) == 1:
            return self._adopt(batch)
        trial = self._failure_on(batch)
        if trial is None:
            return False
        if self._adopt_one_of([batch[index] for index in trial.suspects()] or batch[:1]):
            return True
        half = len(batch) // 2
        return self._adopt_from(batch[:half]) or self._adopt_from(batch[half:])
