"""Making, changing and deleting assignments."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.models.assignments import Assignment, AssignmentProblem, AssignmentSection
from app.domain.errors import ConflictError, InvalidInputError, NotFoundError
from app.domain.people import tidy
from app.domain.permissions import Actor, Permission
from app.domain.submissions import SubmissionKind
from app.domain.text import printable, quoted
from app.domain.wording import say
from app.services.core.context import Context
from app.services.core.versions import require_unchanged
from app.services.grading import assignments
from app.services.grading.assignment_views import AssignmentChange, AssignmentView, NewAssignment
from app.services.problems import personal_maps, revisions

SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
NOT_COLUMNS = {"title", "problems", "sections", "accepts", "version"}


def create_assignment(context: Context, actor: Actor, new: NewAssignment) -> AssignmentView:
    actor.require(Permission.MANAGE_ASSIGNMENTS)
    if not SLUG.fullmatch(new.slug):
        cause = say(
            "{slug} cannot be a slug: use 1 to 64 of a-z, A-Z, 0-9 and . _ -, starting with a "
            "letter or digit."
        )
        raise InvalidInputError("slug-invalid", cause, slug=quoted(new.slug))
    with context.database.write() as session:
        assignment = Assignment(closes_at=new.due_at)
        _apply(context, session, assignment, new)
        session.add(assignment)
        try:
            session.flush()
        except IntegrityError as error:
            cause = say("There is an assignment {slug} already.")
            raise ConflictError("slug-taken", cause, slug=new.slug) from error
        personal_maps.schedule(context, session, assignment)
    return assignments.get_assignment(context, actor, new.slug)


def change_assignment(
    context: Context, actor: Actor, slug: str, change: AssignmentChange
) -> AssignmentView:
    """Scores follow at once, also for submissions that were made before."""
    actor.require(Permission.MANAGE_ASSIGNMENTS)
    with context.database.write() as session:
        assignment = assignments.find(session, slug, to_change=True)
        require_unchanged(change.version, assignments.version(assignment))
        # One that takes no late work goes on closing when it is due.
        if change.due_at and assignment.closes_at == assignment.due_at:
            assignment.closes_at = change.due_at
        _apply(context, session, assignment, change)
        personal_maps.schedule(context, session, assignment)
    return assignments.get_assignment(context, actor, slug)


def delete_assignment(context: Context, actor: Actor, slug: str) -> None:
    """With its extensions. Submissions stay."""
    actor.require(Permission.MANAGE_ASSIGNMENTS)
    with context.database.write() as session:
        session.delete(assignments.find(session, slug, to_change=True))


def one_line(text: str) -> str:
    return printable(tidy(text))


def _apply(
    context: Context,
    session: Session,
    assignment: Assignment,
    given: NewAssignment | AssignmentChange,
) -> None:
    for name, value in given.model_dump(exclude=NOT_COLUMNS, exclude_none=True).items():
        setattr(assignment, name, value)
    if given.title is not None:
        assignment.title = one_line(given.title)
    if given.problems is not None:
        assignment.problems = _problems(session, given.problems)
    if given.sections is not None:
        names = set(map(one_line, given.sections))
        assignment.sections = [AssignmentSection(section=name) for name in names]
    if given.accepts is not None:
        assignment.accepts_source = SubmissionKind.SOURCE in given.accepts
        assignment.accepts_answers = SubmissionKind.ANSWERS in given.accepts
    _check(context, assignment)


def _problems(session: Session, slugs: Sequence[str]) -> list[AssignmentProblem]:
    [(commonest, times)] = Counter(slugs).most_common(1)
    if times > 1:
        cause = say("`problems` names {slug} more than once.")
        raise InvalidInputError("problem-repeated", cause, slug=quoted(commonest))
    try:
        problems = [revisions.find_problem(session, slug) for slug in slugs]
    except NotFoundError as error:
        raise InvalidInputError(error.code, error.message) from error
    return [
        AssignmentProblem(problem_id=problem.id, problem=problem, position=position)
        for position, problem in enumerate(problems)
    ]


def _check(context: Context, assignment: Assignment) -> None:
    if not assignment.title:
        raise InvalidInputError("title-empty", "An assignment's title cannot be empty.")
    if any(not each.section for each in assignment.sections):
        cause = say("A section's name cannot be empty. For every student, list none.")
        raise InvalidInputError("section-empty", cause)
    times = list(vars(assignment.window).items())
    for (first, earlier), (second, later) in pairwise(times):
        if later < earlier:
            raise InvalidInputError(
                "time-order",
                "`{second}` ({later}) is before `{first}` ({earlier}).",
                second=second,
                later=later.isoformat(),
                first=first,
                earlier=earlier.isoformat(),
            )
    if assignment.personal_maps:
        for entry in assignment.problems:
            personal_maps.generator_of(context, entry.problem)
