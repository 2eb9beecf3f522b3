"""Makes a failing input smaller, for as long as it fails and the budget lasts."""

from collections.abc import Sequence
from itertools import takewhile
from random import Random
from typing import Generic

from app.domain.verdicts import Verdict
from app.explain.oracle import Oracle, Trial, Value
from app.explain.space import InputSpace


def shrink(
    oracle: Oracle[Value], space: InputSpace[Value], failing: Trial[Value], rng: Random
) -> Trial[Value]:
    """A TLE or OLE is shrunk under tight limits, so its result has to be confirmed."""
    return _Shrinker(oracle, space, failing).run(rng)


class _Shrinker(Generic[Value]):
    def __init__(
        self, oracle: Oracle[Value], space: InputSpace[Value], failing: Trial[Value]
    ) -> None:
        self._oracle, self._space, self._best = oracle, space, failing
        self._tight_limits = failing.verdict in (Verdict.TLE, Verdict.OLE)
        self._keeps_verdict = space.keeps_wrong_answers and failing.verdict is Verdict.WA
        self._passed: set[Value] = set()

    def run(self, rng: Random) -> Trial[Value]:
        """Repeats each pass while it helps, and all passes until none does."""
        before, step = self._best, 0
        while self._oracle.budget.has_time:
            batches = self._space.simpler(self._best, step, rng)
            if batches is None and self._best is before:
                break
            if batches is None:
                before, step = self._best, 0
                continue
            in_time = takewhile(lambda _: self._oracle.budget.has_time, batches)
            step += not any(map(self._adopt_from, in_time))
        return self._best

    def _adopt_from(self, batch: Sequence[Value]) -> bool:
        """Runs all in one input; if that fails, follows the output or halves, to one that fails."""
        if len(batch) == 1:
            return self._adopt(batch[0])
        if (merged := self._failure_on(self._space.merge(batch))) is None:
            return False
        half = len(batch) // 2
        return (
            any(map(self._adopt, self._space.suspects(batch, merged)))
            or self._adopt_from(batch[:half])
            or self._adopt_from(batch[half:])
        )

    def _adopt(self, value: Value) -> bool:
        """Makes this input the best so far, if it is smaller and fails."""
        space = self._space
        if space.size(value) >= space.size(self._best.value) or not space.may_show(value):
            return False
        trial = self._failure_on(value)
        self._best = trial or self._best
        return trial is not None

    def _failure_on(self, value: Value) -> Trial[Value] | None:
        if value in self._passed or not self._oracle.budget.has_time:
            return None
        trial = self._oracle.try_input(value, tight_limits=self._tight_limits)
        if trial and self._counts(trial.verdict):
            return trial
        self._passed.add(value)
        return None

    def _counts(self, verdict: Verdict) -> bool:
        if self._keeps_verdict:
            return verdict is Verdict.WA
        return verdict is not Verdict.AC and (self._tight_limits or verdict is not Verdict.TLE)
