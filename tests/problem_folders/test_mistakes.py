"""What holds for the known mistakes and the models of both problems."""

import re
from functools import cache
from random import Random

import pytest

from app.explain.behaviour import FEW_MISTAKES
from app.problems.authoring import Outcome
from tests.problem_folders.support import (
    BATTLE_CITY,
    SECRETS,
    TEMPTER,
    drawn,
    fails,
    fails_on_maps,
    hidden_cases,
    models_of,
    small_random_maps,
)

pytestmark = pytest.mark.slow

PROBLEMS = {problem.slug: problem for problem in (BATTLE_CITY, TEMPTER)}
every_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=list(PROBLEMS))
# These are right on small maps, or can only be told by how they fail.
NOT_IN_SMALL_OUTPUT = {
    "infinity-too-small",
    "queue-too-small",
    "every-route-tried",
    "no-cuts",
    "no-free-cells-cut",
    "no-parity-cut",
    "header-skipped",
}


def every_mistake(wanted):
    return pytest.mark.parametrize(
        ("problem", "code"),
        [
            pytest.param(problem, code, id=f"{problem.slug}/{code}")
            for problem in PROBLEMS.values()
            for code, mistake in problem.mistakes.items()
            if wanted(mistake)
        ],
    )


@cache
def telling_inputs(slug):
    problem, rng = PROBLEMS[slug], Random(0)
    inputs = [small_random_maps(problem, rng, 40) for _ in range(3)]
    return inputs + [
        mistake.exposed_by(rng)
        for code, mistake in problem.mistakes.items()
        if mistake.exposed_by and code not in NOT_IN_SMALL_OUTPUT
    ]


@every_problem
def test_every_code_has_one_hint_and_a_model_of_its_own(problem):
    assert len(problem.mistakes) == len(problem.module("mistakes").MISTAKES)
    assert {code for model in problem.models for code in model.codes} == set(problem.mistakes)
    for code, mistake in problem.mistakes.items():
        assert models_of(problem, code)
        assert mistake.hint.en.isascii()
        assert re.search("[一-鿿]", mistake.hint.zh)


@every_problem
@pytest.mark.parametrize("secret", SECRETS)
def test_hidden_cases_catch_every_single_mistake(problem, secret):
    hidden = sorted(hidden_cases(problem, secret), key=lambda case: len(case.input))
    for model in problem.models:
        if len(model.codes) == 1:
            assert any(fails(model.answers, case) for case in hidden), model


@every_mistake(lambda mistake: mistake.code not in NOT_IN_SMALL_OUTPUT)
def test_all_models_that_behave_like_a_mistake_share_its_code(problem, code):
    suspect, *_ = models_of(problem, code)
    alike = [model for model in problem.models if len(model.codes) <= FEW_MISTAKES]
    for maps in telling_inputs(problem.slug):
        lines = list(suspect.answers(maps))
        alike = [
            model
            for model in alike
            if all(own == line for own, line in zip(model.answers(maps), lines, strict=False))
        ]
    assert frozenset.intersection(*(model.codes for model in alike)) == {code}


@every_mistake(lambda mistake: mistake.exposed_by)
def test_exposing_maps_are_valid_fair_fresh_and_telling(problem, code):
    expose = problem.mistakes[code].exposed_by
    maps = expose(Random(0))
    assert maps == expose(Random(0)) != expose(Random(1))
    assert all(problem.map_format.allows(grid) and problem.effort(grid) <= 1 for grid in maps)
    if code not in ("shortest-path-only", "distance-cut-reversed"):
        # Those two have maps to tell them from each other, as any map tells them from the truth.
        assert any(fails_on_maps(m.answers, problem, maps) for m in models_of(problem, code))


@every_problem
def test_at_most_400_tiny_maps_share_an_input(problem):
    for grid in small_random_maps(problem, Random(0), 50):
        assert problem.effort(grid) >= 1 / 400


def test_two_of_the_largest_battlefields_share_an_input():
    grid = BATTLE_CITY.generators[0].make(Random(0), 300, 300)
    assert 1 / 3 < BATTLE_CITY.effort(grid) <= 1 / 2


def test_a_model_gives_up_on_a_search_without_end(monkeypatch):
    monkeypatch.setattr(TEMPTER.module("imitation"), "MAX_NODES", 10)
    monkeypatch.setattr(BATTLE_CITY.module("imitation"), "MAX_EXPANSIONS", 3)
    for problem, code, grid in (
        (TEMPTER, "start-revisited", drawn("S.../..../..../D...", 15)),
        (BATTLE_CITY, "rivers-crossed", drawn("YEEE/EEET")),
    ):
        assert list(models_of(problem, code)[0].answers([grid, grid])) == [Outcome.FAILURE]
