"""Starts judging in this process."""

import fcntl
import os
from functools import partial
from pathlib import Path

from app.domain.errors import SetupError
from app.jobs.consumer import Consumer
from app.jobs.queue import JobKind
from app.services.context import Context
from app.worker.judging import judge

# The same at every start, so that a restart takes up the jobs that were running.
EXECUTOR_ID = "local"


def claim_right_to_judge(data_dir: Path) -> None:
    """Held until the process ends: two under one executor id would take each other's jobs."""
    lock = os.open(data_dir / "judge.lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        os.close(lock)
        raise SetupError(
            f"Another gridjudge is judging from {data_dir}. Stop it, or use --workers 0."
        ) from error


def start_judging(context: Context) -> Consumer:
    return Consumer(
        context.queue,
        {JobKind.JUDGE: partial(judge, context)},
        jobs_at_once=context.settings.workers,
        executor_id=EXECUTOR_ID,
    )
