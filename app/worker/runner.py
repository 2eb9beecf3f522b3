"""Starts judging in this process."""

import fcntl
import os
from functools import partial
from pathlib import Path

from app.domain.errors import SetupError
from app.jobs.consumer import Consumer, Handler
from app.jobs.queue import JobKind
from app.judge.build_store import BuildStore
from app.services.context import Context
from app.settings import usable_cores
from app.worker.assistant import Assistants
from app.worker.background import BackgroundWork
from app.worker.judging import judge
from app.worker.live_load import LiveLoad
from app.worker.preparing import prepare_problem
from app.worker.trials import run_trial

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
    settings = context.settings
    load = LiveLoad(usable_cores())
    builds = BuildStore(settings.cache_dir / "builds")
    behind = BackgroundWork(context, Assistants(settings, load.wait_for_spare_core), builds)

    def judge_live(judging_id: int) -> None:
        with load.judging():
            judge(context, builds, judging_id)

    handlers: dict[JobKind, Handler] = {
        JobKind.JUDGE: judge_live,
        JobKind.EXPLAIN: behind.explain,
        JobKind.STRESS: behind.stress,
        JobKind.TIME_CASE: behind.time_case,
        JobKind.TRIAL: partial(run_trial, context),
        JobKind.PREPARE_PROBLEM: partial(prepare_problem, context),
    }
    return Consumer(context.queue, handlers, jobs_at_once=settings.workers, executor_id=EXECUTOR_ID)
