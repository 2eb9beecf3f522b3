"""Reads what a trial run's worker needs, stores its result, and deletes old runs."""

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
from app.services.submissions import quota, tasks

KEPT_FOR = timedelta(days=1)
KEPT_PER_USER = 10
PRUNED_AT_ONCE = 100


@dataclass(frozen=True)
class TrialWork:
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


def work_of(context: Context, trial_id: int) -> TrialWork:
    with context.database.read() as session:
        trial = session.get_one(TrialRun, trial_id)
        files = {file.name: file.data for file in trial.files}
        task = tasks.task_of(context, trial.revision, trial.user_id)
        return TrialWork(trial.language, files, trial.entry_point, trial.input, task)


def record(result: TrialResult, session: Session, trial: TrialRun) -> None:
    values = vars(result) | {"hints": [asdict(hint) for hint in result.hints]}
    for column, value in values.items():
        setattr(trial, column, value)
    _prune_before(session, trial)


def _prune_before(session: Session, latest: TrialRun) -> None:
    """The newest row always stays: SQLite would reuse its id, which the queue has already seen."""
    own = select(TrialRun.id).filter_by(user_id=latest.user_id).order_by(TrialRun.id.desc())
    surplus = TrialRun.id.in_(own.offset(KEPT_PER_USER))
    # The quota counts the last minute's, and their authors may not have read them yet.
    for unwanted in (
        surplus & (TrialRun.finished_at < now() - quota.WINDOW),
        TrialRun.finished_at < now() - KEPT_FOR,
    ):
        old = select(TrialRun.id).where(TrialRun.id < latest.id, unwanted).limit(PRUNED_AT_ONCE)
        if ids := session.scalars(old.with_for_update(skip_locked=True)).all():
            session.execute(delete(TrialFile).where(TrialFile.trial_id.in_(ids)))
            session.execute(delete(TrialRun).where(TrialRun.id.in_(ids)))
