"""Which of a problem's sources the similarity report compares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, selectinload

from app.db.models import Problem, Submission, User
from app.db.models.courses import Course
from app.domain.deadlines import Window
from app.domain.errors import InvalidInputError
from app.domain.permissions import Actor, Permission, Role
from app.domain.submissions import SubmissionKind
from app.domain.wording import say
from app.languages.catalog import language_of_file
from app.languages.sources import as_utf8
from app.packages.programs import hashes
from app.services.accounts.memberships import find_course
from app.services.core.context import Context
from app.services.core.stored_bytes import read_blob
from app.services.courses import enrolment
from app.services.grading import assignments
from app.services.problems import kinds, problem_files
from app.services.reports.similarity_views import Side
from app.similarity.sources import Source

SOURCES_PER_STUDENT = 5
READ_AT_ONCE = 500
EXAMPLE = "example:"


@dataclass(frozen=True)
class Entry:
    """A source whose bytes have not been read yet."""

    key: str
    author: int | None
    language: str
    # Each name, with a blob's hash or a path, and an encoding other than UTF-8.
    files: tuple[tuple[str, str | Path, str | None], ...]

    def read(self, context: Context) -> Source:
        files = tuple(
            (
                name,
                as_utf8(at.read_bytes() if isinstance(at, Path) else read_blob(context, at), codec),
            )
            for name, at, codec in self.files
        )
        return Source(self.key, self.author, self.language, files)


@dataclass(frozen=True)
class Circle:
    """Whose sources are compared."""

    # None for every student of the installation.
    students: frozenset[int] | None = None
    # Students of earlier terms, who are compared with those but not with each other.
    earlier: frozenset[int] = frozenset()

    @classmethod
    def of_course(cls, session: Session, actor: Actor, *, with_earlier_terms: bool) -> "Circle":
        """Earlier terms: the actor's archived courses, and its originals if archived or theirs."""
        course = find_course(session, actor.course)
        students = frozenset(each.id for each in enrolment.students_of(session, course.id))
        terms = (
            {each.id: each for each in session.scalars(select(Course))}
            if with_earlier_terms
            else {}
        )
        chosen = {
            each.id
            for each in terms.values()
            if each.archived_at and replace(actor, course=each.slug).may(Permission.COMPARE_SOURCES)
        }
        while course.copied_from_id in terms:
            course = terms[course.copied_from_id]
            if course.archived_at or replace(actor, course=course.slug).may(
                Permission.COMPARE_SOURCES
            ):
                chosen.add(course.id)
        earlier = frozenset(
            each.id for term in chosen for each in enrolment.students_of(session, term)
        )
        return cls(students, earlier - students)

    def holds(self, user_id: int) -> bool:
        return self.students is None or user_id in self.students or user_id in self.earlier


def of_submission(submission: Submission) -> tuple[Entry, Side]:
    key, language = str(submission.id), submission.language or ""
    files = tuple((file.name, file.sha256, file.encoding) for file in submission.files)
    return Entry(key, submission.user_id, language, files), Side(
        key=key,
        language=language,
        submission_id=submission.id,
        user=submission.user.username,
        name=submission.user.name,
        score=submission.score,
        created_at=submission.created_at,
    )


def examples(context: Context, slug: str) -> Iterator[tuple[Entry, Side]]:
    """Call it outside any transaction."""
    if not (reference := kinds.capabilities_by_slug(context, slug).reference):
        for example in problem_files.example_programs(context, slug):
            if known := example.program.language:
                yield _example(example.name, known, tuple(hashes(example.program.files).items()))
        return
    for program in reference.examples():
        path = program.path
        if language := language_of_file(path.name):
            yield _example(f"{path.parent.name}/{path.name}", language.id, ((path.name, path),))


def submissions(
    session: Session,
    actor: Actor,
    problem: Problem,
    circle: Circle,
    assignment: str | None,
    since: datetime | None,
) -> list[Submission]:
    """Oldest first. `assignment` and `since` do not narrow those of earlier terms."""
    query = (
        select(Submission)
        .join(Submission.user)
        .where(Submission.problem_id == problem.id, Submission.kind == SubmissionKind.SOURCE)
        .where(User.role == Role.STUDENT)
        .options(contains_eager(Submission.user), selectinload(Submission.files))
        .order_by(Submission.user_id, Submission.id)
        # Only the chosen ones stay in memory.
        .execution_options(yield_per=READ_AT_ONCE)
    )
    windows = _windows(session, actor, assignment, problem) if assignment else None
    if circle.students is not None:
        query = query.where(Submission.user_id.in_(circle.students | circle.earlier))

    def is_wanted(each: Submission) -> bool:
        is_recent = since is None or each.created_at >= since
        return each.user_id in circle.earlier or (
            is_recent and (windows is None or _is_in(windows.get(each.user_id), each))
        )

    counting = filter(is_wanted, session.scalars(query))
    histories = groupby(counting, lambda submission: submission.user_id)
    chosen = (submission for _, history in histories for submission in _telling(list(history)))
    return sorted(chosen, key=lambda submission: submission.id)


def _example(
    path: str, language: str, files: tuple[tuple[str, str | Path], ...]
) -> tuple[Entry, Side]:
    key = EXAMPLE + path
    return Entry(key, None, language, tuple((*file, None) for file in files)), Side(
        key=key, language=language, example=path
    )


def _windows(session: Session, actor: Actor, slug: str, problem: Problem) -> dict[int, Window]:
    """By user id."""
    assignment = assignments.find(session, actor, slug)
    if problem.id not in {entry.problem_id for entry in assignment.problems}:
        cause = say("The assignment {slug} does not have {problem}.")
        raise InvalidInputError("no-problem", cause, slug=assignment.slug, problem=problem.slug)
    return {each.user.id: each.window for each in enrolment.members(session, assignment)}


def _is_in(window: Window | None, submission: Submission) -> bool:
    return window is not None and window.opens_at <= submission.created_at <= window.closes_at


def _telling(history: Sequence[Submission]) -> list[Submission]:
    """Those that may have earned the grade come first, so that later ones cannot bury a copy.

    With a late penalty, that is any submission that raised the student's best score.
    """
    raising, best = [], 0.0
    for submission in history:
        if (submission.score or 0) > best:
            raising.append(submission)
            best = submission.score or 0
    by_merit = sorted(history, key=lambda each: (each.score or 0, each.id), reverse=True)
    distinct: dict[frozenset[str], Submission] = {}
    for submission in (*raising[-1:], by_merit[0], *reversed(raising), *by_merit):
        distinct.setdefault(frozenset(file.sha256 for file in submission.files), submission)
    return list(distinct.values())[:SOURCES_PER_STUDENT]
