"""Reading submissions and their judgings."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row, bindparam, select
from sqlalchemy.orm import Session, joinedload

from app.db import blobs
from app.db.models import Judging, Problem, Revision, Submission, User
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted, shown
from app.domain.wording import say
from app.services.core.context import Context
from app.services.core.paging import BatchedPage, Page, PageRequest, page_of_list, page_of_query
from app.services.submissions import reach
from app.services.submissions.disclosure import Disclosure, is_withheld, shown_score, shown_time
from app.services.submissions.history_filters import HistoryFilter, page_of_ids
from app.services.submissions.outcomes import case_counts
from app.services.submissions.source_files import encoding_notes, read_program
from app.services.submissions.submission_views import (
    FileView,
    JudgingView,
    SubmissionLine,
    SubmissionView,
)

CASES_PER_BATCH = 4000

_WITH_RESULTS = select(Submission).options(
    joinedload(Submission.user, innerjoin=True).load_only(User.username),
    joinedload(Submission.problem, innerjoin=True).load_only(Problem.slug),
    joinedload(Submission.current_judging, innerjoin=True)
    .joinedload(Judging.revision, innerjoin=True)
    .load_only(Revision.number, Revision.problem_id),
)
_ONE = _WITH_RESULTS.filter_by(id=bindparam("id")).options(joinedload(Submission.files))
_SEVERAL = _WITH_RESULTS.where(Submission.id.in_(bindparam("ids"))).order_by(Submission.id.desc())
_CURRENT_JUDGINGS = (
    select(Judging.id)
    .join(Submission, Submission.current_judging_id == Judging.id)
    .where(Submission.id.in_(bindparam("ids")))
)
_LINES = (
    select(Submission.id, Submission.kind, Submission.language, Submission.created_at)
    .add_columns(User.username.label("user"), Problem.slug.label("problem"))
    .add_columns(
        Judging.status, Judging.verdict, Judging.score, Judging.time_ms, Submission.problem_id
    )
    .join(Submission.user)
    .join(Submission.problem)
    .join(Submission.current_judging)
    .where(Submission.id.in_(bindparam("ids")))
    .order_by(Submission.id.desc())
)


def visible_submission(session: Session, actor: Actor, submission_id: int) -> Submission:
    return if_visible(session, session.get(Submission, submission_id), actor, submission_id)


def if_visible(
    session: Session, submission: Submission | None, actor: Actor, submission_id: int
) -> Submission:
    if submission is None or not reach.may_read(session, actor, submission):
        is_own = submission is not None and submission.user_id == actor.id
        # One who sent it in the last second must not think that it is lost.
        if submission and is_own and not actor.restrictions.is_locked_down:
            why = actor.restrictions.why_sealed(submission.problem_id, submission.created_at)
            cause = say("Submission {id} cannot be shown. {why}", id=submission_id, why=why)
            raise NotFoundError("submission-sealed", cause)
        raise NotFoundError("no-submission", "There is no submission {id}.", id=submission_id)
    return submission


def get_submission(context: Context, actor: Actor, submission_id: int) -> SubmissionView:
    with context.database.read() as session:
        found = session.scalars(_ONE, {"id": submission_id}).unique().one_or_none()
        submission = if_visible(session, found, actor, submission_id)
        [view] = _views([submission], Disclosure(session, actor, with_texts=True))
        codecs = {file.name: file.encoding for file in submission.files}
        view.notes = shown(encoding_notes(codecs), actor.language)
        return view


def list_submissions(
    context: Context, actor: Actor, wanted: HistoryFilter, page: PageRequest, *, with_cases: bool
) -> BatchedPage[SubmissionView]:
    """Each batch has a transaction of its own, so a slow reader holds no connection."""
    with context.database.read() as session:
        ids, cursor = page_of_ids(session, actor, wanted, page)
        batches = [ids]
        if with_cases:
            judging_ids = session.scalars(_CURRENT_JUDGINGS, {"ids": ids}).all()
            batches = _batches(ids, case_counts(session, judging_ids))

    def read(batch: Sequence[int]) -> list[SubmissionView]:
        with context.database.read() as session:
            submissions = session.scalars(_SEVERAL, {"ids": batch}).all()
            disclosure = Disclosure(session, actor, with_texts=False, with_cases=with_cases)
            return _views(submissions, disclosure)

    return BatchedPage(map(read, batches), cursor, page.notes)


def list_lines(
    context: Context, actor: Actor, wanted: HistoryFilter, page: PageRequest
) -> Page[SubmissionLine]:
    """Much cheaper than `list_submissions`, for it reads no case."""
    with context.database.read() as session:
        ids, cursor = page_of_ids(session, actor, wanted, page)
        rows = session.connection().execute(_LINES, {"ids": ids}).all()
    lines = [_line(actor, row) for row in rows]
    return Page(items=lines, next=cursor, notes=page.notes)


def _line(actor: Actor, row: Row[Any]) -> SubmissionLine:
    shown = {
        "score": shown_score(row.score),
        "time_ms": shown_time(actor, row.problem, row.time_ms),
    }
    if row.user == actor.username and is_withheld(
        actor, row.problem_id, row.created_at, row.verdict
    ):
        shown = dict.fromkeys(("verdict", "score", "time_ms"))
    return SubmissionLine(**row._asdict() | shown)


def get_program(context: Context, actor: Actor, submission_id: int) -> dict[str, bytes]:
    """Like `get_files`, with the code in UTF-8."""
    with context.database.read() as session:
        return read_program(session, visible_submission(session, actor, submission_id).files)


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
        cause = say("Submission {id} has no file {name}.")
        raise NotFoundError("no-file", cause, id=submission_id, name=quoted(name))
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
    context: Context, actor: Actor, submission_id: int, page: PageRequest, *, with_cases: bool
) -> BatchedPage[JudgingView]:
    with context.database.read() as session:
        visible_submission(session, actor, submission_id)
        query = select(Judging).filter_by(submission_id=submission_id)
        listed = page_of_query(session, query, Judging.id, page, lambda judging: judging.id)
        ids = listed.items
        batches = _batches(ids, case_counts(session, ids)) if with_cases else [ids]

    def read(batch: Sequence[int]) -> list[JudgingView]:
        with context.database.read() as session:
            judgings = session.scalars(
                query.where(Judging.id.in_(batch)).order_by(Judging.id)
            ).all()
            # Read with the judgings: a rejudge may have finished since the page was chosen.
            current_id = session.scalar(
                select(Submission.current_judging_id).filter_by(id=submission_id)
            )
            disclosure = Disclosure(session, actor, with_texts=False, with_cases=with_cases)
            return [
                JudgingView(
                    id=judging.id,
                    current=judging.id == current_id,
                    created_at=judging.created_at,
                    started_at=_moment(judging.started_at, actor, judging),
                    finished_at=_moment(judging.finished_at, actor, judging),
                    **vars(result),
                )
                for judging, result in zip(judgings, disclosure.results(judgings), strict=True)
            ]

    return BatchedPage(map(read, batches), listed.next, page.notes)


def _batches(ids: Sequence[int], cases: Mapping[int, int]) -> list[Sequence[int]]:
    """Splits the ids so that a batch has at most `CASES_PER_BATCH` cases, or a single id."""
    size = max(1, CASES_PER_BATCH // max([1, *cases.values()]))
    return [ids[start : start + size] for start in range(0, len(ids), size)]


def _moment(time: datetime | None, actor: Actor, judging: Judging) -> datetime | None:
    """Whole seconds for students, rounded up: exact ones would tell how long hidden cases ran."""
    if time is None or actor.may(Permission.VIEW_TEST_DATA, judging.revision.problem_id):
        return time
    return time.replace(microsecond=0) + timedelta(seconds=1)


def _views(submissions: Sequence[Submission], disclosure: Disclosure) -> list[SubmissionView]:
    results = disclosure.results([submission.current_judging for submission in submissions])
    return [
        SubmissionView(
            id=submission.id,
            user=submission.user.username,
            problem=submission.problem.slug,
            kind=submission.kind,
            language=submission.language,
            created_at=submission.created_at,
            **vars(result),
        )
        for submission, result in zip(submissions, results, strict=True)
    ]
