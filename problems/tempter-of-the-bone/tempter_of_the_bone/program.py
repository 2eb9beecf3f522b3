"""The switches in which students' programs differ."""

from enum import Enum, auto
from typing import NamedTuple

Directions = tuple[tuple[int, int], ...]

DIRECTIONS: Directions = ((-1, 0), (1, 0), (0, -1), (0, 1))
DIAGONALS: Directions = ((-1, -1), (-1, 1), (1, -1), (1, 1))
# A margin as wide as any map: that side is not checked at all.
UNCHECKED = 6


class Method(Enum):
    DEPTH_FIRST = auto()
    SHORTEST_PATH = auto()
    CUTS_ALONE = auto()


class Cuts(Enum):
    """Where the cuts for distance and parity are applied."""

    EVERYWHERE = auto()
    AT_THE_START = auto()
    NOWHERE = auto()


class EarlyDoor(Enum):
    """What happens to a walk that is at the door too soon."""

    ENDS_THE_WALK = auto()
    COUNTS = auto()
    # Walked over and marked like floor. That is harmless if the mark is cleared again.
    IS_FLOOR = auto()
    STAYS_OPEN = auto()


class Storage(Enum):
    """What lies around the map in the program's array."""

    CLEARED = auto()
    # Read letter by letter over the earlier maps.
    LETTERS = auto()
    # Read as C strings: the same, with a blank after each row.
    STRINGS = auto()
    # Python's lists, where a negative index counts from the end.
    LISTS = auto()


class Program(NamedTuple):
    """With no switch set, it is the textbook's search with its three cuts, and it is right."""

    method: Method = Method.DEPTH_FIRST
    directions: Directions = DIRECTIONS
    early_door: EarlyDoor = EarlyDoor.ENDS_THE_WALK
    ignores_walls: bool = False
    extra_steps: int = 0

    cuts: Cuts = Cuts.EVERYWHERE
    cuts_parity: bool = True
    reverses_distance_cut: bool = False
    # The spare steps that the distance cut asks for before the search.
    least_spare: int = 0
    # It searches if T is at least this far below the number of free cells. None: always.
    free_cells_margin: int | None = 1

    marks_start: bool = True
    marks_corner: bool = False
    marks_nothing: bool = False
    unmarks: bool = True
    leaves_cut_cells_marked: bool = False
    leaves_door_marked: bool = False
    # Turns back once the time has been exceeded, where others do when it is used up.
    oversteps: bool = False
    # Keeps its marks in 32 bits, with so many to a row. 0: as many as the map has columns.
    mask_stride: int | None = None

    # How far the bounds check is out at the top, bottom, left and right.
    margins: tuple[int, int, int, int] = (0, 0, 0, 0)
    swaps_bounds: bool = False
    swaps_header: bool = False
    storage: Storage = Storage.CLEARED
    # Asks whether a cell is floor or the door, where others ask whether it is not a wall.
    lists_passable: bool = False
    # Knows the door by its letter and not by its position, so an earlier map's will do.
    seeks_letter: bool = False

    keeps_answer: bool = False
    keeps_wall_count: bool = False
    keeps_start_mark: bool = False
    # Returns from a success without clearing the marks, and nothing else clears them.
    keeps_walk_marks: bool = False

    def combined_with(self, other: "Program") -> "Program":
        """The switches of both. Where they disagree, the other's."""
        return Program._make(
            own if new == default else new
            for own, new, default in zip(self, other, _RIGHT, strict=True)
        )

    @property
    def depends_on_order(self) -> bool:
        return (
            not self.unmarks
            or self.leaves_cut_cells_marked
            or self.leaves_door_marked
            or self.keeps_walk_marks
        )


_RIGHT = Program()
