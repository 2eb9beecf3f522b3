"""What a problem can do. Ask `capabilities`, and never its slug, folder or package."""

from dataclasses import dataclass
from typing import Literal, Protocol

from app.db.models import ProblemKind
from app.domain.errors import InvalidInputError
from app.domain.wording import say
from app.problems.folder import GridProblem
from app.services.core.context import Context
from app.services.problems import revisions


class AnyProblem(Protocol):
    """A problem's row or its view."""

    @property
    def slug(self) -> str: ...
    @property
    def kind(self) -> str: ...


@dataclass(frozen=True)
class Capabilities:
    """A capability that needs code holds what provides it, or None if the problem lacks it."""

    # What an upload of cases holds: maps to solve, or inputs with their answers.
    case_upload: Literal["maps", "pairs"]
    # Whether it can be reworded, replaced and deleted here. Otherwise its folder decides.
    editable: bool
    # Solves any input, and has example programs.
    reference: GridProblem | None = None
    # Generates fresh inputs: for counterexamples, stress runs and personal maps.
    input_space: GridProblem | None = None
    # Has an input model instead, which is learned from its tests: see input_models.py.
    learns_inputs: bool = False
    # Draws an input.
    drawing: GridProblem | None = None
    # Grades a route that is typed as an answer.
    routes: GridProblem | None = None


def capabilities(context: Context, problem: AnyProblem) -> Capabilities:
    if problem.kind == ProblemKind.PACKAGE:
        return Capabilities("pairs", editable=True, learns_inputs=True)
    # A grid problem whose folder has been taken away is still judged on its stored cases.
    folder = context.grid_problems.get(problem.slug)
    routes = folder if folder and folder.route_rules else None
    return Capabilities(
        "maps", editable=False, reference=folder, input_space=folder, drawing=folder, routes=routes
    )


def capabilities_by_slug(context: Context, slug: str) -> Capabilities:
    """Checks no permission, and opens a transaction of its own."""
    with context.database.read() as session:
        return capabilities(context, revisions.find_problem(session, slug))


def map_solver(context: Context, slug: str) -> GridProblem:
    """The problem's reference, for work on maps. Refuses a problem that has none."""
    if reference := capabilities_by_slug(context, slug).reference:
        return reference
    cause = say("{slug} has no folder here with a reference solver for maps.")
    raise InvalidInputError("not-a-grid", cause, slug=slug)
