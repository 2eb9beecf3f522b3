"""How many jobs this process takes at once.

A queue that is registered with DBOS has one `worker_concurrency`, in the database, for every
process. Machines differ, and a worker that stops must take no more jobs, so each process polls
through DBOS's in-memory queues. Those are not public: this is the only file that reaches for them.
"""

from dbos._dbos import _get_or_create_dbos_registry

from app.jobs.queue import BACKGROUND_QUEUE, LIVE_QUEUE

# Only a backstop: the consumer wakes a queue as soon as a job waits in it.
POLL_SECONDS = 2.0


class Slots:
    def __init__(self, live_jobs: int) -> None:
        registry = _get_or_create_dbos_registry()
        self._sizes = {LIVE_QUEUE: live_jobs, BACKGROUND_QUEUE: max(1, live_jobs // 2)}
        self._queues = [
            registry._register_internal_queue(
                name, worker_concurrency=size, polling_interval_sec=POLL_SECONDS
            )
            for name, size in self._sizes.items()
        ]

    def take_jobs(self, wanted: bool) -> None:
        for queue in self._queues:
            queue._worker_concurrency = self._sizes[queue.name] if wanted else 0
