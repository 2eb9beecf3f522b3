"""Cells without captions: a map's thumbnail, and the tiles with which a page paints maps itself."""

from app.domain.grid import GridMap, MapFormat
from app.pictures.layout import Panel
from app.pictures.markup import ID_PREFIX, element
from app.pictures.styles import styles_of
from app.pictures.svg_cells import cell_patterns, paint_cells

_THUMBNAIL_SIDE = 24


def draw_thumbnail(map_format: MapFormat, grid: GridMap) -> str:
    """A document of its own, not for inlining. Of a large map it shows the top left corner."""
    styles = styles_of(map_format)
    height, width = min(grid.height, _THUMBNAIL_SIDE), min(grid.width, _THUMBNAIL_SIDE)
    document = element(
        "svg",
        element("defs", cell_patterns(styles)),
        paint_cells(styles, grid, Panel(range(height), range(width), 0, 0, 1)),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"-0.5 -0.5 {width} {height}",
        font_family="system-ui, sans-serif",
    )
    return document.replace(ID_PREFIX, "")


def tile_patterns(map_format: MapFormat) -> str:
    """A pattern for each kind of cell, with the ids tile-cell0, tile-cell1 and so on."""
    return cell_patterns(styles_of(map_format)).replace(ID_PREFIX, "tile-")
