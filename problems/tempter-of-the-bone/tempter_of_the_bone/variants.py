"""The ways in which each mistake is really written, alone and together with others."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, permutations, product

from .program import DIAGONALS, DIRECTIONS, UNCHECKED, Cuts, EarlyDoor, Method, Program, Storage

Variants = Mapping[str, Sequence[Program]]

_EVERY_ORDER = tuple(permutations(DIRECTIONS))
_TOP, _BOTTOM, _LEFT, _RIGHT = (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)
_NEAR_SIDES, _FAR_SIDES, _ALL_SIDES = (1, 0, 1, 0), (0, 1, 0, 1), (1, 1, 1, 1)


def _in_every_order(*programs: Program) -> list[Program]:
    return [program._replace(directions=order) for program in programs for order in _EVERY_ORDER]


def _with_or_without_free_cells_cut(*programs: Program) -> list[Program]:
    """For a mistake that finds walks longer than the floor allows, unless that cut stops it."""
    return [each._replace(free_cells_margin=margin) for margin in (1, None, 0) for each in programs]


def _with_any_surroundings(program: Program) -> list[Program]:
    """For a program that looks outside the map."""
    kept = [
        program._replace(storage=storage, lists_passable=listed, seeks_letter=letter)
        for storage in (Storage.LETTERS, Storage.STRINGS)
        for listed, letter in product((False, True), repeat=2)
    ]
    return [program, *kept]


def _leaving_the_map() -> list[Program]:
    # Nothing is ever stored above or to the left, so only blanks lie there.
    programs = [Program(margins=margins) for margins in (_TOP, _LEFT, _NEAR_SIDES)]
    for margins in (_FAR_SIDES, _BOTTOM, _RIGHT, _ALL_SIDES):
        programs += _with_any_surroundings(Program(margins=margins))
    unchecked = Program(margins=(0, UNCHECKED, 0, UNCHECKED))
    programs += [each for each in _with_any_surroundings(unchecked) if each.lists_passable]
    # A row's terminator shuts off the column beside the map from a program that lists the floor.
    return _with_or_without_free_cells_cut(
        *(
            each
            for each in programs
            if (each.margins, each.storage, each.lists_passable) != (_RIGHT, Storage.STRINGS, True)
        )
    )


def _wrapping() -> list[Program]:
    return [
        Program(margins=margins, storage=Storage.LISTS, cuts=cuts, seeks_letter=True)
        for margins in (_TOP, _LEFT, _NEAR_SIDES, (UNCHECKED, 0, UNCHECKED, 0))
        for cuts in (Cuts.EVERYWHERE, Cuts.AT_THE_START)
    ]


def _wherever_it_cuts(*programs: Program) -> list[Program]:
    places = (Cuts.EVERYWHERE, Cuts.AT_THE_START)
    return _in_every_order(*(each._replace(cuts=cuts) for each in programs for cuts in places))


_EARLY = Program(early_door=EarlyDoor.COUNTS)
_SWAPPED = Program(swaps_bounds=True)
_DIAGONAL = Program(directions=DIRECTIONS + DIAGONALS)
_NEVER_UNMARKED = _wherever_it_cuts(
    Program(unmarks=False),
    Program(unmarks=False, leaves_cut_cells_marked=True, leaves_door_marked=True),
    Program(unmarks=False, early_door=EarlyDoor.IS_FLOOR),
    Program(unmarks=False, leaves_cut_cells_marked=True),
    Program(unmarks=False, leaves_door_marked=True),
    Program(unmarks=False, leaves_cut_cells_marked=True, early_door=EarlyDoor.IS_FLOOR),
)
_SOMETIMES_UNMARKED = _wherever_it_cuts(
    Program(leaves_cut_cells_marked=True),
    Program(leaves_cut_cells_marked=True, leaves_door_marked=True),
    Program(leaves_door_marked=True),
    Program(leaves_cut_cells_marked=True, early_door=EarlyDoor.IS_FLOOR),
)
# With a cut for distance at every step, no walk would get that far.
_OVERSTEPPING = Program(cuts=Cuts.AT_THE_START, oversteps=True, leaves_cut_cells_marked=True)
_MARKED_WHEN_LATE = _in_every_order(
    _OVERSTEPPING,
    _OVERSTEPPING._replace(leaves_door_marked=True),
    _OVERSTEPPING._replace(early_door=EarlyDoor.IS_FLOOR),
    _OVERSTEPPING._replace(unmarks=False, leaves_cut_cells_marked=False),
)

# The commonest variants come first: combinations are made of those.
SINGLES: Variants = {
    # A walk that may step back and forth can fill any even wait, so it looks just the same.
    "early-arrival-counts": _with_or_without_free_cells_cut(
        _EARLY, _EARLY._replace(cuts_parity=False), Program(marks_nothing=True)
    ),
    "shortest-path-only": [Program(Method.SHORTEST_PATH)],
    # Without walls nearly every time that passes the cuts has a walk, so these look alike too.
    "walk-not-checked": _with_or_without_free_cells_cut(
        Program(Method.CUTS_ALONE),
        Program(ignores_walls=True),
        Program(Method.CUTS_ALONE, cuts_parity=False),
    ),
    "through-the-door": _with_or_without_free_cells_cut(Program(early_door=EarlyDoor.STAYS_OPEN)),
    "start-revisited": _with_or_without_free_cells_cut(Program(marks_start=False))[:2],
    "corner-marked": [
        *_with_or_without_free_cells_cut(Program(marks_corner=True, marks_start=False))[:2],
        Program(marks_corner=True),
    ],
    # A parity cut at every step would rule out each diagonal one.
    "diagonal-steps": [_DIAGONAL._replace(cuts=cuts) for cuts in (Cuts.NOWHERE, Cuts.AT_THE_START)],
    "time-off-by-one": [
        Program(extra_steps=extra, free_cells_margin=margin)
        for margin in (1, None)
        for extra in (-1, 1)
    ],
    "distance-cut-reversed": [Program(reverses_distance_cut=True)],
    "distance-cut-too-eager": [Program(least_spare=1)],
    "free-cells-cut-too-eager": [Program(free_cells_margin=2), Program(free_cells_margin=3)],
    "edge-excluded": [
        Program(margins=(-top, -bottom, -left, -right))
        for top, bottom, left, right in (_NEAR_SIDES, _FAR_SIDES, _TOP, _BOTTOM, _LEFT, _RIGHT)
    ],
    "leaves-the-map": _leaving_the_map(),
    "rows-and-columns-swapped": [
        Program(swaps_header=True),
        _SWAPPED._replace(lists_passable=True),
        *_with_or_without_free_cells_cut(*_with_any_surroundings(_SWAPPED)),
    ],
    "negative-index-wraps": _wrapping(),
    "mask-too-narrow": [Program(mask_stride=stride) for stride in (0, 6, 8)],
    # Once the door stays marked the answer is NO, whichever other cells do: so one code for all.
    "cells-not-unmarked": [*_NEVER_UNMARKED, *_SOMETIMES_UNMARKED, *_MARKED_WHEN_LATE],
    "state-not-reset": [
        Program(keeps_answer=True),
        Program(keeps_wall_count=True),
        Program(keeps_start_mark=True),
        *_in_every_order(Program(keeps_walk_marks=True)),
    ],
}

# Mistakes whose effect does not depend on the order of directions.
_INDEPENDENT: Variants = {
    "early-arrival-counts": [SINGLES["early-arrival-counts"][at] for at in (0, 1, 3, 4)],
    "shortest-path-only": SINGLES["shortest-path-only"],
    "through-the-door": SINGLES["through-the-door"][:2],
    "start-revisited": SINGLES["start-revisited"],
    "time-off-by-one": SINGLES["time-off-by-one"][:2],
    "distance-cut-reversed": SINGLES["distance-cut-reversed"],
    "free-cells-cut-too-eager": SINGLES["free-cells-cut-too-eager"][:1],
    "edge-excluded": SINGLES["edge-excluded"],
    "leaves-the-map": [
        Program(margins=_FAR_SIDES, storage=storage)
        for storage in (Storage.CLEARED, Storage.LETTERS, Storage.STRINGS)
    ],
    "rows-and-columns-swapped": [Program(swaps_header=True), _SWAPPED],
    "state-not-reset": [Program(keeps_wall_count=True)],
}
_COMPANIONS = (
    (_NEVER_UNMARKED, ("early-arrival-counts", "start-revisited", "free-cells-cut-too-eager")),
    (_SOMETIMES_UNMARKED, ("distance-cut-reversed", "free-cells-cut-too-eager", "edge-excluded")),
    (_SOMETIMES_UNMARKED, ("start-revisited", "through-the-door")),
)
# One program cannot make both, or one would undo the other.
_INCOMPATIBLE = (
    {"shortest-path-only", "distance-cut-reversed"},
    {"shortest-path-only", "early-arrival-counts"},
    {"early-arrival-counts", "through-the-door"},
    {"early-arrival-counts", "distance-cut-reversed"},
    {"edge-excluded", "leaves-the-map"},
    # These would answer NO to nearly everything, as programs with many other faults do.
    {"state-not-reset", "shortest-path-only"},
    {"state-not-reset", "distance-cut-reversed"},
)


def several_mistakes() -> Iterator[tuple[frozenset[str], Program]]:
    """Any two of a triple are a model too, so that a mistake which never shows is not named."""
    groups = [
        dict(parts) for count in (2, 3) for parts in combinations(_INDEPENDENT.items(), count)
    ]
    groups += [
        {"cells-not-unmarked": programs[: 2 * len(_EVERY_ORDER)], code: _INDEPENDENT[code][:1]}
        for programs, companions in _COMPANIONS
        for code in companions
    ]
    for group in groups:
        codes = frozenset(group)
        if not any(pair <= codes for pair in _INCOMPATIBLE):
            for programs in product(*group.values()):
                yield codes, reduce(Program.combined_with, programs)
