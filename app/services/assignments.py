"""Reading assignments. A student gets their own times and scores."""

from collections.abc import Collection, Mapping

from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session, selectinload

from app.db.base import now
from app.db.models import Problem, User
from app.db.models.assignments import (
    Assignment,
    AssignmentProblem,
    AssignmentSection,
    FormerSection,
)
from app.domain.deadlines import AssignmentState
from app.domain.errors import NotFoundError
from app.domain.people import Actor, Role
from app.domain.submissions import SubmissionKind
from app.domain.text import printable, quoted
from app.services import availability, enrolment, scores
from app.services.assignment_views import AssignmentView
from app.services.context import Context
from app.services.enrolment import Member
from app.services.paging import Page, PageRequest, page_of_query

__all__ = ["AssignmentView", "assignment_view", "find", "get_assignment", "list_assignments"]


_WITH_PARTS = select(Assignment).options(
    selectinload(Assignment.sections),
    selectinload(Assignment.extensions),
    selectinload(Assignment.problems),
)


def list_assignments(
    context: Context, actor: Actor, page: PageRequest, running_with: str | None = None
) -> Page[AssignmentView]:
    """In the order in which they were made.

    With `running_with`, only those that have this problem and are not closed to the caller.
    """
    with context.database.read() as session:
        query = _WITH_PARTS
        if running_with:
            has_it = AssignmentProblem.problem.has(Problem.slug == printable(running_with))
            query = query.where(Assignment.problems.any(has_it))
        own: Mapping[Assignment, Member | None] = (
            dict.fromkeys(session.scalars(query))
            if actor.is_instructor
            else _memberships(session, actor, query)
        )
        listed = [
            each.id
            for each, member in own.items()
            if not running_with
            or (member or each).window.state(now()) is not AssignmentState.CLOSED
        ]
        visible = _visible_problems(session, actor)
        return page_of_query(
            session,
            select(Assignment).where(Assignment.id.in_(listed)),
            Assignment.id,
            page,
            lambda each: _view(session, actor, each, own[each], visible),
        )


def get_assignment(context: Context, actor: Actor, slug: str) -> AssignmentView:
    with context.database.read() as session:
        assignment = find(session, slug)
        if actor.is_instructor:
            return assignment_view(session, actor, assignment)
        for member in enrolment.members(session, assignment, actor.id):
            return assignment_view(session, actor, assignment, member)
        raise _missing(slug)


def find(session: Session, slug: str, *, to_change: bool = False) -> Assignment:
    query = select(Assignment).filter_by(slug=printable(slug))
    assignment = session.scalar(query.with_for_update() if to_change else query)
    if assignment is None:
        raise _missing(slug)
    return assignment


def assignment_view(
    session: Session, actor: Actor, assignment: Assignment, member: Member | None = None
) -> AssignmentView:
    """`member` is the caller, if a student."""
    return _view(session, actor, assignment, member, _visible_problems(session, actor))


def _visible_problems(session: Session, actor: Actor) -> set[int]:
    return set(session.scalars(select(Problem.id).where(availability.is_visible_to(actor))))


def _view(
    session: Session,
    actor: Actor,
    assignment: Assignment,
    member: Member | None,
    visible: Collection[int],
) -> AssignmentView:
    window = member.window if member else assignment.window
    state = window.state(now())
    withheld = member and assignment.hide_problems and state is AssignmentState.UPCOMING
    titles = {
        entry.problem.slug: _title(entry.problem, actor.language)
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
        max_total=scores.POINTS_PER_PROBLEM * len(assignment.problems),
    )
    if member:
        own = scores.scores_of(session, assignment, [member])[actor.id]
        view.scores = [cell for cell in own if cell.problem in titles]
        view.total = scores.total_of(cell.score for cell in own)
    else:
        view.students = len(enrolment.members(session, assignment))
    return view


def _memberships(
    session: Session, actor: Actor, among: Select[Assignment]
) -> dict[Assignment, Member]:
    caller = session.scalars(select(User).filter_by(id=actor.id, role=Role.STUDENT)).all()
    former = select(FormerSection.section).filter_by(user_id=actor.id)
    candidates = among.where(
        or_(
            enrolment.is_assigned_to(actor.id),
            Assignment.sections.any(AssignmentSection.section.in_(former)),
        )
    )
    return {
        assignment: member
        for assignment in session.scalars(candidates).all()
        for member in enrolment.members_among(session, assignment, caller)
    }


def _title(problem: Problem, language: str) -> str:
    titles = problem.titles
    return titles.get(language) or titles.get("en") or next(iter(titles.values()), problem.slug)


def _missing(slug: str) -> NotFoundError:
    return NotFoundError(f"There is no assignment {quoted(slug)}.")
