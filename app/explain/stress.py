"""Looks for a fresh input that an accepted program fails on."""

from dataclasses import dataclass
from random import Random

from app.domain.verdicts import Verdict
from app.explain.budget import BackgroundSandbox
from app.explain.explanation import Counterexample
from app.explain.inquiry import PackageInquiry, open_inquiry
from app.explain.search import find_failure
from app.explain.shrinking import shrink
from app.explain.subject import Subject

SEARCH_SECONDS = 4
SHRINK_SECONDS = 2


@dataclass(frozen=True)
class Weakness:
    # The random input as it was found. Unlike a smallest map, nobody could guess it or be shown it.
    whole: Counterexample
    # None for a package.
    map_count: int | None
    smallest: Counterexample
    # The test whose group the input is valid in.
    like_case: str = ""


def stress(sandbox: BackgroundSandbox, subject: Subject, seed: int) -> Weakness | None:
    rng = Random(seed)
    with open_inquiry(sandbox, subject) as inquiry:
        oracle, space = inquiry.oracle, inquiry.space
        oracle.budget.allow(SEARCH_SECONDS)
        found = space and find_failure(oracle, space, rng, timeouts_count=True)
        if not (space and found and oracle.try_answered(found.value, found.answer).failed):
            return None
        smallest = found
        if found.verdict not in (Verdict.TLE, Verdict.OLE):
            oracle.budget.allow(SHRINK_SECONDS)
            smallest = shrink(oracle, space, found, rng)
        whole, shrunk = Counterexample.of(found), Counterexample.of(smallest)
        if not isinstance(inquiry, PackageInquiry):
            return Weakness(whole, len(found.value), shrunk)
        # Not the answer's own, which is chosen before the input is validated.
        group = inquiry.jury.group_of(whole.input)
        return Weakness(whole, None, shrunk, group.like_case) if group else None
