"""Reading submissions and their judgings."""

import io
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, joinedload, selectinload

from app.db import blobs
from app.db.models import CaseOutcome, Judging, Problem, Submission, User
from app.domain.errors import NotFoundError
from app.domain.people import Actor
from app.domain.text import printable, quoted
from app.domain.verdicts import Verdict
from app.languages.catalog import language_named
from app.services.accounts import username_key
from app.services.context import Context
from app.services.disclosure import Disclosure
from app.services.paging import Page, PageRequest, page_of_list, page_of_query
from app.services.submission_views import FileView, JudgingView, SubmissionView


@dataclass(frozen=True)
class HistoryFilter:
    user: str | None = None
    problem: str | None = None
    verdict: Verdict | None = None
    language: str | None = None
    # Both ends are included.
    since: datetime | None = None
    until: datetime | None = None


def visible_submission(session: Session, actor: Actor, submission_id: int) -> Submission:
    submission = session.get(Submission, submission_id)
    if submission is None or not (actor.is_instructor or submission.user_id == actor.id):
        raise NotFoundError(f"There is no submission {submission_id}.")
    return submission


def get_submission(context: Context, actor: Actor, submission_id: int) -> SubmissionView:
    with context.database.read() as session:
        visible_submission(session, actor, submission_id)
        query = _with_results(with_texts=True).where(Submission.id == submission_id)
        return _view(session.scalars(query).one(), Disclosure(session, actor, with_texts=True))


def list_submissions(
    context: Context, actor: Actor, wanted: HistoryFilter, page: PageRequest
) -> Page[SubmissionView]:
    query = _narrow(_with_results(with_texts=False), wanted)
    if not actor.is_instructor:
        query = query.where(Submission.user_id == actor.id)
    with context.database.read() as session:
        disclosure = Disclosure(session, actor, with_texts=False)
        return page_of_query(
            session,
            query,
            Submission.id,
            page,
            lambda submission: _view(submission, disclosure),
            newest_first=True,
        )


def get_source(context: Context, actor: Actor, submission_id: int) -> tuple[str, bytes]:
    """The main file's name, and its bytes as they were sent."""
    with context.database.read() as session:
        file = visible_submission(session, actor, submission_id).files[0]
        return file.name, blobs.get(session, file.sha256)


def get_files(context: Context, actor: Actor, submission_id: int) -> dict[str, bytes]:
    """By name, the main one first. A problem's included files are not among them."""
    with context.database.read() as session:
        files = visible_submission(session, actor, submission_id).files
        return {file.name: blobs.get(session, file.sha256) for file in files}


def list_files(
    context: Context, actor: Actor, submission_id: int, page: PageRequest
) -> Page[FileView]:
    files = get_files(context, actor, submission_id)
    return page_of_list([FileView(name=name, size=len(files[name])) for name in files], page)


def get_file(context: Context, actor: Actor, submission_id: int, name: str) -> bytes:
    files = get_files(context, actor, submission_id)
    if name not in files:
        raise NotFoundError(f"Submission {submission_id} has no file {quoted(name)}.")
    return files[name]


def get_download(context: Context, actor: Actor, submission_id: int) -> tuple[str, bytes]:
    """The only file, or a zip of them all."""
    files = get_files(context, actor, submission_id)
    if len(files) == 1:
        return files.popitem()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return f"submission-{submission_id}.zip", packed.getvalue()


def list_judgings(
    context: Context, actor: Actor, submission_id: int, page: PageRequest
) -> Page[JudgingView]:
    with context.database.read() as session:
        submission = visible_submission(session, actor, submission_id)
        disclosure = Disclosure(session, actor, with_texts=False)

        def present(judging: Judging) -> JudgingView:
            return JudgingView(
                id=judging.id,
                current=judging.id == submission.current_judging_id,
                created_at=judging.created_at,
                started_at=_moment(judging.started_at, actor),
                finished_at=_moment(judging.finished_at, actor),
                **dict(disclosure.result(judging)),
            )

        query = select(Judging).filter_by(submission_id=submission_id)
        return page_of_query(session, query, Judging.id, page, present)


def _moment(time: datetime | None, actor: Actor) -> datetime | None:
    """Whole seconds for students, rounded up: exact ones would tell how long hidden cases ran."""
    if time is None or actor.is_instructor:
        return time
    return time.replace(microsecond=0) + timedelta(seconds=1)


def _with_results(*, with_texts: bool) -> Select[Submission]:
    judging = selectinload(Submission.current_judging)
    outcomes = judging.selectinload(Judging.outcomes)
    return select(Submission).options(
        joinedload(Submission.user, innerjoin=True),
        selectinload(Submission.problem),
        judging.selectinload(Judging.revision),
        outcomes.selectinload(CaseOutcome.case),
        *([outcomes.undefer_group("streams")] if with_texts else []),
    )


def _narrow(query: Select[Submission], wanted: HistoryFilter) -> Select[Submission]:
    if wanted.user:
        user = select(User.id).filter_by(username_key=username_key(wanted.user))
        query = query.where(Submission.user_id == user.scalar_subquery())
    if wanted.problem:
        problem = select(Problem.id).filter_by(slug=printable(wanted.problem))
        query = query.where(Submission.problem_id == problem.scalar_subquery())
    if wanted.verdict:
        query = query.where(Submission.verdict == wanted.verdict)
    if wanted.language:
        known = language_named(wanted.language)
        query = query.where(
            Submission.language == (known.id if known else printable(wanted.language))
        )
    if wanted.since:
        query = query.where(Submission.created_at >= wanted.since)
    if wanted.until:
        query = query.where(Submission.created_at <= wanted.until)
    return query


def _view(submission: Submission, disclosure: Disclosure) -> SubmissionView:
    return SubmissionView(
        id=submission.id,
        user=submission.user.username,
        problem=submission.problem.slug,
        kind=submission.kind,
        language=submission.language,
        created_at=submission.created_at,
        **dict(disclosure.result(submission.current_judging)),
    )
