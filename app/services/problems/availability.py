"""Decides which problems a student may see, and what help they get, at this moment.

A student sees a problem if either holds:

- It is public: it is not `hidden`, and no assignment keeps it unseen. With `hide_problems`, one
  does so until it opens, until every second sitting is over, and as an exam until it has closed
  for all. With `hide_until_release`, it does from its opening to the release. That goes for any
  course's and section's assignment, or one could tell another.
- One of the student's own assignments that has it has begun for them. Closing does not take it
  away, except with `hide_until_release`.

Their exams can narrow that (courses/exams.py). Staff also see what accounts/rights.py gives them.

A problem that they may not see is refused exactly like one that does not exist. Which of its
cases they may read is in cases.py, and how much of a result in submissions/disclosure.py.

A hidden case that an assignment has revealed to a student (grading/revealing.py) is shown while:

- That assignment still reveals cases, still has the problem, and is still the student's.
- Its course is approved, or owns the problem.
- The case is still a hidden case of the problem.
- Every assignment that has the problem, or another problem with the same case, has closed for
  everybody. That goes for all courses and sections, and for those that have yet to open.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import (
    ColumnElement,
    Row,
    Select,
    bindparam,
    select,
    true,
)
from sqlalchemy.orm import Session

from app.db.base import ID, UtcDateTime, now
from app.db.models import Case, Problem
from app.db.models.assignments import Assignment, AssignmentProblem, Extension, RevealedCase
from app.db.models.courses import Course
from app.domain.cases import Visibility
from app.domain.permissions import Actor, Permission
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.problems import revisions

# Nearly every request runs these queries. They are built once, as that costs more than a run.
_PROBLEM = bindparam("problem_id", type_=ID)
_NOW = bindparam("now", callable_=now, type_=UtcDateTime)

_ASSIGNED = select(AssignmentProblem.problem_id).join(Assignment)
_IS_UNDER_WAY = (
    (Assignment.opens_at > _NOW)
    | Assignment.extensions.any(Extension.opens_at.is_not(None) & enrolment.extends_to(_NOW))
    | (Assignment.is_exam & enrolment.has_yet_to_close(_NOW))
)
_WITHHELD = _ASSIGNED.where(
    (Assignment.hide_problems & _IS_UNDER_WAY)
    | (Assignment.hide_until_release & (Assignment.opens_at <= _NOW) & Assignment.awaits_release)
)
_IS_PUBLIC = ~Problem.hidden & Problem.id.not_in(_WITHHELD)
_IF_PUBLIC = select(Problem.id).where(Problem.id == _PROBLEM, _IS_PUBLIC)
_NOT_PUBLIC = select(Problem.id).where(~_IS_PUBLIC).correlate(None)
_OPENED, _HAS_PROBLEM = Assignment.opens_at <= _NOW, enrolment.has_problem(_PROBLEM)
_RUNNING = (_OPENED, _HAS_PROBLEM, enrolment.has_yet_to_close(_NOW))
_GIVING = enrolment.candidates(_OPENED, _HAS_PROBLEM)
_GIVING_UNSEEN = enrolment.candidates(
    _OPENED, Assignment.problems.any(AssignmentProblem.problem_id.in_(_NOT_PUBLIC))
)
_WITHOUT_EXPLANATIONS = enrolment.candidates(*_RUNNING, ~Assignment.explanations)
_ANY_WITHOUT_EXPLANATIONS = enrolment.candidates(
    _OPENED, enrolment.has_yet_to_close(_NOW), ~Assignment.explanations
)
_WITH_PERSONAL_MAPS = enrolment.candidates(*_RUNNING, Assignment.personal_maps.is_(True))
_OWNER = select(Problem.course_id).where(Problem.id == _PROBLEM).scalar_subquery()
_REVEALING = enrolment.candidates(
    Assignment.reveal_failed_case.is_(True),
    _HAS_PROBLEM,
    Assignment.course.has(Course.approved) | (Assignment.course_id == _OWNER),
)
_TO_REVEAL = _REVEALING.where(
    ~enrolment.has_yet_to_close(_NOW),
    ~Assignment.revealed_cases.any(user_id=enrolment.USER, problem_id=_PROBLEM),
)
_REVEALED = select(RevealedCase).filter_by(user_id=enrolment.USER, problem_id=_PROBLEM)
_NEEDED_PROBLEMS = _ASSIGNED.where(enrolment.has_yet_to_close(_NOW))


def visible_problem(session: Session, actor: Actor, slug: str) -> Problem:
    """The problem with this slug, or 404 if the actor may not see it."""
    problem = revisions.find_problem(session, slug)
    if not may_see(session, actor, problem.id):
        refusal = actor.restrictions.barred_problems.get(problem.id)
        # Only one who would see it from the right place may learn that it exists.
        elsewhere = replace(actor, restrictions=replace(actor.restrictions, barred_problems={}))
        raise (
            refusal
            if refusal and may_see(session, elsewhere, problem.id)
            else revisions.no_such_problem(slug)
        )
    return problem


def may_see(session: Session, actor: Actor, problem_id: int) -> bool:
    limits = actor.restrictions
    if problem_id in limits.barred_problems:
        return False
    if limits.is_locked_down or problem_id in limits.exam_problems:
        return problem_id in limits.exam_problems
    is_granted = actor.may(Permission.VIEW_HIDDEN_PROBLEMS, problem_id)
    return is_granted or _student_sees(session, actor.id, problem_id)


def visible_problems(session: Session, actor: Actor) -> Sequence[Row[int, str, dict[str, str]]]:
    """The id, slug and titles of each problem that the actor may see."""
    query = select(Problem.id, Problem.slug, Problem.titles).where(is_visible_to(session, actor))
    return session.connection().execute(query.order_by(Problem.id)).all()


def visible_among(session: Session, actor: Actor, ids: Collection[int]) -> set[int]:
    query = select(Problem.id).where(Problem.id.in_(ids), is_visible_to(session, actor))
    return set(session.scalars(query))


def is_visible_to(session: Session, actor: Actor) -> ColumnElement[bool]:
    """SQL condition on `Problem`: may the actor see it?"""
    if actor.may(Permission.VIEW_HIDDEN_PROBLEMS):
        return true()
    limits = actor.restrictions
    if limits.is_locked_down:
        is_seen: ColumnElement[bool] = Problem.id.in_(limits.exam_problems)
    else:
        is_seen = _IS_PUBLIC | Problem.id.in_(_given(session, actor))
    return is_seen & Problem.id.not_in(limits.barred_problems) if limits.barred else is_seen


def explanations_allowed(session: Session, user_id: int, problem: Problem) -> bool:
    """Whether a student gets hints and counterexamples. One open assignment can turn them off."""
    return (
        problem.explanations
        and not _is_open_to(session, _WITHOUT_EXPLANATIONS, user_id, problem.id)
        and _student_sees(session, user_id, problem.id)
    )


def problems_without_explanations(session: Session, user_id: int) -> set[int]:
    """The ids of those for which an assignment that is open to the student turns them off."""
    held, moment = _held(session, _ANY_WITHOUT_EXPLANATIONS, user_id), now()
    running = (each for each, member in held.items() if member.window.holds(moment))
    return {entry.problem_id for assignment in running for entry in assignment.problems}


def has_personal_maps(session: Session, user_id: int, problem_id: int) -> bool:
    """Whether an assignment that is open to the student gives them maps of their own."""
    return _is_open_to(session, _WITH_PERSONAL_MAPS, user_id, problem_id)


def assignments_to_reveal(session: Session, user_id: int, problem_id: int) -> Sequence[Assignment]:
    """The student's closed assignments that have yet to reveal a case of the problem to them."""
    return list(_held(session, _TO_REVEAL, user_id, problem_id))


