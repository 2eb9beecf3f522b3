"""Problem folders that were written for a release keep working."""

import re
import tomllib
from dataclasses import asdict, field, make_dataclass
from enum import Enum
from random import Random

import pytest

from app.domain.routes import IllegalRouteError
from app.problems.folder import load_problem
from tests.release.probe import PUBLIC_NAMES, python_names
from tests.release.releases import probed_surface
from tests.release.surface import assert_compatible, breaking_changes, python_surface
from tests.support.server import ROOT


@pytest.fixture(params=["battle-city", "tempter-of-the-bone"])
def problem(request, release):
    """A released problem folder, loaded by today's code."""
    return load_problem(release / "problems" / request.param)


def test_public_names_keep_their_fields_members_and_methods(release):
    released = probed_surface(release, "python_names")
    assert "app.domain.grid.GridMap takes parameters at 1" in released.offers
    assert_compatible(released, python_names())


def test_every_public_name_exists_and_is_in_the_guide():
    guide = (ROOT / "docs/grid-problems.md").read_text()
    offers = python_names().offers
    for module, names in PUBLIC_NAMES.items():
        row = re.search(rf"(?m)^\| `{module}` \|(.*)", guide)[1]
        for name in names.split():
            assert f"{module}.{name}" in offers
            assert re.search(rf"`{name}\b", row), name


def test_every_key_of_problem_toml_is_read(problem):
    written = tomllib.loads((problem.folder / "problem.toml").read_text())
    layout, loaded = written["map"], problem.map_format
    assert problem.titles == written["title"]
    assert set(problem.statements) == {"en", "zh"}
    for table, value in [
        (written["limits"], problem.limits),
        (layout["rows"], loaded.rows),
        (layout["columns"], loaded.columns),
        *zip(layout.get("parameters", []), loaded.parameters, strict=True),
        *zip(layout["cells"], loaded.cells, strict=True),
    ]:
        assert table.items() <= asdict(value).items()


def test_everything_that_a_folder_defines_is_used(problem):
    sample = next(problem.generate_cases(b"secret"))
    grid = sample.maps[0]
    assert sample.name == problem.module("cases").CASES[0].name
    assert sample.expected.splitlines()[0] == problem.module("solver").solve(grid)
    assert list(problem.generators) == list(problem.module("generators").GENERATORS)
    assert list(problem.mistakes.values()) == list(problem.module("mistakes").MISTAKES)
    assert list(problem.models) == list(problem.module("mistakes").MODELS)
    assert problem.effort(grid) == problem.module("effort").effort(grid)


def test_released_generators_models_and_routes_run(problem):
    maps = [each.make(Random(seed), 4, 5) for each in problem.generators for seed in range(3)]
    assert all(map(problem.map_format.allows, maps))
    for model in problem.models:
        assert next(iter(model.answers(maps)))
    rules = problem.route_rules
    grid, route = next((grid, route) for grid in maps if (route := rules.best_route(grid)))
    steps = [leg.step for leg in route]
    assert rules.replay(grid, steps) == problem.solve(grid)
    with pytest.raises(IllegalRouteError) as raised:
        rules.replay(grid, steps[:-1])
    assert raised.value.step is None
    assert raised.value.reason.zh


def record(*fields, **methods):
    return python_surface({"Record": make_dataclass("Record", fields, namespace=methods)})


def optional(name, default=0):
    return name, int, field(default=default)


def sides(**members):
    return python_surface({"Side": Enum("Side", members)})


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        (record("a", "b"), record("a"), "gone: Record takes b at 1"),
        (record("a", "b"), record("b", "a"), "gone: Record takes a at 0"),
        (record("a"), record("a", "b"), "newly required: b of Record"),
        (record(optional("a")), record(optional("a", 1)), "gone: Record has the default a=0"),
        (record(find=lambda self: 0), record(), "gone: Record.find()"),
        (
            record(find=lambda self, symbol: 0),
            record(find=lambda self, cell: 0),
            "gone: Record.find() takes symbol at 1",
        ),
        (sides(UP=1, DOWN=2), sides(UP=1), "gone: Side.DOWN = 2"),
        (sides(UP=1, DOWN=2), sides(DOWN=2, UP=1), "gone: Side.UP comes before DOWN"),
    ],
)
def test_removals_and_reorderings_are_noticed(before, after, change):
    assert change in breaking_changes(before, after)


def test_additions_pass():
    assert breaking_changes(record("a"), record("a", optional("b"), find=lambda self, x: 0)) == []
    assert breaking_changes(sides(UP=1, DOWN=2), sides(UP=1, LEFT=3, DOWN=2)) == []
