"""Looks for any input on which the program fails."""

from random import Random

from app.domain.verdicts import Verdict
from app.explain.oracle import Oracle, Trial, Value
from app.explain.space import InputSpace

# How many more inputs are tried for the preferred verdict, once another failure is at hand.
TRIES_FOR_PREFERRED = 40


def find_failure(
    oracle: Oracle[Value],
    space: InputSpace[Value],
    rng: Random,
    *,
    timeouts_count: bool = False,
    preferred: Verdict | None = None,
) -> Trial[Value] | None:
    other: Trial[Value] | None = None
    tries_left = TRIES_FOR_PREFERRED
    for value in space.fresh(rng):
        if not (oracle.budget.has_time and tries_left):
            break
        tries_left -= other is not None
        trial = oracle.try_input(value)
        if trial and trial.verdict is Verdict.TLE and not timeouts_count:
            # Slowness is not what this program was rejected for.
            space.ease_off(value)
        elif trial and trial.failed and space.may_show(value):
            if preferred in (None, trial.verdict):
                return trial
            other = other or trial
    return other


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
