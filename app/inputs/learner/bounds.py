"""Learns the range of a number or a length: constants, and limits set by earlier numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial, reduce
from itertools import combinations, permutations
from typing import Any

from app.inputs.expressions import (
    Expression,
    MisfitError,
    Operation,
    evaluate,
    names_in,
    pairs_of,
    plus,
)
from app.inputs.grammar import Span
from app.inputs.learner.evidence import Latitude, thinned
from app.inputs.records import Scope

MAX_SIGHTINGS = 1500
MAX_NAMES = 8


@dataclass(frozen=True)
class Sighting:
    """The least and the greatest value while the earlier numbers were these."""

    scope: Scope
    low: Any
    high: Any


@dataclass(frozen=True)
class _Limit:
    expression: Expression
    values: list[int]
    # The values at which something stood right at the limit.
    reached: list[int]


def rounded_up(number: Any, tolerance: float = 0.1) -> Any:
    """The round limit, such as 10^9 or 200000, that the number falls just short of."""
    unit = 10 ** (len(str(int(number))) - 1)
    limit = next(unit * each for each in (1, 2, 3, 5, 10) if unit * each >= number)
    near = number > 20 and limit - number <= Decimal(tolerance) * limit
    return limit if near and set(str(number)) != {"9"} else number


def constant_span(low: Any, high: Any, latitude: Latitude, *, is_size: bool = False) -> Span:
    if high >= 10**20:
        high = 10 ** len(str(int(high))) - 1 if latitude else 10 ** (len(str(int(high))) - 1)
        low = min(low, high)
    if latitude == Latitude.SEEN or low == high:
        return Span(low, high)
    if low < 0:
        low = -rounded_up(-low)
    elif low > 1 and (is_size or 20 * low <= high or latitude == Latitude.LOOSE):
        low = 1
    return Span(low, rounded_up(high) if high > 0 else high)


def exact_length(sightings: Sequence[Sighting], names: Sequence[str]) -> Expression | None:
    """The expression that every length equals, if they vary."""
    if len(sightings) > 2 and len({each.high for each in sightings}) == 1:
        return None
    for name in reversed(names):
        double = Operation("*", 2, name)
        for expression in (
            name,
            plus(name, -1),
            plus(name, 1),
            double,
            plus(double, 1),
            plus(double, -1),
        ):
            if all(each.low == each.high == evaluate(expression, each.scope) for each in sightings):
                return expression
    return None


def learn_span(
    sightings: Sequence[Sighting],
    names: Sequence[str],
    floors: Sequence[str],
    latitude: Latitude,
    *,
    is_size: bool = False,
) -> Span:
    """`names` may bound the value from above, and `floors` from below."""
    low, high = min(each.low for each in sightings), max(each.high for each in sightings)
    span = constant_span(low, high, latitude, is_size=is_size)
    if low == high:
        return span
    some = thinned(sightings, MAX_SIGHTINGS)
    names, floors = names[-MAX_NAMES:], floors[-MAX_NAMES:]
    for name in names:
        if all(each.low == each.high == each.scope[name] for each in some):
            return Span(name, name)
    above = _best(_limits(some, _ceilings(names, is_size), high, 1), latitude, 1)
    below = _best(_limits(some, _floors(floors), low, -1), latitude, -1)
    highs, lows = [each.expression for each in above], [each.expression for each in below]
    if not above or high < (1 if is_size else 0.7) * min(max(each.values) for each in above):
        highs.append(span.high)
    if not below or low > max(min(each.values) for each in below):
        lows.append(min(low, 1) if above and latitude else span.low)
    return Span(reduce(partial(Operation, "max"), lows), reduce(partial(Operation, "min"), highs))


def _ceilings(names: Sequence[str], is_size: bool) -> Iterator[tuple[Expression, int]]:
    """Each possible limit, with the number of different values at which it must be reached."""
    for name in reversed(names):
        yield from ((name, 0), (plus(name, -1), 1), (plus(name, 1), 3))
        yield from ((Operation("*", 2, name), 3), (Operation("*", name, name), 3))
        yield (pairs_of(name), 2) if is_size else (plus(Operation("^", 2, name), -1), 3)
    yield from ((Operation("*", *pair), 2) for pair in combinations(names, 2))
    yield from ((Operation("-", *pair), 3) for pair in permutations(names[-4:], 2))


def _floors(names: Sequence[str]) -> Iterator[tuple[Expression, int]]:
    for name in reversed(names):
        yield from (
            (name, 0),
            (plus(name, 1), 1),
            (plus(name, -1), 2),
            (Operation("-", 0, name), 3),
        )


def _limits(
    sightings: Sequence[Sighting],
    candidates: Iterator[tuple[Expression, int]],
    extreme: Any,
    side: int,
) -> Iterator[_Limit]:
    """The candidates that always hold, and say more than the constant `extreme` does."""
    for expression, needed in candidates:
        values, reached, names = [], [], names_in(expression)
        with suppress(MisfitError):
            for each in sightings:
                limit, value = evaluate(expression, each.scope), each.high if side > 0 else each.low
                if side * value > side * limit:
                    raise MisfitError
                values.append(limit)
                # A product that equals one of its factors says nothing of its own.
                trivial = len(names) > 1 and any(each.scope[name] == limit for name in names)
                reached += [limit] * (value == limit and not trivial)
            telling = sum(side * limit < side * extreme for limit in values)
            # An index of a large input may miss its limit, but comes close.
            close = side > 0 and 0.95 * max(values) <= extreme
            enough = 1 if close else 2 if reached else max(4, len(values) / 4)
            if len(set(reached)) >= needed and telling >= enough:
                yield _Limit(expression, values, reached)


def _best(limits: Iterator[_Limit], latitude: Latitude, side: int) -> list[_Limit]:
    """The one or two tightest limits."""
    # A floor that is seldom reached is often chance: small inputs also have small values.
    needed = 2 if latitude >= (Latitude.LOOSE if side > 0 else Latitude.WIDER) else 0
    chosen: list[_Limit] = []
    for limit in sorted(limits, key=lambda each: (-len(each.reached), side * sum(each.values))):
        if len(set(limit.reached)) < (2 if chosen else needed):
            continue
        pairs = zip(limit.values, chosen[0].values, strict=True) if chosen else ()
        if not chosen or any(side * own < side * other for own, other in pairs):
            chosen.append(limit)
    return chosen[:2]
