"""A map format of the tests' own, and hand-built routes."""

from random import Random

from app.domain.grid import CellKind, GridMap, HeaderNumber, MapFormat
from app.domain.routes import Direction, Leg, Step

CAVES = MapFormat(
    rows=HeaderNumber("H", 2, 300),
    columns=HeaderNumber("W", 2, 300),
    parameters=(HeaderNumber("K", 0, 99),),
    cells=(
        CellKind("A", "miner", "矿工", unique=True),
        CellKind("Z", "exit", "出口", unique=True),
        CellKind(".", "tunnel", "隧道"),
        CellKind("#", "rock", "岩石"),
        CellKind("]", "beam", "横梁"),
        CellKind("&", "gas", "瓦斯"),
    ),
)
SMALL = GridMap(("A..#", "]&..", "Z..."), (7,))
SIZES = [(2, 2), (3, 4), (20, 30), (2, 300), (300, 2), (12, 300), (41, 67), (300, 300)]

_DIRECTIONS = {direction.name[0]: direction for direction in Direction}


def random_map(height, width):
    rng = Random(1000 * height + width)
    cells = "A" + "".join(rng.choices(CAVES.ordinary_symbols, k=height * width - 2)) + "Z"
    return GridMap(tuple(cells[at : at + width] for at in range(0, len(cells), width)), (7,))


def route_of(steps, start=(0, 0)):
    """Steps such as "R SD SR3". A number is how many cells a shot flies."""
    legs, at = [], start
    for word in steps.split():
        name = word.rstrip("0123456789")
        step = Step(_DIRECTIONS[name[-1]], is_shot=len(name) == 2)
        end = at
        for _ in range(int(word[len(name) :] or 1)):
            end = step.direction.beside(end)
        legs.append(Leg(step, at, end))
        if not step.is_shot:
            at = end
    return tuple(legs)


def sweep(height, width):
    """Shoots and enters every cell, row by row."""
    rows = (("SL L " if row % 2 else "SR R ") * (width - 1) for row in range(height))
    return route_of("SD D ".join(rows))


SMALL_ROUTE = route_of("SR3 R R D D SU2 L L")
