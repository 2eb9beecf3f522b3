"""Decides which problems a student may see, and what help they get, at this moment.

A student sees a problem if either holds:

- It is public: it is not `hidden`, and no assignment with `hide_problems` that has it is still to
  open. That goes for any section's assignment, or one section could tell another.
- One of the student's own assignments that has it has opened. Closing does not take it away.

A problem that they may not see is refused exactly like one that does not exist. Which of its
cases they may read is in cases.py, and how much of a result in submissions/disclosure.py.

A hidden case that an assignment has revealed to a student (grading/revealing.py) is shown while:

- That assignment still reveals cases, still has the problem, and is still the student's.
- The case is still a hidden case of the problem.
- Every assignment that has the problem, or another problem with the same case, has closed for
  everybody. That goes for all sections, and for those that have yet to open.
"""

from collections.abc import Sequence

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Row,
    Select,
    and_,
    bindparam,
    select,
    true,
)
from sqlalchemy.orm import Session

from app.db.base import ID, UtcDateTime, now
from app.db.models import Case, Problem
from app.db.models.assignments import Assignment, AssignmentProblem, RevealedCase
from app.domain.cases import Visibility
from app.domain.permissions import Actor, Permission
from app.services.courses import enrolment
from app.services.problems import revisions

# Nearly every request runs these queries. They are built once, as that costs more than a run.
_USER, _PROBLEM = bindparam("asking_user", type_=ID), bindparam("asked_problem", type_=ID)
_NOW = bindparam("now", callable_=now, type_=UtcDateTime)


def _student_sees(user_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """SQL condition on `Problem`: the two rules above."""
    assigned = select(AssignmentProblem.problem_id).join(Assignment)
    withheld = assigned.where(Assignment.hide_problems, Assignment.opens_at > _NOW)
    given = assigned.where(enrolment.is_assigned_to(user_id), Assignment.opens_at <= _NOW)
    is_public = ~Problem.hidden & Problem.id.not_in(withheld)
    return is_public | Problem.id.in_(given)


def _open_assignment_where(condition: ColumnElement[bool]) -> Select[int]:
    """Finds an assignment that has the problem and is open to the student, extensions included."""
    is_open = enrolment.is_open_to(_USER, _NOW)
    return select(Assignment.id).where(condition, enrolment.has_problem(_PROBLEM), is_open).limit(1)


_IF_SEEN = select(Problem.id).where(Problem.id == _PROBLEM, _student_sees(_USER))
_ALL_PROBLEMS = select(Problem.id, Problem.slug, Problem.titles).order_by(Problem.id)
_ALL_SEEN = _ALL_PROBLEMS.where(_student_sees(_USER))
_WITHOUT_EXPLANATIONS = _open_assignment_where(~Assignment.explanations)
_WITH_PERSONAL_MAPS = _open_assignment_where(Assignment.personal_maps.is_(True))
_REVEALS = and_(
    Assignment.reveal_failed_case, enrolment.has_problem(_PROBLEM), enrolment.is_assigned_to(_USER)
)
_TO_REVEAL = select(Assignment).where(
    _REVEALS,
    ~enrolment.has_yet_to_close(_NOW),
    ~Assignment.revealed_cases.any(user_id=_USER, problem_id=_PROBLEM),
)
_REVEALED = (
    select(RevealedCase)
    .filter_by(user_id=_USER, problem_id=_PROBLEM)
    .join(Assignment)
    .where(_REVEALS)
)
_NEEDED_PROBLEMS = (
    select(AssignmentProblem.problem_id).join(Assignment).where(enrolment.has_yet_to_close(_NOW))
)


def visible_problem(session: Session, actor: Actor, slug: str) -> Problem:
    """The problem with this slug, or 404 if the actor may not see it."""
    problem = revisions.find_problem(session, slug)
    if not may_see(session, actor, problem.id):
        raise revisions.no_such_problem(slug)
    return problem


def may_see(session: Session, actor: Actor, problem_id: int) -> bool:
    sees_all = actor.may(Permission.VIEW_HIDDEN_PROBLEMS)
    return sees_all or _has_row(session, _IF_SEEN, actor.id, problem_id)


def visible_problems(session: Session, actor: Actor) -> Sequence[Row[int, str, dict[str, str]]]:
    """The id, slug and titles of each problem that the actor may see."""
    query = _ALL_PROBLEMS if actor.may(Permission.VIEW_HIDDEN_PROBLEMS) else _ALL_SEEN
    return session.connection().execute(query, {_USER.key: actor.id}).all()


def is_visible_to(actor: Actor) -> ColumnElement[bool]:
    """SQL condition on `Problem`: may the actor see it?"""
    return true() if actor.may(Permission.VIEW_HIDDEN_PROBLEMS) else _student_sees(actor.id)


def explanations_allowed(session: Session, user_id: int, problem: Problem) -> bool:
    """Whether a student gets hints and counterexamples. One open assignment can turn them off."""
    return (
        problem.explanations
        and not _has_row(session, _WITHOUT_EXPLANATIONS, user_id, problem.id)
        and _has_row(session, _IF_SEEN, user_id, problem.id)
    )


def has_personal_maps(session: Session, user_id: int, problem_id: int) -> bool:
    """Whether an assignment that is open to the student gives them maps of their own."""
    return _has_row(session, _WITH_PERSONAL_MAPS, user_id, problem_id)


def assignments_to_reveal(session: Session, user_id: int, problem_id: int) -> Sequence[Assignment]:
    """The student's closed assignments that have yet to reveal a case of the problem to them."""
    return session.scalars(_TO_REVEAL, {_USER.key: user_id, _PROBLEM.key: problem_id}).all()


def revealed_cases(session: Session, user_id: int, problem_id: int) -> list[RevealedCase]:
    """Those that the student may read now, with their answers."""
    chosen = session.scalars(_REVEALED, {_USER.key: user_id, _PROBLEM.key: problem_id}).all()
    today = revisions.current_visibilities(session, problem_id) if chosen else {}
    return [
        each
        for each in chosen
        if today.get(each.case_id) is Visibility.HIDDEN and not is_still_needed(session, each.case)
    ]


def is_still_needed(session: Session, case: Case) -> bool:
    """Whether an assignment that has yet to close has the case, or a copy in another problem."""
    copies = select(Case.id).filter_by(
        input_sha256=case.input_sha256, expected_sha256=case.expected_sha256, retired_at=None
    )
    return session.scalar(copies.where(Case.problem_id.in_(_NEEDED_PROBLEMS)).limit(1)) is not None


def _has_row(session: Session, query: Select[int], user_id: int, problem_id: int) -> bool:
    return session.scalar(query, {_USER.key: user_id, _PROBLEM.key: problem_id}) is not None
