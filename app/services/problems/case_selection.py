"""Chooses the cases that a user's program runs on, and those that they may answer by hand.

Programs run on the revision's cases. Typed answers are graded on its open cases or, while an
assignment asks for that, on the student's personal maps, which belong to no revision.
"""

import json
from collections import Counter
from typing import NamedTuple

from sqlalchemy import (
    and_,
    bindparam,
    func,
    or_,
    select,
)
from sqlalchemy.orm import Session, object_session

from app.db import blobs
from app.db.models import Case, Revision, RevisionCase, Submission
from app.db.models.assignments import PersonalCase
from app.domain.cases import Visibility
from app.domain.submissions import SubmissionKind
from app.services.problems.availability import has_personal_maps

# Built once, because building a query costs more than running it.
_IS_RUN_BY_USER = and_(
    RevisionCase.revision_id == bindparam("revision_id"),
    or_(Case.owner_id.is_(None), Case.owner_id == bindparam("user_id")),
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


def program_cases(revision: Revision, user_id: int) -> list[RevisionCase]:
    """The cases that this user's programs run on, in order."""
    return [entry for entry in revision.entries if entry.case.owner_id in (None, user_id)]


def program_listings(revision: Revision, user_id: int) -> list[Listing]:
    """The same cases as `program_cases`, without the cost of loading ORM objects."""
    given = {"revision_id": revision.id, "user_id": user_id}
    return list(map(Listing._make, _session_of(revision).connection().execute(_LISTINGS, given)))


def case_counts(revision: Revision, user_id: int) -> Counter[Visibility]:
    """How many of `program_cases` are samples, open and hidden."""
    given = {"revision_id": revision.id, "user_id": user_id}
    return Counter(dict(_session_of(revision).connection().execute(_CASE_COUNTS, given).all()))


def answerable_cases(revision: Revision, user_id: int) -> list[RevisionCase]:
    """The cases that this user may answer now. Personal maps replace the shared open cases."""
    if has_personal_maps(_session_of(revision), user_id, revision.problem_id):
        return personal_cases(revision, user_id)
    return _shared_open_cases(revision, user_id)


def submission_cases(revision: Revision, submission: Submission) -> list[RevisionCase]:
    """The cases that a stored submission is judged on.

    Answers go by the cases that they name, so a rejudge does not depend on today's assignments.
    """
    if submission.kind is not SubmissionKind.ANSWERS:
        return program_cases(revision, submission.user_id)
    if personal := personal_cases(revision, submission.user_id):
        answers = json.loads(blobs.get(_session_of(revision), submission.files[0].sha256))
        if any(str(entry.case_id) in answers for entry in personal):
            return personal
    return _shared_open_cases(revision, submission.user_id)


def personal_cases(revision: Revision, user_id: int) -> list[RevisionCase]:
    """The user's personal maps, as if the revision listed them. These objects are never stored."""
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


def _shared_open_cases(revision: Revision, user_id: int) -> list[RevisionCase]:
    return [each for each in program_cases(revision, user_id) if each.visibility is Visibility.OPEN]


def _session_of(revision: Revision) -> Session:
    if (session := object_session(revision)) is None:
        raise LookupError("The revision's session has ended.")
    return session
