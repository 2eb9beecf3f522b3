"""Makes a student's own open cases, by the plans of those that ship with the problem."""

import secrets
from random import Random

from app.domain.cases import Visibility
from app.problems.authoring import CasePlan
from app.problems.folder import GridProblem
from app.problems.solving import SolvedFile


def open_plans(problem: GridProblem) -> list[CasePlan]:
    return [plan for plan in problem.module("cases").CASES if plan.visibility is Visibility.OPEN]


def generate_sets(problem: GridProblem, count: int) -> list[list[SolvedFile]]:
    """One set for each of `count` students."""
    plans = list(enumerate(open_plans(problem), start=1))
    return [
        [_generate(problem, plan, f"personal-{number}") for number, plan in plans]
        for _ in range(count)
    ]


def _generate(problem: GridProblem, plan: CasePlan, name: str) -> SolvedFile:
    # The maps are stored, so the seed need not be: nobody can derive or reuse it.
    maps = plan.make(Random(secrets.token_bytes(32)))
    if not maps or not all(map(problem.map_format.allows, maps)):
        raise ValueError(f"The case {plan.name} of {problem.slug} has an invalid map.")
    return SolvedFile.of(problem, name, maps)
