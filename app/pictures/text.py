"""Puts a text picture together: heading, map, legend and steps."""

from app.domain.grid import GridMap, MapFormat
from app.domain.routes import Route
from app.domain.wording import say
from app.pictures import captions
from app.pictures.styles import styles_of
from app.pictures.terminal import on_colour
from app.pictures.text_maps import (
    ARROWS,
    HIT,
    SEVERAL_WAYS,
    dense_map,
    spacious_map,
    suits_spacious_map,
)
from app.pictures.text_steps import shot_list, step_list

_LEAVES = say("the way the route leaves a cell ({sign} for several ways)", sign=SEVERAL_WAYS)


def draw_text(
    map_format: MapFormat,
    grid: GridMap,
    route: Route | None = None,
    *,
    language: str = "en",
    colour: bool = False,
) -> str:
    """Lines of at most 100 columns. `colour` adds ANSI colours and no information."""
    route = route or ()
    templates = {
        style.kind.symbol: on_colour("{}", style.colour) for style in styles_of(map_format)
    }

    def paint(symbol: str, text: str) -> str:
        return templates[symbol].format(text) if colour else text

    legend = [
        (paint(kind.symbol, f" {kind.symbol} "), captions.cell_name(kind, grid))
        for kind in map_format.cells
    ]
    if suits_spacious_map(grid, route):
        picture = spacious_map(grid, route, paint)
        legend.append((" --1-> ", captions.MOVE))
    else:
        picture = dense_map(grid, route, paint, language)
        if route:
            legend.append((f" {' '.join(ARROWS.values())} ", _LEAVES))
    if any(leg.step.is_shot for leg in route):
        legend.append((f" {HIT} ", captions.HIT))

    blocks = [
        [captions.header_numbers(map_format, grid)],
        picture,
        [f" {mark} {meaning.in_language(language)}" for mark, meaning in legend],
    ]
    if route:
        summary = captions.route_summary(route).in_language(language)
        blocks.append([summary, *step_list(route, language), *shot_list(route, language)])
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks) + "\n"
