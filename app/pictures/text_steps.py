"""Lists the steps of a route, and its shots."""

from app.domain.routes import Cell, Route
from app.domain.wording import say
from app.pictures.terminal import wrapped

_STEPS = say("Steps (U up, D down, L left, R right{shots}):")
_SHOT_PREFIX = say("; S before one is a shot")
_LINE_STARTS = say(
    "Each line starts with the number of its first step and the (row,column) before it."
)
_FAR_SHOTS = say(
    "Shots hit the cell next to the one they are fired from, except these, as (row,column):"
)
_NO_FAR_SHOTS = say("Every shot hits the cell next to the one it is fired from.")

_STEPS_A_LINE = 25
_MOST_SHOTS_LISTED = 60


def step_list(route: Route, language: str) -> list[str]:
    has_shots = any(leg.step.is_shot for leg in route)
    lines = [_STEPS.format(shots=_SHOT_PREFIX if has_shots else "").in_language(language)]
    steps = [str(leg.step) for leg in route]
    if len(steps) <= _STEPS_A_LINE:
        return [*lines, "  " + " ".join(steps)]
    lines.append(_LINE_STARTS.in_language(language))
    digits = len(str(len(steps)))
    for at in range(0, len(steps), _STEPS_A_LINE):
        start = f"  {at + 1:>{digits}} {_place(route[at].origin):<9}  "
        lines.append(start + " ".join(steps[at : at + _STEPS_A_LINE]))
    return lines


def shot_list(route: Route, language: str) -> list[str]:
    shots = [(n, leg) for n, leg in enumerate(route, start=1) if leg.step.is_shot]
    if not shots:
        return []
    heading = say("Shots, as (row,column):")
    if len(shots) > _MOST_SHOTS_LISTED:
        shots = [(n, leg) for n, leg in shots if leg.step.direction.beside(leg.origin) != leg.end]
        heading = _FAR_SHOTS if shots else _NO_FAR_SHOTS
    template = say("step {n}: from {origin} at {end}").in_language(language)
    items = (
        template.format(n=n, origin=_place(leg.origin), end=_place(leg.end)) for n, leg in shots
    )
    return [heading.in_language(language), *wrapped(items)]


def _place(cell: Cell) -> str:
    return f"({cell[0] + 1},{cell[1] + 1})"
