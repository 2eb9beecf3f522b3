"""Loads a grid problem from its folder.

<slug>/problem.toml            titles, limits and the map format
<slug>/statement.<language>.md
<slug>/<slug_in_snake_case>/   a package: solver.py, generators.py, cases.py, and optionally
                               mistakes.py, routes.py, effort.py
<slug>/submissions/<verdict>/  example programs
"""

import hashlib
import hmac
import importlib
import importlib.machinery
import importlib.util
import sys
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from random import Random
from types import ModuleType
from typing import cast

from app.bundled import PROBLEMS_DIR
from app.domain.cases import Visibility
from app.domain.errors import SetupError
from app.domain.grid import CellKind, GridMap, HeaderNumber, MapFormat
from app.domain.limits import Limits
from app.domain.routes import Route
from app.domain.verdicts import EXAMPLE_FOLDERS, Verdict
from app.domain.wording import say
from app.problems.authoring import CasePlan, Generator, Mistake, Model, RouteRules, Solver


@dataclass(frozen=True)
class SolvedCase:
    name: str
    visibility: Visibility
    maps: tuple[GridMap, ...]
    input: str
    expected: str


@dataclass(frozen=True)
class ExampleProgram:
    path: Path
    verdict: Verdict


@dataclass(frozen=True, eq=False)
class GridProblem:
    folder: Path
    titles: Mapping[str, str]
    statements: Mapping[str, str]
    limits: Limits
    map_format: MapFormat

    @property
    def slug(self) -> str:
        return self.folder.name

    @property
    def solve(self) -> Solver:
        solver: Solver = self.module("solver").solve
        return solver

    @property
    def generators(self) -> Sequence[Generator]:
        return tuple(self.module("generators").GENERATORS)

    @property
    def mistakes(self) -> Mapping[str, Mistake]:
        module = self._optional_module("mistakes")
        return {mistake.code: mistake for mistake in module.MISTAKES} if module else {}

    @property
    def models(self) -> Sequence[Model]:
        module = self._optional_module("mistakes")
        return tuple(module.MODELS) if module else ()

    @property
    def route_rules(self) -> RouteRules | None:
        return cast(RouteRules | None, self._optional_module("routes"))

    def best_route(self, grid: GridMap) -> Route | None:
        return self.route_rules.best_route(grid) if self.route_rules else None

    def effort(self, grid: GridMap) -> float:
        """The share of one case that this map may take up. Above 1, it is unfair by itself."""
        if module := self._optional_module("effort"):
            return float(module.effort(grid))
        rows, columns = self.map_format.largest_size
        return grid.area / max(3 * rows * columns, 10_000)

    def expected_output(self, maps: Iterable[GridMap]) -> str:
        solve = self.solve
        return "".join(f"{solve(grid)}\n" for grid in maps)

    def generate_cases(self, secret: bytes) -> Iterator[SolvedCase]:
        plans: Sequence[CasePlan] = self.module("cases").CASES
        for plan in plans:
            # A seed of its own for each case: an open case tells nothing about a hidden one.
            seed = hmac.digest(secret, f"{self.slug}/{plan.name}".encode(), "sha256")
            maps = tuple(plan.make(Random(seed)))
            if not maps or not all(map(self.map_format.allows, maps)):
                cause = say("The case {case} of {slug} has an invalid map.")
                raise SetupError("invalid-map", cause, case=plan.name, slug=self.slug)
            yield SolvedCase(
                plan.name,
                plan.visibility,
                maps,
                self.map_format.write(maps),
                self.expected_output(maps),
            )

    def examples(self) -> list[ExampleProgram]:
        return [
            ExampleProgram(path, verdict)
            for name, verdict in EXAMPLE_FOLDERS.items()
            for path in sorted((self.folder / "submissions" / name).glob("*.*"))
            if path.is_file()
        ]

    def module(self, name: str) -> ModuleType:
        """A module of the folder's package."""
        return importlib.import_module(f"{self._package}.{name}")

    def _optional_module(self, name: str) -> ModuleType | None:
        return _import_if_present(f"{self._package}.{name}")

    @cached_property
    def _package_name(self) -> str:
        # Named after the path, so that a problem called "queue" shadows nothing.
        return "gridjudge_problem_" + hashlib.sha256(bytes(self.folder)).hexdigest()[:12]

    @property
    def _package(self) -> str:
        name = self._package_name
        if name not in sys.modules:
            package_dir = self.folder / self.slug.replace("-", "_")
            if not package_dir.is_dir():
                cause = say("The problem folder {folder} lacks {name}/.")
                raise SetupError("problem-folder", cause, folder=self.folder, name=package_dir.name)
            spec = importlib.machinery.ModuleSpec(name, loader=None, is_package=True)
            spec.submodule_search_locations = [str(package_dir)]
            sys.modules.setdefault(name, importlib.util.module_from_spec(spec))
        return name


@cache
def _import_if_present(name: str) -> ModuleType | None:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def load_problem(folder: Path) -> GridProblem:
    settings_file = folder / "problem.toml"
    try:
        settings = tomllib.loads(settings_file.read_text(encoding="utf-8-sig"))
        layout = settings["map"]
        return GridProblem(
            folder=folder.resolve(),
            titles=settings["title"],
            statements={
                path.suffixes[0].lstrip("."): path.read_text(encoding="utf-8-sig")
                for path in sorted(folder.glob("statement.*.md"))
            },
            limits=Limits(**settings["limits"]),
            map_format=MapFormat(
                rows=HeaderNumber(**layout["rows"]),
                columns=HeaderNumber(**layout["columns"]),
                parameters=tuple(HeaderNumber(**each) for each in layout.get("parameters", [])),
                cells=tuple(CellKind(**each) for each in layout["cells"]),
            ),
        )
    except KeyError as error:
        cause = say("{file} lacks the key {key}.")
        raise SetupError("problem-settings", cause, file=settings_file, key=str(error)) from error
    except (OSError, TypeError, ValueError) as error:
        cause = say("{file} cannot be read: {why}")
        raise SetupError("problem-settings", cause, file=settings_file, why=str(error)) from error


def load_problems(own_problems: Path | None = None) -> dict[str, GridProblem]:
    """The bundled problems and those in the given folder, by slug."""
    if own_problems and not own_problems.is_dir():
        cause = say("The problems folder {folder} does not exist.")
        raise SetupError("problem-folder", cause, folder=own_problems)
    return {
        settings_file.parent.name: load_problem(settings_file.parent)
        for parent in filter(None, (PROBLEMS_DIR, own_problems))
        for settings_file in sorted(parent.glob("*/problem.toml"))
    }
