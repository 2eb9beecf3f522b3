"""Says how a slow program's time grows with its input, beside the reference's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.domain.hints import Hint
from app.domain.wording import Wording, say

POLYNOMIAL = say(
    "On the inputs that were tried, doubling the size makes your program about {factor} times "
    "slower. {reference} Look for work that is repeated for every item, such as a loop, a search "
    "or a copy inside a loop."
)
EXPLOSIVE = say(
    "Your program's time grows explosively: {small_ms} ms on an input of {small} items, and at "
    "least {large_ms} ms on one of {large}. {reference} Such growth is typical of trying every "
    "combination, or of solving the same subproblem again and again."
)
REFERENCE_LINEAR = say("The reference solution's time only about doubles when the size does.")
REFERENCE_QUICK = say("The reference solution is too quick to measure on the same sizes.")

# Less work than this is lost in the noise of the clock and of starting up.
NOISE_MS = 20
# Exponents of the size. Logarithms and caches take a linear program some way above 1.
LINEAR = (0.6, 1.35)
MIN_POLYNOMIAL = 1.65
MIN_EXPLOSIVE = 4.5
MOST_DISAGREEMENT = 0.7


@dataclass(frozen=True)
class _Point:
    size: int
    ms: int
    # Without the start-up. Where that is too little to measure, the most that it can be.
    work_ms: int
    is_measurable: bool


def growth_hint(
    own: Sequence[tuple[int, int]], reference: Sequence[tuple[int, int]], *, cut_off: bool = False
) -> Hint | None:
    """Speaks only where the program clearly grows faster than the reference.

    Both hold an input's size in tokens and the CPU ms on it, by growing size, and should begin with
    a tiny input, which shows the start-up time. With `cut_off`, the last run of `own` was stopped.
    """
    points = _points(own)
    finished = points[:-1] if cut_off else points
    if not finished:
        return None
    comparison = _reference_words(_points(reference), finished[-1].size)
    if comparison is None:
        return None
    for last in (points[-3:], finished[-3:]):
        if _is_explosive(last) or (cut_off and last[-1] is finished[-1] and _leaps(last)):
            small, large = last[-2:]
            sizes = {"small": small.size, "large": large.size}
            words = EXPLOSIVE.format(
                small_ms=small.ms, large_ms=large.ms, reference=comparison, **sizes
            )
            return Hint("explosive-growth", words)
    exponent = _steady_exponent(finished, points[-1] if cut_off else None)
    if exponent is None or not MIN_POLYNOMIAL <= exponent < MIN_EXPLOSIVE:
        return None
    if abs(exponent - round(exponent)) <= 0.35:
        exponent = round(exponent)
    factor = round(2**exponent)
    return Hint("polynomial-growth", POLYNOMIAL.format(factor=factor, reference=comparison))


def _points(timings: Sequence[tuple[int, int]]) -> list[_Point]:
    """Empty unless the sizes grow."""
    sizes = [0, *(size for size, _ in timings)]
    if not timings or any(before >= after for before, after in pairwise(sizes)):
        return []
    start_up = min(ms for _, ms in timings)
    noise = max(NOISE_MS, 2 * start_up)
    return [
        _Point(size, ms, max(noise, ms - start_up), ms - start_up >= noise) for size, ms in timings
    ]


def _exponent(small: _Point, large: _Point) -> float:
    return math.log(large.work_ms / small.work_ms) / math.log(large.size / small.size)


def _reference_words(points: Sequence[_Point], size: int) -> Wording | None:
    """None unless the reference is known to do well up to `size`."""
    as_large = next((each for each in points if each.size >= size), None)
    if as_large is None:
        return None
    measured = [each for each in points if each.is_measurable]
    if len(measured) >= 2 and measured[-1].size >= 2 * measured[0].size:
        exponent = _exponent(measured[0], measured[-1])
        if exponent > LINEAR[1]:
            return None
        if exponent >= LINEAR[0]:
            return REFERENCE_LINEAR
    # A reference that is slow from the start, as one that fills a table is, is not quick.
    is_quick = not as_large.is_measurable and as_large.ms <= 10 * NOISE_MS
    return REFERENCE_QUICK if is_quick else None


def _is_explosive(points: Sequence[_Point]) -> bool:
    """Takes two steep steps, since one may be an endless loop or a single unlucky input."""
    return len(points) == 3 and all(
        large.work_ms >= 2.5 * small.work_ms and _exponent(small, large) >= MIN_EXPLOSIVE
        for small, large in pairwise(points)
    )


def _leaps(points: Sequence[_Point]) -> bool:
    """One very steep step between measurable runs. The run after it must have been stopped."""
    if len(points) < 2 or not points[-2].is_measurable:
        return False
    small, large = points[-2:]
    return large.work_ms >= 10 * small.work_ms and _exponent(small, large) >= 2 * MIN_EXPLOSIVE


def _steady_exponent(finished: Sequence[_Point], stopped: _Point | None) -> float | None:
    """The exponent that the last steps agree on."""
    steps = [finished[-1]]
    for point in reversed(finished[:-1]):
        # Noise would decide the exponent of a short step.
        if point.is_measurable and 1.4 * point.size <= steps[0].size and len(steps) < 3:
            steps.insert(0, point)
    if len(steps) < 2:
        return None
    exponent = _exponent(steps[0], steps[-1])
    exponents = [_exponent(*pair) for pair in pairwise(steps)]
    if max(exponents) - min(exponents) > MOST_DISAGREEMENT:
        return None
    # The stopped run's exponent is only a lower bound.
    if stopped and _exponent(steps[-1], stopped) > exponent + MOST_DISAGREEMENT:
        return None
    span = steps[-1].size / steps[0].size
    is_borne_out = (
        len(steps) == 3
        or span >= 3
        # One doubling is enough where both runs are long and the step is plainly steep.
        or (steps[0].work_ms >= 10 * NOISE_MS and span >= 1.9 and exponent >= 1.85)
        or (stopped is not None and _exponent(steps[0], stopped) >= MIN_POLYNOMIAL)
    )
    return exponent if is_borne_out else None
