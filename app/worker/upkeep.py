"""What a worker does beside its jobs: heartbeats, and seeing that no job is left behind."""

import logging
import math
import threading
import time
from collections.abc import Callable, Container, Iterable
from functools import partial

from sqlalchemy.exc import OperationalError

from app.jobs.consumer import Consumer
from app.jobs.queue import Job, RunningJob
from app.services.core import jobs
from app.services.core.context import Context
from app.services.lms import grade_schedule
from app.services.operations import recovery
from app.services.workers import heartbeats

BEATS_PER_TIMEOUT = 6
PRUNE_SECONDS = 300
GRADE_LOOK_SECONDS = 1
# Only one paused judging moves up in this time, or many would crowd out new submissions.
PROMOTION_SECONDS = 5

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, context: Context, consumer: Consumer, worker_id: str) -> None:
        self._context, self._consumer, self._worker_id = context, consumer, worker_id
        self._timeout = context.settings.heartbeat_timeout_seconds
        self._stopping = threading.Event()
        self._beating = threading.Lock()
        self._last_beat = self._in_touch_since = time.monotonic()
        self._last_pruning = -math.inf
        self._strays: set[RunningJob] = set()
        beat_seconds = self._timeout / BEATS_PER_TIMEOUT
        for chore in (
            (self._beat, beat_seconds),
            (self._look_after_jobs, beat_seconds),
            (partial(grade_schedule.queue_due_rounds, context), GRADE_LOOK_SECONDS),
            (partial(context.queue.promote_longest_paused, PROMOTION_SECONDS), PROMOTION_SECONDS),
        ):
            threading.Thread(target=self._repeat, args=chore, daemon=True).start()

    def sign_out(self) -> None:
        """Hands the jobs that still run here to the other workers, or to the next start."""
        self._stopping.set()
        database = self._context.database
        with database.read() as session:
            running = self._context.queue.running(session)
        own = [each for each in running if each.worker_id == self._worker_id]
        self._recover(own, excused=self._consumer.turns.begun())
        with self._beating:
            heartbeats.sign_out(database, [self._worker_id])

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            try:
                chore()
            except OperationalError as error:
                log.warning("The database failed (%s).", error.orig)
            except Exception:
                log.exception("The worker's upkeep failed.")
            self._stopping.wait(seconds)

    def _beat(self) -> None:
        with self._beating:
            if not self._stopping.is_set():
                heartbeats.beat(self._context, self._worker_id)
        moment = time.monotonic()
        if moment - self._last_beat > self._timeout / 2:
            self._in_touch_since = moment
        self._last_beat = moment

    def _look_after_jobs(self) -> None:
        context = self._context
        with context.database.read() as session:
            # In this order, because a worker signs in before it takes a job.
            running = context.queue.running(session)
            known = {worker.id for worker in heartbeats.known(session)}
            alive = [worker.id for worker in heartbeats.alive(session)]
        self._put_back_strays(running)
        # These have signed out, or were signed out by a start on their machine.
        self._recover([each for each in running if each.worker_id not in known])
        # The oldest worker does the rest for all.
        if alive[:1] != [self._worker_id]:
            return
        # After the database was away, every heartbeat is old. The others get time for a new one.
        if self._has_been_in_touch():
            self._recover([each for each in running if each.worker_id in known - {*alive}])
        if forgotten := recovery.requeue_forgotten(context.database, context.queue):
            log.warning("Queued %d jobs again, from %s on.", len(forgotten), forgotten[0])
        if time.monotonic() - self._last_pruning > PRUNE_SECONDS:
            while context.queue.prune():
                pass
            heartbeats.forget_lost(context.database)
            self._last_pruning = time.monotonic()

    def _has_been_in_touch(self) -> bool:
        is_recent = time.monotonic() - self._last_beat <= self._timeout / 2
        return is_recent and self._last_beat - self._in_touch_since >= self._timeout

    def _put_back_strays(self, running: Iterable[RunningJob]) -> None:
        """A failure of the database can leave a job marked as running here when it is not."""
        strays = {
            each
            for each in running
            if each.worker_id == self._worker_id and not self._consumer.turns.holds(each.job)
        }
        # One that is seen only once may just be starting or ending.
        if confirmed := strays & self._strays:
            self._context.queue.put_back(confirmed)
        self._strays = strays - confirmed

    def _recover(self, orphans: list[RunningJob], excused: Container[Job] = ()) -> None:
        if not orphans:
            return
        level = logging.INFO if self._stopping.is_set() else logging.WARNING
        for each in orphans:
            log.log(level, "Queueing %s again: its worker %s is gone.", each.job, each.worker_id)
        jobs.take_back(self._context, [each.job for each in orphans], excused=excused)
        self._consumer.recover({each.worker_id for each in orphans})
