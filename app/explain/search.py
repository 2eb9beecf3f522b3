"""Looks for any input on which the program fails."""

from random import Random

from app.domain.verdicts import Verdict
from app.explain.oracle import Oracle, Trial, Value
from app.explain.space import InputSpace


def find_failure(
    oracle: Oracle[Value], space: InputSpace[Value], rng: Random, *, timeouts_count: bool = False
) -> Trial[Value] | None:
    for value in space.fresh(rng):
        if not oracle.budget.has_time:
            break
        trial = oracle.try_input(value)
        if trial and trial.verdict is Verdict.TLE and not timeouts_count:
            # Slowness is not what this program was rejected for.
            space.ease_off(value)
        elif trial and trial.failed and space.may_show(value):
            return trial
    return None


def find_tiny_failure(
    oracle: Oracle[Value], space: InputSpace[Value], rng: Random
) -> Trial[Value] | None:
    """Under tight limits, on inputs where running long is a hang. It has to be confirmed."""
    for value in space.tiny(rng):
        if not oracle.budget.has_time:
            break
        trial = oracle.try_input(value, tight_limits=True)
        if trial and trial.failed and space.may_show(value):
            return trial
    return None
