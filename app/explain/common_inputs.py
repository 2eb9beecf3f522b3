"""The inputs on which all of a problem's wrong programs are compared. They are made once."""

from collections.abc import Iterator
from random import Random

from app.explain.budget import BackgroundSandbox
from app.explain.fresh_maps import MOST_MAPS, SMALL_CELLS, TINY_CELLS, longest_maps, maps_within
from app.explain.grid_space import GridSpace
from app.explain.inquiry import PackageInquiry, open_inquiry
from app.explain.oracle import Answer
from app.explain.subject import Subject
from app.judge.rules import Plain
from app.problems.folder import GridProblem

# The cells of a map, and the maps of an input. Single maps tell crashes apart, and many maps
# tell wrong answers apart.
GRID_INPUTS = (
    *[(TINY_CELLS, 1)] * 6,
    *[(SMALL_CELLS, 1)] * 6,
    *[(SMALL_CELLS, 5)] * 3,
    (TINY_CELLS, MOST_MAPS),
    (SMALL_CELLS, MOST_MAPS),
    (4 * SMALL_CELLS, 50),
)
# Of a case's effort, so that a slow program is still compared by its answers.
GRID_SHARE = 0.1
# Beside the pool, whose inputs are tiny.
LARGER_SIZES = (6, 8, 12, 20) * 4
MOST_CHARACTERS = 20_000
SECONDS = 3


class CommonInputs(Plain):
    answers: tuple[Answer, ...]


def make_common_inputs(sandbox: BackgroundSandbox, subject: Subject, seed: int) -> CommonInputs:
    rng = Random(seed)
    if isinstance(subject.problem, GridProblem):
        space = GridSpace(subject.problem, subject.withheld)
        return CommonInputs(answers=tuple(_of_grid(space, rng)))
    with open_inquiry(sandbox, subject) as inquiry:
        assert isinstance(inquiry, PackageInquiry)
        return CommonInputs(answers=tuple(_of_package(inquiry, rng)))


def _of_grid(space: GridSpace, rng: Random) -> Iterator[Answer]:
    kinds = [maps_within(space.problem, rng, cells, count) for cells, count in GRID_INPUTS]
    for maps in [*kinds, longest_maps(space.problem, rng)]:
        batch = tuple(next(space.pack(maps, GRID_SHARE), ()))
        if space.may_show(batch):
            yield space.answer(batch)


def _of_package(inquiry: PackageInquiry, rng: Random) -> Iterator[Answer]:
    jury, space = inquiry.jury, inquiry.space
    assert space
    pool = [Answer(**dict(each)) for each in jury.setup.pool]
    yield from (each for each in pool if space.may_show(each.input))
    jury.budget.allow(SECONDS)
    for size in LARGER_SIZES:
        text = space.generate(rng, size) if jury.budget.has_time else None
        if text and len(text) <= MOST_CHARACTERS and space.may_show(text):
            answer = jury.answer(text)
            if answer and jury.vouches_for(answer):
                yield answer
