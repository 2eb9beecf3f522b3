"""Looks for any input on which the program fails."""

from random import Random

from app.domain.verdicts import Verdict
from app.explain.fresh_maps import MOST_MAPS, TINY_CELLS, ever_harder_maps, maps_within
from app.explain.lab import Lab, Trial


def find_failure(lab: Lab, rng: Random, *, timeouts_count: bool = False) -> Trial | None:
    share = 1.0
    for group in ever_harder_maps(lab.problem, rng):
        for batch in lab.pack(group, share):
            if not lab.has_time:
                return None
            trial = lab.try_maps(batch)
            if trial.verdict is Verdict.TLE and not timeouts_count:
                # Slowness is not what this program was rejected for. Ask less of it at a time.
                share /= 4
                break
            if trial.failed and lab.may_show(batch):
                return trial
        if not lab.has_time:
            break
    return None


def find_failure_on_tiny_maps(lab: Lab, rng: Random) -> Trial | None:
    """Hasty trials on maps so small that no approach is slow: running long there is a hang."""
    for count in (10, MOST_MAPS):
        for batch in lab.pack(maps_within(lab.problem, rng, TINY_CELLS, count)):
            trial = lab.try_maps(batch, hasty=True)
            if trial.failed and lab.may_show(batch):
                return trial
    return None
