"""Queues a judging, reads what its worker needs, and stores its result."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session, joinedload

from app.db.models import CaseOutcome, Judging, Revision, Submission
from app.domain.submissions import Status, SubmissionKind
from app.domain.verdicts import Verdict
from app.judge.results import CaseResult, Judgement
from app.judge.task import Task
from app.services.core import grade_changes, jobs
from app.services.core.context import Context
from app.services.core.jobs import Attempt
from app.services.problems import availability
from app.services.submissions import explanation_jobs, tasks
from app.services.submissions.source_files import read_program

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


@dataclass(frozen=True)
class Work:
    """All that a worker needs, so that no transaction stays open while it judges."""

    submission_id: int
    kind: SubmissionKind
    language: str | None
    # By name. The first is the main one.
    files: dict[str, bytes]
    task: Task
    will_be_explained: bool


def schedule(
    context: Context, session: Session, submission_id: int, revision_id: int, priority: int
) -> Judging:
    judging = Judging(submission_id=submission_id, revision_id=revision_id)
    jobs.enqueue(context, session, judging, priority)
    return judging


def work_of(context: Context, judging_id: int) -> Work:
    with context.database.read() as session:
        judging = session.scalars(_WITH_SUBMISSION, {"id": judging_id}).unique().one()
        submission = judging.submission
        return Work(
            submission.id,
            submission.kind,
            submission.language,
            read_program(session, submission.files),
            tasks.task_of(context, judging.revision, submission.user_id, submission),
            will_be_explained=submission.verdict is None and _may_explain(session, submission),
        )


def report_progress(context: Context, attempt: Attempt, results: Sequence[CaseResult]) -> None:
    with jobs.updating(context, attempt) as (_, judging):
        judging.progress = [result.verdict for result in results]


def record(context: Context, judgement: Judgement, session: Session, judging: Judging) -> None:
    """Stores the result of a judging that is finishing, and queues its explanation."""
    judging.scoresheet = judgement.scoresheet
    judging.verdict, judging.score = judgement.verdict, judgement.score
    judging.time_ms, judging.memory_kb = judgement.time_ms, judgement.memory_kb
    judging.message, judging.compile_output = judgement.message, judgement.compile_output
    rows = [
        {**vars(case), "score": case.score, "judging_id": judging.id, "position": position}
        for position, case in enumerate(judgement.cases)
    ]
    if rows:
        session.connection().execute(_ADD_OUTCOMES, rows)
    submission = session.get_one(Submission, judging.submission_id, with_for_update=True)
    _choose_current(session, submission)
    grade_changes.note(session, user_id=submission.user_id)
    if explanation_jobs.can_be_explained(context, submission) and _may_explain(session, submission):
        explanation_jobs.schedule(context, session, submission, judging.revision_id)


def _choose_current(session: Session, submission: Submission) -> None:
    """The newest finished judging counts, except that JE never displaces a real verdict."""
    finished = session.scalars(_FINISHED, {"submission_id": submission.id})
    current = max(finished, key=lambda judging: (judging.verdict is not Verdict.JE, judging.id))
    submission.current_judging_id = current.id
    submission.verdict, submission.score = current.verdict, current.score


def _may_explain(session: Session, submission: Submission) -> bool:
    return availability.explanations_allowed(session, submission.user_id, submission.problem)
