"""What the pages of one problem share."""

from urllib.parse import quote

from fastapi import Response

from app.domain.errors import GridjudgeError
from app.services.core.paging import every
from app.services.grading import assignments
from app.services.grading.assignment_views import AssignmentView
from app.services.problems import catalog, kinds
from app.web.teaching.problems import confirming
from app.web.visit import Visit


def address(slug: str, rest: str = "") -> str:
    return f"/teach/problems/{quote(slug, safe='', errors='replace')}{rest}"


def problem_page(
    visit: Visit, slug: str, name: str, error: GridjudgeError | None = None, /, **values: object
) -> Response:
    """Shows a template that extends problems/frame.html."""
    problem = catalog.get_problem(visit.context, visit.actor, slug)
    return visit.form_page(
        f"teaching/problems/{name}.html",
        error,
        problem=problem,
        here=address(slug),
        unconfirmed=confirming.question(visit, error),
        can=kinds.capabilities(visit.context, problem),
        **values,
    )


def assignments_with(visit: Visit, slug: str) -> list[AssignmentView]:
    listed = every(assignments.list_assignments, visit.context, visit.actor)
    return [each for each in listed if slug in each.problems]
