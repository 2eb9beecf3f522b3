"""Maps, and the input format that every grid problem shares.

An input file is a list of maps. Each is a header line (rows, columns, then the problem's own
parameters) followed by its rows. A header of zeros ends the file.
"""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class GridMap:
    rows: tuple[str, ...]
    parameters: tuple[int, ...] = ()

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def area(self) -> int:
        return self.height * self.width

    def find(self, symbol: str) -> tuple[int, int]:
        """The row and column of the first such cell."""
        return divmod("".join(self.rows).index(symbol), self.width)


@dataclass(frozen=True)
class HeaderNumber:
    """One number of a map's header, under the name that the statement gives it."""

    name: str
    minimum: int
    maximum: int

    def allows(self, value: int) -> bool:
        return self.minimum <= value <= self.maximum


@dataclass(frozen=True)
class CellKind:
    symbol: str
    name: str
    name_zh: str
    # A unique cell, such as the start, stands exactly once on each map.
    unique: bool = False
    # How pictures draw it: a fill, and a texture that tells it apart without colour.
    colour: str = ""
    texture: str = ""


@dataclass(frozen=True)
class MapFormat:
    rows: HeaderNumber
    columns: HeaderNumber
    cells: tuple[CellKind, ...]
    parameters: tuple[HeaderNumber, ...] = ()

    @property
    def header(self) -> tuple[HeaderNumber, ...]:
        return (self.rows, self.columns, *self.parameters)

    @property
    def symbols(self) -> frozenset[str]:
        return frozenset(cell.symbol for cell in self.cells)

    @property
    def largest_size(self) -> tuple[int, int]:
        return self.rows.maximum, self.columns.maximum

    @property
    def ordinary_symbols(self) -> tuple[str, ...]:
        """The cells that are not unique, plainest first."""
        return tuple(cell.symbol for cell in self.cells if not cell.unique)

    def allows(self, grid: GridMap) -> bool:
        if not grid.rows or len(grid.parameters) != len(self.parameters):
            return False
        numbers = (grid.height, grid.width, *grid.parameters)
        cells = "".join(grid.rows)
        return (
            all(number.allows(value) for number, value in zip(self.header, numbers, strict=True))
            and all(len(row) == grid.width for row in grid.rows)
            and set(cells) <= self.symbols
            and all(cells.count(cell.symbol) == 1 for cell in self.cells if cell.unique)
        )

    def write(self, maps: Iterable[GridMap]) -> str:
        """The canonical input file: ASCII, single spaces, LF line ends and the end mark."""
        lines: list[str] = []
        for grid in maps:
            lines.append(" ".join(map(str, (grid.height, grid.width, *grid.parameters))))
            lines.extend(grid.rows)
        lines.append(" ".join("0" for _ in self.header))
        return "\n".join(lines) + "\n"

    def read(self, canonical: str) -> list[GridMap]:
        """The inverse of `write`. For files from people, see app.problems.reading."""
        maps, lines, at = [], canonical.split("\n"), 0
        while (header := [int(number) for number in lines[at].split()])[0]:
            maps.append(GridMap(tuple(lines[at + 1 : at + 1 + header[0]]), tuple(header[2:])))
            at += 1 + header[0]
        return maps
