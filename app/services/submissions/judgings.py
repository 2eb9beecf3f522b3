"""A judging's life in the database: queued, started, finished. Each step is safe to repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session, joinedload

from app.db.base import now
from app.db.models import CaseOutcome, Judging, Revision, Submission
from app.domain.submissions import Status, SubmissionKind
from app.domain.verdicts import Verdict
from app.jobs.queue import JobKind
from app.judge.results import CaseResult, Judgement
from app.judge.task import Task
from app.services.core.context import Context
from app.services.problems import availability
from app.services.submissions import explanation_jobs, tasks

_ADD_OUTCOMES = insert(CaseOutcome)
_FINISHED = select(Judging).filter_by(submission_id=bindparam("submission_id"), status=Status.DONE)
_WITH_SUBMISSION = (
    select(Judging)
    .filter_by(id=bindparam("id"))
    .options(
        joinedload(Judging.submission, innerjoin=True).joinedload(Submission.files),
        joinedload(Judging.revision, innerjoin=True).joinedload(Revision.problem, innerjoin=True),
    )
)


class SupersededError(Exception):
    """The attempt is no longer the one that counts."""


@dataclass(frozen=True)
class Work:
    """All that a worker needs, so that no transaction stays open while it judges."""

    judging_id: int
    submission_id: int
    attempt: int
    kind: SubmissionKind
    language: str | None
    # Each file's hash, by its name. The first is the main one.
    files: dict[str, str]
    task: Task
    will_be_explained: bool


def schedule(
    context: Context, session: Session, submission_id: int, revision_id: int, priority: int
) -> Judging:
    judging = Judging(submission_id=submission_id, revision_id=revision_id)
    session.add(judging)
    session.flush()
    context.queue.add(session, JobKind.JUDGE, judging.id, priority=priority)
    return judging


def claim(context: Context, judging_id: int) -> int | None:
    """Starts an attempt, which supersedes any earlier one. None if there is a verdict already."""
    with context.database.write() as session:
        judging = session.get(Judging, judging_id, with_for_update=True)
        if judging is None or judging.status is Status.DONE:
            return None
        judging.status, judging.started_at, judging.progress = Status.JUDGING, now(), []
        judging.attempts += 1
    context.changes.announce(judging.submission_id)
    return judging.attempts


def work_of(context: Context, judging_id: int, attempt: int) -> Work:
    with context.database.read() as session:
        judging = session.scalars(_WITH_SUBMISSION, {"id": judging_id}).unique().one()
        submission = judging.submission
        return Work(
            judging.id,
            submission.id,
            attempt,
            submission.kind,
            submission.language,
            {file.name: file.sha256 for file in submission.files},
            tasks.task_of(context, judging.revision, submission.user_id, submission),
            will_be_explained=submission.verdict is None and _may_explain(session, submission),
        )


def take_back(context: Context, judging_ids: Sequence[int]) -> None:
    """Supersedes their running attempts. A worker that was frozen has measured wrong times."""
    with context.database.write() as session:
        session.execute(
            update(Judging)
            .where(Judging.id.in_(judging_ids), Judging.status == Status.JUDGING)
            .values(status=Status.QUEUED, progress=[])
        )


def report_progress(context: Context, work: Work, results: Sequence[CaseResult]) -> None:
    with context.database.write() as session:
        still_ours = session.scalar(
            update(Judging)
            .filter_by(id=work.judging_id, status=Status.JUDGING, attempts=work.attempt)
            .values(progress=[result.verdict for result in results])
            .returning(Judging.id)
        )
    if still_ours is None:
        raise SupersededError
    context.changes.announce(work.submission_id)


def finish(context: Context, judging_id: int, attempt: int, judgement: Judgement) -> None:
    """Only the running attempt may store a result, and only once."""
    with context.database.write() as session:
        judging = session.get(Judging, judging_id, with_for_update=True)
        if judging is None or (judging.status, judging.attempts) != (Status.JUDGING, attempt):
            raise SupersededError
        judging.scoresheet = judgement.scoresheet
        judging.status, judging.finished_at, judging.progress = Status.DONE, now(), []
        judging.verdict, judging.score = judgement.verdict, judgement.score
        judging.time_ms, judging.memory_kb = judgement.time_ms, judgement.memory_kb
        judging.message, judging.compile_output = judgement.message, judgement.compile_output
        rows = [
            {**vars(case), "score": case.score, "judging_id": judging_id, "position": position}
            for position, case in enumerate(judgement.cases)
        ]
        if rows:
            session.connection().execute(_ADD_OUTCOMES, rows)
        submission = session.get_one(Submission, judging.submission_id, with_for_update=True)
        _choose_current(session, submission)
        can_be_explained = explanation_jobs.can_be_explained(context, submission)
        if can_be_explained and _may_explain(session, submission):
            explanation_jobs.schedule(context, session, submission, judging.revision_id)
    context.changes.announce(judging.submission_id)


def _choose_current(session: Session, submission: Submission) -> None:
    """The newest finished judging counts, except that JE never displaces a real verdict."""
    finished = session.scalars(_FINISHED, {"submission_id": submission.id})
    current = max(finished, key=lambda judging: (judging.verdict is not Verdict.JE, judging.id))
    submission.current_judging_id = current.id
    submission.verdict, submission.score = current.verdict, current.score


def _may_explain(session: Session, submission: Submission) -> bool:
    return availability.explanations_allowed(session, submission.user_id, submission.problem)
