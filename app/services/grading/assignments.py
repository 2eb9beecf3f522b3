"""Reading assignments. A student gets their own times and scores."""

from collections.abc import Collection, Mapping
from functools import cache

from sqlalchemy import Select, bindparam, or_, select
from sqlalchemy.orm import Session, selectinload

from app.db.base import ID, now
from app.db.models import Problem, User
from app.db.models.assignments import (
    Assignment,
    AssignmentProblem,
    AssignmentSection,
    FormerSection,
)
from app.domain.deadlines import AssignmentState
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor, Permission, Role
from app.domain.submissions import SubmissionKind
from app.domain.text import printable, quoted
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest
from app.services.core.versions import version_of
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.grading import scores
from app.services.grading.assignment_views import AssignmentView
from app.services.problems import availability, catalog

# Most pages of a student ask for these, and building a query costs more than running it.
_USER = bindparam("asking_user", type_=ID)
_WITH_PARTS = (
    select(Assignment)
    .order_by(Assignment.id)
    .options(
        selectinload(Assignment.sections),
        selectinload(Assignment.extensions),
        selectinload(Assignment.problems),
    )
)
_MAY_BE_OWN = or_(
    enrolment.is_assigned_to(_USER),
    Assignment.sections.any(
        AssignmentSection.section.in_(select(FormerSection.section).filter_by(user_id=_USER))
    ),
)
_HAS_PROBLEM = Assignment.problems.any(
    AssignmentProblem.problem.has(Problem.slug == bindparam("problem"))
)
_STUDENT = select(User).filter_by(id=_USER, role=Role.STUDENT)


def list_assignments(
    context: Context, actor: Actor, page: PageRequest, running_with: str | None = None
) -> Page[AssignmentView]:
    """In the order in which they were made.

    With `running_with`, only those that have this problem and are not closed to the caller.
    """
    after = page.last_key or 0
    with context.database.read() as session:
        listed = [
            (each, member)
            for each, member in _own(session, actor, running_with).items()
            if each.id > after and not (running_with and _is_closed(member or each))
        ]
        shown, cursor = page.cut(listed, lambda pair: pair[0].id)
        visible = _visible_problems(session, actor) if shown else set()
        views = [_view(session, actor, each, member, visible) for each, member in shown]
        return Page(items=views, next=cursor, notes=page.notes)


def get_assignment(context: Context, actor: Actor, slug: str) -> AssignmentView:
    with context.database.read() as session:
        assignment = find(session, slug)
        if actor.may(Permission.VIEW_ALL_ASSIGNMENTS):
            return _view(session, actor, assignment, None, _visible_problems(session, actor))
        for member in enrolment.members(session, assignment, actor.id):
            return _view(session, actor, assignment, member, _visible_problems(session, actor))
        raise _missing(slug)


def find(session: Session, slug: str, *, to_change: bool = False) -> Assignment:
    query = select(Assignment).filter_by(slug=printable(slug))
    assignment = session.scalar(query.with_for_update() if to_change else query)
    if assignment is None:
        raise _missing(slug)
    return assignment


def version(assignment: Assignment) -> str:
    return version_of(
        [getattr(assignment, column.key) for column in Assignment.__table__.columns],
        [entry.problem_id for entry in assignment.problems],
        [entry.section for entry in assignment.sections],
    )


def _visible_problems(session: Session, actor: Actor) -> set[int]:
    return {problem.id for problem in availability.visible_problems(session, actor)}


def _view(
    session: Session,
    actor: Actor,
    assignment: Assignment,
    member: Member | None,
    visible: Collection[int],
) -> AssignmentView:
    """`member` is the caller, if a student."""
    window = member.window if member else assignment.window
    state = window.state(now())
    withheld = member and assignment.hide_problems and state is AssignmentState.UPCOMING
    titles = {
        entry.problem.slug: catalog.title_of(entry.problem, actor.language)
        for entry in assignment.problems
        if not withheld and entry.problem_id in visible
    }
    accepted = {
        SubmissionKind.SOURCE: assignment.accepts_source,
        SubmissionKind.ANSWERS: assignment.accepts_answers,
    }
    view = AssignmentView(
        slug=assignment.slug,
        title=assignment.title,
        problems=list(titles),
        problem_titles=titles,
        problem_count=len(assignment.problems),
        sections=[each.section for each in assignment.sections],
        **vars(window),
        extended=bool(member and member.extended),
        state=state,
        late_penalty_percent_per_day=assignment.late_penalty_percent_per_day,
        accepts=[kind for kind, counts in accepted.items() if counts],
        explanations=assignment.explanations,
        hide_problems=assignment.hide_problems,
        personal_maps=assignment.personal_maps,
        reveal_failed_case=assignment.reveal_failed_case,
        max_total=scores.POINTS_PER_PROBLEM * len(assignment.problems),
    )
    if member:
        own = scores.scores_of(session, assignment, [member])[actor.id]
        view.scores = [cell for cell in own if cell.problem in titles]
        view.total = scores.total_of(cell.score for cell in own)
    else:
        view.version = version(assignment)
        view.students = len(enrolment.members(session, assignment))
        view.revealed_to = len({each.user_id for each in assignment.revealed_cases})
    return view


def _own(session: Session, actor: Actor, slug: str | None) -> Mapping[Assignment, Member | None]:
    """All of them for an instructor. With `slug`, only those that have this problem."""
    query = _candidates(
        for_student=not actor.may(Permission.VIEW_ALL_ASSIGNMENTS), with_problem=bool(slug)
    )
    given = {_USER.key: actor.id, "problem": printable(slug or "")}
    candidates = session.scalars(query, given).all()
    if actor.may(Permission.VIEW_ALL_ASSIGNMENTS) or not candidates:
        return dict.fromkeys(candidates)
    caller = session.scalars(_STUDENT, given).all()
    return {
        assignment: member
        for assignment in candidates
        for member in enrolment.members_among(session, assignment, caller)
    }


@cache
def _candidates(*, for_student: bool, with_problem: bool) -> Select[Assignment]:
    query = _WITH_PARTS.where(_MAY_BE_OWN) if for_student else _WITH_PARTS
    return query.where(_HAS_PROBLEM) if with_problem else query


def _is_closed(holder: Member | Assignment) -> bool:
    return holder.window.state(now()) is AssignmentState.CLOSED


def _missing(slug: str) -> NotFoundError:
    return NotFoundError("no-assignment", "There is no assignment {slug}.", slug=quoted(slug))
