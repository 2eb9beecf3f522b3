"""Which problems, cases and help a user has at the moment."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Row,
    Select,
    and_,
    bindparam,
    func,
    or_,
    select,
    true,
)
from sqlalchemy.orm import Session, object_session

from app.db import blobs
from app.db.base import ID, UtcDateTime, now
from app.db.models import Case, Problem, Revision, RevisionCase, Submission
from app.db.models.assignments import Assignment, AssignmentProblem, PersonalCase
from app.domain.cases import Visibility
from app.domain.errors import NotFoundError
from app.domain.people import Actor
from app.domain.permissions import Permission
from app.domain.submissions import SubmissionKind
from app.domain.text import quoted
from app.services.courses import enrolment
from app.services.problems import revisions

# Nearly every request asks these, and building a query costs more than running it.
_USER, _PROBLEM = bindparam("asking_user", type_=ID), bindparam("asked_problem", type_=ID)
_NOW = bindparam("now", callable_=now, type_=UtcDateTime)


def _open_assignment(condition: ColumnElement[bool]) -> Select[int]:
    is_open = enrolment.is_open_to(_USER, _NOW)
    return select(Assignment.id).where(condition, enrolment.has_problem(_PROBLEM), is_open).limit(1)


def _is_revealed_to(user_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """Unseen in all sections, lest one tell another; but what was once given stays given."""
    listed = select(AssignmentProblem.problem_id).join(Assignment)
    withheld = listed.where(Assignment.hide_problems, Assignment.opens_at > _NOW)
    given = listed.where(enrolment.is_assigned_to(user_id), Assignment.opens_at <= _NOW)
    return or_(~Problem.hidden & Problem.id.not_in(withheld), Problem.id.in_(given))


_REVEALED = select(Problem.id).where(Problem.id == _PROBLEM, _is_revealed_to(_USER))
_ALL_PROBLEMS = select(Problem.id, Problem.slug, Problem.titles).order_by(Problem.id)
_ALL_REVEALED = _ALL_PROBLEMS.where(_is_revealed_to(_USER))
_WITHOUT_EXPLANATIONS = _open_assignment(~Assignment.explanations)
_WITH_PERSONAL_MAPS = _open_assignment(Assignment.personal_maps.is_(True))
_IS_RUN_BY_USER = and_(
    RevisionCase.revision_id == bindparam("revision_id"),
    or_(Case.owner_id.is_(None), Case.owner_id == _USER),
)
_CASE_COUNTS = (
    select(RevisionCase.visibility, func.count())
    .join(Case)
    .where(_IS_RUN_BY_USER)
    .group_by(RevisionCase.visibility)
)
_LISTINGS = (
    select(RevisionCase.case_id, RevisionCase.visibility, RevisionCase.path)
    .add_columns(Case.name, Case.input_sha256, Case.expected_sha256)
    .join(Case)
    .where(_IS_RUN_BY_USER)
    .order_by(RevisionCase.position)
)


class Listing(NamedTuple):
    """What judging needs of a `RevisionCase`."""

    case_id: int
    visibility: Visibility
    path: str
    name: str
    input_sha256: str
    expected_sha256: str

    @classmethod
    def of(cls, entry: RevisionCase) -> "Listing":
        case = entry.case
        hashes = (case.input_sha256, case.expected_sha256)
        return cls(entry.case_id, entry.visibility, entry.path, case.name, *hashes)


def visible_problem(session: Session, actor: Actor, slug: str) -> Problem:
    problem = revisions.find_problem(session, slug)
    if not may_see(session, actor, problem.id):
        # Word for word what a missing problem gets.
        raise NotFoundError(f"There is no problem {quoted(slug)}.")
    return problem


def may_see(session: Session, actor: Actor, problem_id: int) -> bool:
    return actor.may(Permission.VIEW_HIDDEN_PROBLEMS) or _finds(
        session, _REVEALED, actor.id, problem_id
    )


def visible_problems(session: Session, actor: Actor) -> Sequence[Row[int, str, dict[str, str]]]:
    """The id, slug and titles of each."""
    query = _ALL_PROBLEMS if actor.may(Permission.VIEW_HIDDEN_PROBLEMS) else _ALL_REVEALED
    return session.connection().execute(query, {_USER.key: actor.id}).all()


def is_visible_to(actor: Actor) -> ColumnElement[bool]:
    """A condition on `Problem`."""
    return true() if actor.may(Permission.VIEW_HIDDEN_PROBLEMS) else _is_revealed_to(actor.id)


def explanations_allowed(session: Session, user_id: int, problem: Problem) -> bool:
    """Of the assignments that are open to the student, the strictest decides."""
    return (
        problem.explanations
        and not _finds(session, _WITHOUT_EXPLANATIONS, user_id, problem.id)
        and _finds(session, _REVEALED, user_id, problem.id)
    )


def has_personal_maps(session: Session, user_id: int, problem_id: int) -> bool:
    return _finds(session, _WITH_PERSONAL_MAPS, user_id, problem_id)


def entries_for(revision: Revision, user_id: int) -> list[RevisionCase]:
    """The cases that this user's programs run on. Personal maps are for answers only."""
    return [entry for entry in revision.entries if entry.case.owner_id in (None, user_id)]


def listings_for(revision: Revision, user_id: int) -> list[Listing]:
    """Of `entries_for`, without the cost of their objects."""
    given = {"revision_id": revision.id, _USER.key: user_id}
    return list(map(Listing._make, _session_of(revision).connection().execute(_LISTINGS, given)))


def case_counts(revision: Revision, user_id: int) -> Counter[Visibility]:
    """Of `entries_for`, without loading them."""
    given = {"revision_id": revision.id, _USER.key: user_id}
    return Counter(dict(_session_of(revision).connection().execute(_CASE_COUNTS, given).all()))


def open_entries(revision: Revision, user_id: int) -> list[RevisionCase]:
    """The cases that this user may answer now. Personal maps replace the shared ones."""
    if has_personal_maps(_session_of(revision), user_id, revision.problem_id):
        return personal_entries(revision, user_id)
    return _shared_open_entries(revision, user_id)


def entries_of(revision: Revision, submission: Submission) -> list[RevisionCase]:
    """The cases that a stored submission is judged on, whatever assignments there are today."""
    if submission.kind is not SubmissionKind.ANSWERS:
        return entries_for(revision, submission.user_id)
    if personal := personal_entries(revision, submission.user_id):
        answers = json.loads(blobs.get(_session_of(revision), submission.files[0].sha256))
        if any(str(entry.case_id) in answers for entry in personal):
            return personal
    return _shared_open_entries(revision, submission.user_id)


def personal_entries(revision: Revision, user_id: int) -> list[RevisionCase]:
    """As if the revision listed them. These objects are never stored."""
    own = select(PersonalCase).filter_by(user_id=user_id, problem_id=revision.problem_id)
    return [
        RevisionCase(
            case=each.case,
            case_id=each.case_id,
            position=each.position,
            visibility=Visibility.OPEN,
            path="",
        )
        for each in _session_of(revision).scalars(own.order_by(PersonalCase.position))
    ]


def _shared_open_entries(revision: Revision, user_id: int) -> list[RevisionCase]:
    return [each for each in entries_for(revision, user_id) if each.visibility is Visibility.OPEN]


def _finds(session: Session, query: Select[int], user_id: int, problem_id: int) -> bool:
    return session.scalar(query, {_USER.key: user_id, _PROBLEM.key: problem_id}) is not None


def _session_of(revision: Revision) -> Session:
    if (session := object_session(revision)) is None:
        raise LookupError("The revision's session has ended.")
    return session
