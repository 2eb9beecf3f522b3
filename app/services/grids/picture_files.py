"""Draws a map that the caller may see. A route is drawn only for who may know the answer."""

from dataclasses import dataclass
from enum import StrEnum

from app.db import blobs
from app.db.models import Problem
from app.domain.errors import ForbiddenError, InvalidInputError, NotFoundError
from app.domain.grid import GridMap
from app.domain.permissions import Actor, Permission
from app.domain.wording import plural, say
from app.files.uploads import Upload
from app.pictures import draw_svg, draw_text
from app.problems.child import in_child
from app.problems.folder import GridProblem
from app.problems.solving import read_maps
from app.services.core.context import Context
from app.services.problems import availability, cases, kinds
from app.services.submissions import explanations
from app.services.submissions.history import visible_submission


class PictureFormat(StrEnum):
    SVG = "svg"
    TEXT = "text"
    # Text with a terminal's colour codes.
    ANSI = "ansi"


@dataclass(frozen=True)
class PictureRequest:
    format: PictureFormat = PictureFormat.SVG
    # From 1. None is the first map, or a counterexample's failing one.
    map: int | None = None
    # None draws it where that is allowed.
    route: bool | None = None
    # Of an SVG. A page that shrinks the picture sets the legend beside it instead.
    legend: bool = True


def draw_case(context: Context, actor: Actor, case_id: int, request: PictureRequest) -> str:
    with context.database.read() as session:
        case, may_see_answer = cases.visible_case(session, actor, case_id)
        problem = _drawable(context, case.problem)
        text = blobs.get(session, case.input_sha256).decode()
    return _draw(problem, problem.map_format.read(text), request, actor, may_see_answer)


def draw_counterexample(
    context: Context, actor: Actor, submission_id: int, request: PictureRequest
) -> str:
    explanation = explanations.get_explanation(context, actor, submission_id)
    if (example := explanation.counterexample) is None:
        why = say("Submission {id} has no counterexample.")
        if explanation.state == "searching":
            why = say("Submission {id} has no counterexample yet.")
        raise NotFoundError("no-counterexample", why, id=submission_id)
    with context.database.read() as session:
        problem = _drawable(context, visible_submission(session, actor, submission_id).problem)
    wanted = PictureRequest(request.format, request.map or example.map, request.route)
    return _draw(problem, problem.map_format.read(example.input), wanted, actor, True)


def draw_own_map(
    context: Context, actor: Actor, slug: str, sent: Upload, request: PictureRequest
) -> str:
    """Students get no route here, or they could have an open case solved for them."""
    with context.database.read() as session:
        problem = _drawable(context, availability.visible_problem(session, actor, slug))
    maps = in_child(read_maps, sent.data, "map", slug, context.grid_problems, sent.decoding)
    return _draw(problem, maps, request, actor, actor.may(Permission.VIEW_TEST_DATA, slug))


def _drawable(context: Context, problem: Problem) -> GridProblem:
    if drawing := kinds.capabilities(context, problem).drawing:
        return drawing
    cause = say("{slug} is not a grid problem, so it has no maps to draw.")
    raise InvalidInputError("not-a-grid", cause, slug=problem.slug)


def _draw(
    problem: GridProblem,
    maps: list[GridMap],
    request: PictureRequest,
    actor: Actor,
    may_see_answer: bool,
) -> str:
    number = request.map or 1
    if number > len(maps):
        raise NotFoundError(
            "no-map",
            "There is no map {number}: the input has {count}.",
            number=number,
            count=plural("{count:,} map", "{count:,} maps", len(maps)),
        )
    if request.route and not may_see_answer:
        raise ForbiddenError("answer-secret", "The route would give this map's answer away.")
    grid = maps[number - 1]
    route = problem.best_route(grid) if may_see_answer and request.route is not False else None
    if request.format is PictureFormat.SVG:
        return draw_svg(
            problem.map_format, grid, route, language=actor.language, with_legend=request.legend
        )
    colour = request.format is PictureFormat.ANSI
    return draw_text(problem.map_format, grid, route, language=actor.language, colour=colour)
