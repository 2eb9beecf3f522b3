"""A trial run's life in the database. Each step is safe to repeat."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.trials import TrialFile, TrialRun
from app.domain.hints import Hint
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.judge.task import Task
from app.services.core.context import Context
from app.services.submissions import tasks
from app.services.submissions.submitting import QUOTA_WINDOW

KEPT_FOR = timedelta(days=1)
KEPT_PER_USER = 10
PRUNED_AT_ONCE = 100


@dataclass(frozen=True)
class TrialWork:
    attempt: int
    language: str
    # The first is the main one.
    files: dict[str, bytes]
    entry_point: str | None
    stdin: bytes
    task: Task


@dataclass(frozen=True)
class TrialResult:
    failure: Verdict | None
    message: Wording | None
    compile_output: str = ""
    hints: Sequence[Hint] = ()
    stdout: str = ""
    stderr: str = ""
    time_ms: int | None = None
    memory_kb: int | None = None
    exit_code: int | None = None
    signal: int | None = None


def begin(context: Context, trial_id: int) -> TrialWork | None:
    """None if the trial is done or deleted."""
    with context.database.write() as session:
        trial = session.get(TrialRun, trial_id, with_for_update=True)
        if trial is None or trial.finished_at:
            return None
        trial.attempts += 1
        return TrialWork(
            trial.attempts,
            trial.language,
            {file.name: file.data for file in trial.files},
            trial.entry_point,
            trial.input,
            tasks.task_of(context, trial.revision, trial.user_id),
        )


def finish(context: Context, trial_id: int, result: TrialResult) -> None:
    """The first result to arrive stands."""
    with context.database.write() as session:
        trial = session.get(TrialRun, trial_id, with_for_update=True)
        if trial is None or trial.finished_at:
            return
        values = vars(result) | {"hints": [asdict(hint) for hint in result.hints]}
        for column, value in values.items():
            setattr(trial, column, value)
        trial.finished_at = now()
        _prune_before(session, trial)


def _prune_before(session: Session, latest: TrialRun) -> None:
    """The newest row always stays: SQLite would reuse its id, which the queue has already seen."""
    own = select(TrialRun.id).filter_by(user_id=latest.user_id).order_by(TrialRun.id.desc())
    surplus = TrialRun.id.in_(own.offset(KEPT_PER_USER))
    # The quota counts the last minute's, and their authors may not have read them yet.
    for unwanted in (
        surplus & (TrialRun.finished_at < now() - QUOTA_WINDOW),
        TrialRun.finished_at < now() - KEPT_FOR,
    ):
        old = select(TrialRun.id).where(TrialRun.id < latest.id, unwanted).limit(PRUNED_AT_ONCE)
        if ids := session.scalars(old.with_for_update(skip_locked=True)).all():
            session.execute(delete(TrialFile).where(TrialFile.trial_id.in_(ids)))
            session.execute(delete(TrialRun).where(TrialRun.id.in_(ids)))
