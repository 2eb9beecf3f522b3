"""Gives every kind of cell a colour and a texture, whatever its problem leaves open."""

from dataclasses import dataclass
from itertools import chain, count, cycle

from app.domain.grid import CellKind, MapFormat
from app.pictures.colours import read_colour, spread_colour
from app.pictures.textures import BADGES, FILLS

_ORDINARY_COLOURS = ("#f6f3ea", "#59626f", "#9fd0f0", "#d9905f", "#b5d99c", "#b9a2d8")
_UNIQUE_COLOURS = ("#15733f", "#ffc62e", "#7a3fb0", "#63d6d0")
# "solid" differs from "plain" only in a dark colour, so it is no default.
_ORDINARY_TEXTURES = tuple(name for name in FILLS if name != "solid")


@dataclass(frozen=True)
class CellStyle:
    kind: CellKind
    colour: str
    texture: str


def styles_of(map_format: MapFormat) -> list[CellStyle]:
    """A colour or texture that is missing or unknown gets the first default not yet in use."""
    used_colours = {read_colour(kind.colour) for kind in map_format.cells}
    used_textures = {kind.texture for kind in map_format.cells}
    more_colours = map(spread_colour, count())
    colours = {
        unique: (each for each in chain(defaults, more_colours) if each not in used_colours)
        for unique, defaults in ((True, _UNIQUE_COLOURS), (False, _ORDINARY_COLOURS))
    }
    textures = {
        unique: chain([each for each in defaults if each not in used_textures], cycle(defaults))
        for unique, defaults in ((True, tuple(BADGES)), (False, _ORDINARY_TEXTURES))
    }
    return [
        CellStyle(
            kind,
            read_colour(kind.colour) or next(colours[kind.unique]),
            kind.texture if kind.texture in FILLS | BADGES else next(textures[kind.unique]),
        )
        for kind in map_format.cells
    ]
