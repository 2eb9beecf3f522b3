"""The words in a picture."""

from app.domain.grid import CellKind, GridMap, MapFormat
from app.domain.routes import Route
from app.domain.wording import Wording, plural, say

MOVE = say("move, with its step number")
SHOT = say("shot, with its step number")
HIT = say("hit by a shot")


def title(grid: GridMap) -> Wording:
    size = say("{rows} rows, {columns} columns", rows=grid.height, columns=grid.width)
    return say("Map of {size}", size=size)


def header_numbers(map_format: MapFormat, grid: GridMap) -> str:
    values = (grid.height, grid.width, *grid.parameters)
    pairs = zip(map_format.header, values, strict=True)
    return ", ".join(f"{number.name} = {value}" for number, value in pairs)


def cell_name(kind: CellKind, grid: GridMap | None) -> Wording:
    """With its place, if there is only one such cell."""
    name = Wording(kind.name, kind.name_zh)
    if grid is None or not kind.unique:
        return name
    row, column = grid.find(kind.symbol)
    return say("{name} (row {row}, column {column})", name=name, row=row + 1, column=column + 1)


def route_summary(route: Route) -> Wording:
    shots = sum(leg.step.is_shot for leg in route)
    summary = say("Route: {steps} ({moves}, {shots})") if shots else say("Route: {steps}")
    return summary.format(
        steps=plural("{count} step", "{count} steps", len(route)),
        moves=plural("{count} move", "{count} moves", len(route) - shots),
        shots=plural("{count} shot", "{count} shots", shots),
    )
