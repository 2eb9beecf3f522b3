"""How many jobs this process takes at once.

A queue that is registered with DBOS has one `worker_concurrency`, in the database, for every
process. Machines differ, and a worker that stops must take no more jobs, so each process polls
through DBOS's in-memory queues. Those are not public: this is the only file that reaches for them,
and tests/worker/test_dbos_contract.py fails if they change.
"""

import threading

from dbos._dbos import _get_or_create_dbos_registry

from app.jobs.queue import BACKGROUND_QUEUE, LIVE_QUEUE, LMS_QUEUE

# Only a backstop: the consumer wakes a queue as soon as a job waits in it.
POLL_SECONDS = 2.0
# These only wait for answers, and a platform takes one at most.
LMS_SLOTS = 4


class Slots:
    def __init__(self, live_jobs: int) -> None:
        registry = _get_or_create_dbos_registry()
        self._sizes = {
            LIVE_QUEUE: live_jobs,
            BACKGROUND_QUEUE: max(1, live_jobs // 2),
            LMS_QUEUE: LMS_SLOTS,
        }
        self._queues = [
            registry._register_internal_queue(
                name, worker_concurrency=size, polling_interval_sec=POLL_SECONDS
            )
            for name, size in self._sizes.items()
        ]
        self._wanted = True
        self._lock = threading.Lock()

    def take_jobs(self, wanted: bool) -> None:
        with self._lock:
            self._wanted = wanted
            self._apply()

    @property
    def takes_jobs(self) -> bool:
        return self._wanted

    def _apply(self) -> None:
        for queue in self._queues:
            queue._worker_concurrency = self._sizes[queue.name] if self._wanted else 0