def revealed_cases(session: Session, user_id: int, problem_id: int) -> list[RevealedCase]:
    """Those that the student may read now, with their answers."""
    given = {enrolment.USER.key: user_id, _PROBLEM.key: problem_id}
    if chosen := session.scalars(_REVEALED, given).all():
        revealing = {each.id for each in _held(session, _REVEALING, user_id, problem_id)}
        chosen = [each for each in chosen if each.assignment_id in revealing]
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


def _student_sees(session: Session, user_id: int, problem_id: int) -> bool:
    is_public = session.scalar(_IF_PUBLIC, {_PROBLEM.key: problem_id}) is not None
    return is_public or bool(_giving(_held(session, _GIVING, user_id, problem_id)))


def gives_problems(assignment: Assignment, member: Member) -> bool:
    """Whether the student has the assignment's problems and text through it now."""
    moment = now()
    is_over = assignment.hide_until_release and moment > member.window.closes_at
    return member.has_begun(moment) and not (is_over and assignment.awaits_release)


def _giving(held: dict[Assignment, Member]) -> list[Assignment]:
    return [each for each, member in held.items() if gives_problems(each, member)]


def _given(session: Session, actor: Actor) -> list[int]:
    """The ids of problems that the actor sees even if they are not public."""
    own = _giving(_held(session, _GIVING_UNSEEN, actor.id))
    assigned = [entry.problem_id for assignment in own for entry in assignment.problems]
    return assigned + actor.problems_where(Permission.VIEW_HIDDEN_PROBLEMS)


def _held(
    session: Session, query: Select[Assignment], user_id: int, problem_id: int | None = None
) -> dict[Assignment, Member]:
    """Those that the student has, and has not left by changing sections."""
    own = enrolment.own_assignments(session, user_id, query, problem_id=problem_id)
    return {assignment: member for assignment, member in own.items() if not member.moved}


def _is_open_to(session: Session, query: Select[Assignment], user_id: int, problem_id: int) -> bool:
    held, moment = _held(session, query, user_id, problem_id), now()
    return any(member.window.holds(moment) for member in held.values())
