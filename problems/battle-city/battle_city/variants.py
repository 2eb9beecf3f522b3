"""The ways in which each mistake is really written, alone and together with others."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations, product

from app.problems.authoring import Outcome

from .frontiers import BricksLastDeque, PriorityQueue, Queue, ReversedPriorityQueue, Stack
from .imitation import (
    BLOCKED,
    DIAGONALS,
    DIRECTIONS,
    DOWN,
    LEFT,
    RIGHT,
    UNCHECKED,
    UP,
    Directions,
    Finish,
    Marking,
    Program,
    Storage,
)

Variants = Mapping[str, Sequence[Program]]

_EVERY_ORDER = tuple(permutations(DIRECTIONS))
# With a heap of tuples, only the order of opposite directions can matter.
_OPPOSITE_ORDERS = tuple(
    (*vertical, *horizontal)
    for vertical in permutations((UP, DOWN))
    for horizontal in permutations((LEFT, RIGHT))
)
_ONE_SIDE = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))
_NEAR_SIDES, _FAR_SIDES, _ALL_SIDES = (1, 0, 1, 0), (0, 1, 0, 1), (1, 1, 1, 1)

_RELAXING = Program(Queue, Marking.UNLESS_IMPROVED, Finish.TABLE_ENTRY)
_WAITING = Program(Queue, bricks_wait=True, seeks_letter=True)
# The right ways to search whose traces in the arrays depend on the order of directions.
_TRACING = (
    Program(PriorityQueue),
    Program(PriorityQueue, finish=Finish.TARGET_SEEN),
    _WAITING,
)


def _in_orders(*programs: Program, orders: Sequence[Directions] = _EVERY_ORDER) -> list[Program]:
    return [program._replace(directions=order) for program in programs for order in orders]


def _with_any_surroundings(program: Program) -> list[Program]:
    """For a program that looks outside the map."""
    kept = [
        program._replace(storage=storage, lists_passable=listed, seeks_letter=letter)
        for storage in (Storage.LETTERS, Storage.STRINGS)
        for listed, letter in product((False, True), repeat=2)
    ]
    return [program, *kept]


def _leaving_the_map() -> list[Program]:
    below, beside = _ONE_SIDE[1], _ONE_SIDE[3]
    # Nothing is ever stored above or to the left, so only blanks lie there.
    programs = [Program(margins=margins) for margins in (_ONE_SIDE[0], _ONE_SIDE[2], _NEAR_SIDES)]
    for margins in (below, beside, _FAR_SIDES, _ALL_SIDES):
        programs += _with_any_surroundings(Program(margins=margins))
    unchecked = Program(margins=(UNCHECKED,) * 4)
    programs += [each for each in _with_any_surroundings(unchecked) if each.lists_passable]
    # A row's terminator shuts off the column beside the map from a program that lists the ground.
    harmless = (beside, Storage.STRINGS, True)
    programs = [p for p in programs if (p.margins, p.storage, p.lists_passable) != harmless]
    # These change the map as they search, and so change what is left over.
    erasing = Program(
        PriorityQueue, finish=Finish.TARGET_SEEN, overwrites_with="S", seeks_letter=True
    )
    changing = (
        _WAITING._replace(margins=below, storage=Storage.STRINGS),
        _WAITING._replace(margins=_FAR_SIDES, storage=Storage.STRINGS),
        _WAITING._replace(margins=_FAR_SIDES, storage=Storage.LETTERS),
        erasing._replace(margins=_FAR_SIDES, storage=Storage.LETTERS),
    )
    return programs + _in_orders(*(each._replace(lists_passable=True) for each in changing))


def _wrapping() -> list[Program]:
    unchecked = (UNCHECKED, 0, UNCHECKED, 0)
    checks = (
        *(Program(margins=margins) for margins in (_ONE_SIDE[0], _ONE_SIDE[2], _NEAR_SIDES)),
        Program(margins=unchecked),
        Program(margins=unchecked, catches_index_error=True),
    )
    programs = (
        each._replace(storage=Storage.LISTS, seeks_letter=letter)
        for each in checks
        for letter in (True, False)
    )
    return _in_orders(*programs, orders=_OPPOSITE_ORDERS)


_SWAPPED = Program(swaps_bounds=True)
_CORNER = Program(marks_corner=True)
_TIGHT = [
    Program(margins=(-top, -bottom, -left, -right))
    for top, bottom, left, right in (_NEAR_SIDES, _FAR_SIDES, *_ONE_SIDE)
]

# The commonest variants come first: combinations are made of those.
SINGLES: Variants = {
    "bricks-cost-one": [Program(brick_cost=1)],
    "bricks-cost-three": [Program(brick_cost=3)],
    "bricks-block": [Program(brick_cost=BLOCKED)],
    "rivers-crossed": [Program(river_cost=1), Program(river_cost=2)],
    "steel-passed": [Program(steel_cost=2), Program(steel_cost=1)],
    "diagonal-moves": [Program(directions=DIRECTIONS + DIAGONALS)],
    "answer-off-by-one": [Program(miscount=1), Program(miscount=-1)],
    "unreachable-not-minus-one": [Program(unreachable=Outcome.SOME_OTHER_LINE)],
    "corner-marked": [_CORNER, _CORNER.combined_with(_RELAXING)],
    "edge-excluded": _TIGHT,
    "leaves-the-map": _leaving_the_map(),
    "rows-and-columns-swapped": [
        Program(swaps_header=True),
        _SWAPPED._replace(lists_passable=True),
        *_with_any_surroundings(_SWAPPED),
    ],
    "negative-index-wraps": _wrapping(),
    "first-arrival-wins": _in_orders(
        Program(Queue),
        Program(Queue, finish=Finish.LEAST_ARRIVAL),
        Program(Queue, Marking.UNLESS_IMPROVED),
        Program(Queue, Marking.UNLESS_IMPROVED, reads_table=True),
    ),
    "deque-settles-early": _in_orders(
        Program(BricksLastDeque),
        Program(BricksLastDeque, Marking.WHEN_EXPANDED),
        Program(BricksLastDeque, Marking.UNLESS_IMPROVED, reads_table=True),
    ),
    "depth-first-never-revisits": _in_orders(
        Program(Stack, Marking.WHEN_EXPANDED),
        Program(Stack, Marking.WHEN_EXPANDED, Finish.LEAST_ARRIVAL),
        Program(Stack),
    ),
    "priority-reversed": _in_orders(Program(ReversedPriorityQueue)),
    "brick-overwritten": [
        *_in_orders(
            _RELAXING._replace(overwrites_with="E", reads_table=True),
            _RELAXING._replace(overwrites_with="E"),
        ),
        Program(marking=Marking.UNLESS_IMPROVED, overwrites_with="E"),
    ],
    "state-not-reset": [
        Program(keeps_answer=True),
        Program(finish=Finish.TABLE_ENTRY, keeps_marks=True),
        _RELAXING._replace(keeps_marks=True),
        *_in_orders(
            *(each._replace(keeps_marks=True) for each in _TRACING),
            Program(PriorityQueue, Marking.UNLESS_IMPROVED, keeps_marks=True),
            Program(PriorityQueue, keeps_frontier=True),
        ),
    ],
}

# Mistakes that leave the way of searching alone, so that any of them go together.
_INDEPENDENT: Variants = {
    code: SINGLES[code][:count]
    for code, count in {
        "bricks-cost-one": 1,
        "bricks-cost-three": 1,
        "bricks-block": 1,
        "rivers-crossed": 2,
        "steel-passed": 2,
        "diagonal-moves": 1,
        "answer-off-by-one": 2,
        "unreachable-not-minus-one": 1,
        "corner-marked": 1,
        "edge-excluded": 6,
        "rows-and-columns-swapped": 2,
        "state-not-reset": 1,
    }.items()
}
_LOOSE = _with_any_surroundings(Program(margins=_FAR_SIDES))
# The commonest wrong searches, and the mistakes that are modelled beside each.
_COMPANIONS = {
    "first-arrival-wins": (
        "unreachable-not-minus-one",
        "rivers-crossed",
        "steel-passed",
        "bricks-cost-three",
        "answer-off-by-one",
        "corner-marked",
        "edge-excluded",
        "rows-and-columns-swapped",
    ),
    "deque-settles-early": ("unreachable-not-minus-one", "rivers-crossed"),
    "depth-first-never-revisits": ("unreachable-not-minus-one", "bricks-cost-one"),
    "priority-reversed": ("unreachable-not-minus-one",),
    "brick-overwritten": ("unreachable-not-minus-one",),
}


def _crossed(*parts: tuple[str, Sequence[Program]]) -> Iterator[tuple[frozenset[str], Program]]:
    codes = frozenset(code for code, _ in parts)
    for program, *others in product(*(programs for _, programs in parts)):
        for other in others:
            program = program.combined_with(other)
        yield codes, program


def several_mistakes() -> Iterator[tuple[frozenset[str], Program]]:
    """Any two of a triple are a model too, so that a mistake which never shows is not named."""
    for parts in (*combinations(_INDEPENDENT.items(), 2), *combinations(_INDEPENDENT.items(), 3)):
        if sum(code.startswith("bricks-") for code, _ in parts) <= 1:
            yield from _crossed(*parts)
    for search, companions in _COMPANIONS.items():
        commonest = SINGLES[search][: len(_EVERY_ORDER)]
        for code in companions:
            yield from _crossed((search, commonest), (code, _INDEPENDENT[code][:2]))
        for codes in combinations(companions, 2):
            firsts = ((code, _INDEPENDENT[code][:1]) for code in codes)
            yield from _crossed((search, commonest), *firsts)

    loose = ("leaves-the-map", _LOOSE)
    swapped = ("rows-and-columns-swapped", [_SWAPPED])
    corner = ("corner-marked", [_CORNER])
    for code in ("unreachable-not-minus-one", "bricks-cost-one", "rivers-crossed", "corner-marked"):
        yield from _crossed(loose, (code, _INDEPENDENT[code]))
    yield from _crossed(loose, swapped)
    yield from _crossed(loose, swapped, corner)
    yield from _crossed((swapped[0], _with_any_surroundings(_SWAPPED)), corner)
