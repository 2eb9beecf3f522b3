"""Which known mistakes a set of cases would let through."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from app.domain.cases import Visibility
from app.domain.grid import GridMap
from app.problems.authoring import Model
from app.problems.folder import GridProblem

WORK_SECONDS = 60


@dataclass(frozen=True)
class StoredCase:
    id: int
    visibility: Visibility
    input: str
    expected: str


@dataclass(frozen=True)
class Coverage:
    """Of one mistake. Students write it in several variants, and each has to be caught."""

    code: str
    variants: int
    let_through: int
    # Caught, but only by cases whose input students can read.
    caught_only_openly: int
    # The work ran out before every case had been tried on them.
    undecided: int
    case_ids: tuple[int, ...]


@dataclass(frozen=True)
class _Parsed:
    case: StoredCase
    maps: list[GridMap]
    answers: list[str]


def measure_strength(problem: GridProblem, cases: Sequence[StoredCase]) -> list[Coverage]:
    deadline = time.thread_time() + WORK_SECONDS
    in_order = sorted(
        cases, key=lambda each: (each.visibility is not Visibility.HIDDEN, len(each.input))
    )
    parsed = [
        _Parsed(case, problem.map_format.read(case.input), case.expected.splitlines())
        for case in in_order
    ]
    variants = {
        code: [model for model in problem.models if model.codes == {code}]
        for code in problem.mistakes
    }
    return [_cover(code, models, parsed, deadline) for code, models in variants.items() if models]


def _cover(
    code: str, models: Sequence[Model], cases: Sequence[_Parsed], deadline: float
) -> Coverage:
    catchers: list[StoredCase] = []
    undecided = 0
    for model in models:
        for each in cases:
            if time.thread_time() > deadline:
                undecided += 1
                break
            if _catches(each, model):
                catchers.append(each.case)
                break
    return Coverage(
        code,
        variants=len(models),
        let_through=len(models) - len(catchers) - undecided,
        caught_only_openly=sum(case.visibility is not Visibility.HIDDEN for case in catchers),
        undecided=undecided,
        case_ids=tuple(sorted({case.id for case in catchers})),
    )


def _catches(case: _Parsed, model: Model) -> bool:
    pairs = zip_longest(model.answers(case.maps), case.answers)
    return any(predicted != right for predicted, right in pairs)
