"""Draws the graph or the grid that an input model finds in an input."""

import math

from app.domain.wording import say
from app.inputs.figures import Graph, Grid
from app.pictures.colours import spread_colour
from app.pictures.markup import element, escape, label, label_width
from app.pictures.svg_graph import draw_graph

MARGIN = 6
CELL, CELL_TEXT_SIZE = 34, 15
MOST_ROWS, WIDEST_GRID = 20, 760
# More kinds of cell than this are values, which colours would not help to read.
MOST_TINTS = 6
BLANK_CELLS = (".", "0")


def draw_figure(figure: Graph | Grid, *, language: str = "en") -> str | None:
    """SVG to put into a page, in the colour of its text. None if it is too large to read.

    It has no scripts, styles, links or ids.
    """
    if isinstance(figure, Graph):
        title, drawn = say("The input as a graph"), draw_graph(figure)
    else:
        title, drawn = say("The input as a grid"), _draw_grid(figure)
    if drawn is None:
        return None
    markup, bounds = drawn
    left = math.floor(min(point.real for point in bounds)) - MARGIN
    top = math.floor(min(point.imag for point in bounds)) - MARGIN
    width = math.ceil(max(point.real for point in bounds)) + MARGIN - left
    height = math.ceil(max(point.imag for point in bounds)) + MARGIN - top
    return element(
        "svg",
        element("title", escape(title.in_language(language))),
        markup,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{left} {top} {width} {height}",
        width=width,
        height=height,
        role="img",
        fill="currentColor",
        text_anchor="middle",
    )


def _draw_grid(grid: Grid) -> tuple[str, list[complex]] | None:
    kinds = sorted({cell for row in grid.rows for cell in row})
    if not kinds or len(grid.rows) > MOST_ROWS:
        return None
    width = max(CELL, *(label_width(kind, CELL_TEXT_SIZE) + 12 for kind in kinds))
    corner = complex(width * max(map(len, grid.rows)), CELL * len(grid.rows))
    if corner.real > WIDEST_GRID:
        return None
    tints = _tints(kinds)
    cells = (
        element(
            "g",
            element(
                "rect",
                x=column * width,
                y=row * CELL,
                width=width,
                height=CELL,
                fill=tints.get(text, "none"),
                fill_opacity=0.35,
                stroke="currentColor",
                stroke_opacity=0.4,
            ),
            label(text, (column + 0.5) * width, (row + 0.5) * CELL, CELL_TEXT_SIZE),
            class_="cell",
        )
        for row, texts in enumerate(grid.rows)
        for column, text in enumerate(texts)
    )
    return "".join(cells), [0, corner]


def _tints(kinds: list[str]) -> dict[str, str]:
    is_numbers = all(kind.isdigit() for kind in kinds) and not set(kinds) <= {"0", "1"}
    if is_numbers or len(kinds) > MOST_TINTS or any(len(kind) > 1 for kind in kinds):
        return {}
    marked = [kind for kind in kinds if kind not in BLANK_CELLS]
    return {kind: spread_colour(position + 1) for position, kind in enumerate(marked)}
