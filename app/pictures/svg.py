"""Puts an SVG together: heading, panels and legend."""

import hashlib
import math
from collections.abc import Sequence

from app.domain.grid import GridMap, MapFormat
from app.domain.routes import Leg, Route
from app.pictures import captions
from app.pictures.colours import FAINT_INK, INK, PAPER
from app.pictures.layout import Panel, lay_out
from app.pictures.markup import (
    ID_PREFIX,
    element,
    escape,
    label,
    label_width,
    local_id,
    placed,
    reference,
)
from app.pictures.styles import CellStyle, styles_of
from app.pictures.svg_cells import axes, cell_patterns, paint_cells
from app.pictures.svg_landmarks import landmarks
from app.pictures.svg_legend import Entry, entry_width, legend, legend_entries
from app.pictures.svg_route import hit_pattern, route_lines
from app.pictures.svg_steps import step_tags

_MARGIN = 24
_WIDEST_MAP_BESIDE_LEGEND = 620
_MOST_CELLS_READ_ALOUD = 100


def draw_svg(
    map_format: MapFormat,
    grid: GridMap,
    route: Route | None = None,
    *,
    language: str = "en",
    with_legend: bool = True,
) -> str:
    """A document that stands alone and may also be inlined: it has no scripts, styles or links.

    Its ids come from its content, so different pictures on one page share none.
    """
    styles = styles_of(map_format)
    route = route or ()
    numbers = captions.header_numbers(map_format, grid)
    summary = captions.route_summary(route).in_language(language) if route else ""
    heading = label(numbers, _MARGIN, 28, 17, font_weight="bold")
    if summary:
        heading += label(summary, _MARGIN, 52, 14, fill=FAINT_INK)

    panels = lay_out(grid, _MARGIN // 2, 68 if summary else 46)
    right: float = max(panel.left + panel.width for panel in panels)
    bottom: float = max(panel.top + panel.height for panel in panels)
    key = ""
    if with_legend:
        entries = legend_entries(styles, grid, route, language)
        key, right, bottom = _placed_legend(entries, panels[0], right, bottom)
    heading_right = _MARGIN + max(label_width(numbers, 19), label_width(summary, 14))
    width = math.ceil(max(right, heading_right)) + _MARGIN
    height = math.ceil(bottom) + _MARGIN

    document = element(
        "svg",
        element("title", escape(captions.title(grid).in_language(language))),
        element("desc", escape(_description(map_format, grid, route, summary, language))),
        element("defs", cell_patterns(styles), hit_pattern()),
        element("rect", width=width, height=height, rx=8, fill=PAPER),
        heading,
        *(_panel(styles, grid, route, panel, len(panels) > 1) for panel in panels),
        key,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        lang="zh" if language == "zh" else "en",
        font_family="system-ui, sans-serif",
        fill=INK,
    )
    digest = hashlib.sha256(document.encode()).hexdigest()[:12]
    return document.replace(ID_PREFIX, f"map-{digest}-") + "\n"


def _placed_legend(
    entries: Sequence[Entry], first: Panel, right: float, bottom: float
) -> tuple[str, float, float]:
    """Beside or below a map with these edges. Also gives the right and lower edge of both."""
    if right <= _WIDEST_MAP_BESIDE_LEGEND:
        left, top, width = right + 28, float(first.top), 0.0
    else:
        left, top, width = first.left, bottom + 18, right - first.left
    key, key_bottom = legend(entries, left, top, width)
    return key, max(right, left + max(map(entry_width, entries))), max(bottom, key_bottom)


def _panel(
    styles: Sequence[CellStyle], grid: GridMap, route: Route, panel: Panel, is_part: bool
) -> str:
    legs = [leg for leg in route if _crosses(leg, panel)] if is_part else route
    board = placed(
        *panel.centre(0, 0), panel.cell, paint_cells(styles, grid, panel), route_lines(legs, panel)
    )
    name = f"panel{panel.rows.start}-{panel.columns.start}"
    window = element("rect", x=panel.left, y=panel.top, width=panel.width, height=panel.height)
    marks, keep_clear = landmarks(styles, grid, route, panel)
    return element(
        "g",
        element("clipPath", window, id=local_id(name)),
        element("g", board, clip_path=reference(name)),
        axes(panel),
        marks,
        step_tags(route, panel, keep_clear),
        class_="panel",
    )


def _crosses(leg: Leg, panel: Panel) -> bool:
    return all(
        min(start, end) < span.stop and max(start, end) >= span.start
        for start, end, span in zip(leg.origin, leg.end, (panel.rows, panel.columns), strict=True)
    )


def _description(
    map_format: MapFormat, grid: GridMap, route: Route, summary: str, language: str
) -> str:
    sentences = [captions.header_numbers(map_format, grid)]
    sentences += [
        f"{kind.symbol} = {captions.cell_name(kind, grid).in_language(language)}"
        for kind in map_format.cells
    ]
    if grid.area <= _MOST_CELLS_READ_ALOUD:
        sentences.append(" / ".join(" ".join(row) for row in grid.rows))
    if route:
        sentences.append(summary)
        if len(route) <= _MOST_CELLS_READ_ALOUD:
            sentences.append(" ".join(str(leg.step) for leg in route))
    return ("；" if language == "zh" else "; ").join(sentences)
