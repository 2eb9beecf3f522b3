"""Paints the cells of a panel, and numbers its rows and columns."""

import re
from collections.abc import Sequence

from app.domain.grid import GridMap
from app.pictures.colours import FAINT_INK, INK, PAPER, blend, ink_on, is_dark
from app.pictures.layout import Panel, round_stride
from app.pictures.markup import element, label, local_id, placed, reference
from app.pictures.styles import CellStyle
from app.pictures.textures import BADGES, FILLS, TILE


def badge(style: CellStyle) -> str:
    outline = BADGES.get(style.texture, BADGES["disc"])
    letter = label(
        style.kind.symbol,
        0,
        0,
        14,
        fill=ink_on(style.colour),
        font_weight="bold",
        text_anchor="middle",
    )
    return element("path", d=outline, fill=style.colour, stroke=INK, stroke_width=1.2) + letter


def tile(style: CellStyle, letter_scale: float = 1) -> str:
    """One cell, `TILE` wide and centred on the origin."""
    is_badge = style.texture in BADGES
    ground = blend(style.colour, PAPER, 0.7) if is_badge else style.colour
    lines = blend(ground, PAPER, 0.35 if is_dark(ground) else 0.65)
    edge = blend(ground, INK, 0.18)
    parts = [element("path", d="M-20-20h40v40h-40z", fill=ground)]
    if texture := FILLS.get(style.texture):
        parts.append(element("path", d=texture, fill="none", stroke=lines, stroke_width=1.4))
    if is_badge:
        parts.append(badge(style))
    else:
        # In a corner, where no route runs.
        corner = element("path", d="M0 0h13v13h-13z", fill=ground) + label(
            style.kind.symbol, 6.5, 7, 9.5, fill=ink_on(ground), text_anchor="middle"
        )
        parts.append(placed(-TILE / 2, -TILE / 2, letter_scale, corner))
    parts.append(
        element(
            "path", d="M-19.7-19.7h39.4v39.4h-39.4z", fill="none", stroke=edge, stroke_width=0.6
        )
    )
    return "".join(parts)


def pattern(name: str, drawing: str) -> str:
    """Repeats a tile on every cell, where cell centres are whole numbers."""
    return element(
        "pattern",
        placed(TILE / 2, TILE / 2, 1, drawing),
        id=local_id(name),
        x=-0.5,
        y=-0.5,
        width=1,
        height=1,
        viewBox=f"0 0 {TILE} {TILE}",
        patternUnits="userSpaceOnUse",
    )


def cell_patterns(styles: Sequence[CellStyle]) -> str:
    return "".join(pattern(f"cell{n}", tile(style)) for n, style in enumerate(styles))


def paint_cells(styles: Sequence[CellStyle], grid: GridMap, panel: Panel) -> str:
    """In cell units. A run of equal cells is a line one cell thick: about six bytes."""
    rows = {row: grid.rows[row][panel.columns.start : panel.columns.stop] for row in panel.rows}
    cells = "".join(rows.values())
    amounts = {n: cells.count(style.kind.symbol) for n, style in enumerate(styles)}
    commonest = max(amounts, key=amounts.__getitem__)
    left = panel.columns.start - 0.5
    layers = [
        element(
            "rect",
            x=left,
            y=panel.rows.start - 0.5,
            width=len(panel.columns),
            height=len(panel.rows),
            fill=reference(f"cell{commonest}"),
        )
    ]
    for n, style in enumerate(styles):
        if amounts[n] and n != commonest:
            symbol = re.escape(style.kind.symbol)
            runs = re.compile(f"([^{symbol}]*)({symbol}+)")
            path = "".join(
                f"M{left} {row}"
                + "".join([f"m{len(gap)} 0h{len(run)}" for gap, run in runs.findall(text, 0, end)])
                for row, text in rows.items()
                if (end := text.rfind(style.kind.symbol) + 1)
            )
            layers.append(element("path", d=path, stroke=reference(f"cell{n}")))
    return element("g", *layers, class_="cells", fill="none", shape_rendering="crispEdges")


def axes(panel: Panel) -> str:
    def numbered(indices: range, room: int) -> list[int]:
        stride = round_stride(room / panel.cell)
        # The first is always named, so one that would touch it is not.
        return [indices[0]] + [
            index
            for index in indices
            if (index + 1) % stride == 0 and (index - indices[0]) * panel.cell >= room
        ]

    rows = {row + 1: panel.centre(row, 0)[1] for row in numbered(panel.rows, 22)}
    columns = {column + 1: panel.centre(0, column)[0] for column in numbered(panel.columns, 28)}
    ticks = "".join(f"M{panel.left} {y:g}h-4" for y in rows.values())
    ticks += "".join(f"M{x:g} {panel.top}v-4" for x in columns.values())
    frame = f"M{panel.left} {panel.top}h{panel.width}v{panel.height}h-{panel.width}z"
    return (
        element("path", d=frame + ticks, fill="none", stroke=FAINT_INK)
        + element(
            "g",
            *(label(str(row), panel.left - 9, y, 12) for row, y in rows.items()),
            class_="row-numbers",
            fill=FAINT_INK,
            text_anchor="end",
        )
        + element(
            "g",
            *(label(str(column), x, panel.top - 13, 12) for column, x in columns.items()),
            class_="column-numbers",
            fill=FAINT_INK,
            text_anchor="middle",
        )
    )
