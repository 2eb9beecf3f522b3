"""Lists the steps of a route, and its shots."""

from app.domain.routes import Cell, Route
from app.domain.wording import Wording
from app.pictures.terminal import wrapped

_STEPS = Wording(
    "Steps (U up, D down, L left, R right{shots}):", "步骤（U 上，D 下，L 左，R 右{shots}）："
)
_SHOT_PREFIX = Wording("; S before one is a shot", "；前面加 S 表示射击")
_LINE_STARTS = Wording(
    "Each line starts with the number of its first step and the (row,column) before it.",
    "每行开头是该行第一步的序号，以及走这一步之前所在的 (行,列)。",
)
_SHOTS = Wording("Shots, as (row,column):", "射击，位置写作 (行,列)：")
_FAR_SHOTS = Wording(
    "Shots hit the cell next to the one they are fired from, except these, as (row,column):",
    "除下列射击外，每次射击都击中相邻的格子，位置写作 (行,列)：",
)
_NO_FAR_SHOTS = Wording(
    "Every shot hits the cell next to the one it is fired from.", "每次射击都击中相邻的格子。"
)
_SHOT = Wording("step {n}: from {origin} at {end}", "第 {n} 步：从 {origin} 射向 {end}")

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
    heading = _SHOTS
    if len(shots) > _MOST_SHOTS_LISTED:
        shots = [(n, leg) for n, leg in shots if leg.step.direction.beside(leg.origin) != leg.end]
        heading = _FAR_SHOTS if shots else _NO_FAR_SHOTS
    template = _SHOT.in_language(language)
    items = (
        template.format(n=n, origin=_place(leg.origin), end=_place(leg.end)) for n, leg in shots
    )
    return [heading.in_language(language), *wrapped(items)]


def _place(cell: Cell) -> str:
    return f"({cell[0] + 1},{cell[1] + 1})"
