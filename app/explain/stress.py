"""Looks for a fresh input that an accepted program fails on."""

from dataclasses import dataclass
from random import Random

from app.domain.verdicts import Verdict
from app.explain.explanation import Counterexample
from app.explain.lab import Subject, Workshop, open_lab
from app.explain.search import find_failure
from app.explain.shrinking import shrink

SEARCH_SECONDS = 4
SHRINK_SECONDS = 2


@dataclass(frozen=True)
class Weakness:
    # The random input as it was found. Unlike a smallest map, nobody could guess it or be shown it.
    whole: Counterexample
    map_count: int
    smallest: Counterexample


def stress(workshop: Workshop, subject: Subject, seed: int) -> Weakness | None:
    rng = Random(seed)
    with open_lab(workshop, subject) as lab:
        lab.allow(SEARCH_SECONDS)
        found = find_failure(lab, rng, timeouts_count=True)
        if found is None or not lab.try_maps(found.maps).failed:
            return None
        smallest = found
        if found.verdict not in (Verdict.TLE, Verdict.OLE):
            lab.allow(SHRINK_SECONDS)
            smallest = shrink(lab, found, rng)
        return Weakness(Counterexample.of(found), len(found.maps), Counterexample.of(smallest))
