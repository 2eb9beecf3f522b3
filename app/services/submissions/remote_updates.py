"""Finds what workers in other processes have done to the submissions that requests wait on.

One poll serves all waiting requests, works alike on both databases, and has no subscription to
lose when the database restarts.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import bindparam, select
from sqlalchemy.exc import OperationalError

from app.db.database import Database
from app.db.models import Judging, StoredExplanation
from app.services.core.context import Context

POLL_SECONDS = 0.04
# The workers of this process announce their own news.
POLL_SECONDS_BESIDE_WORKERS = 0.2
# Polling takes at most one part in so many of the time, however many requests wait.
SHARE = 10

_QUERIES = [
    select(table.submission_id, *columns)
    .where(table.submission_id.in_(bindparam("ids")))
    .order_by(table.id)
    for table, *columns in (
        (Judging, Judging.status, Judging.progress),
        (StoredExplanation, StoredExplanation.finished_at),
    )
]

log = logging.getLogger(__name__)


def relay_news(context: Context) -> None:
    """Never returns."""
    pause = POLL_SECONDS_BESIDE_WORKERS if context.settings.workers else POLL_SECONDS
    seen: dict[int, list[object]] = {}
    while True:
        awaited = context.changes.awaited()
        started = time.thread_time()
        try:
            states = _states(context.database, awaited)
        except Exception as error:
            # While the database is away, requests go on waiting.
            if not isinstance(error, OperationalError):
                log.exception("The news of other processes could not be read.")
            time.sleep(1)
            continue
        for submission_id, state in states.items():
            if state != seen.get(submission_id):
                context.changes.announce(submission_id)
        seen = states
        time.sleep(max(pause, SHARE * (time.thread_time() - started)))


def _states(database: Database, submission_ids: Sequence[int]) -> dict[int, list[object]]:
    states: dict[int, list[object]] = defaultdict(list)
    if not submission_ids:
        return states
    with database.read() as session:
        for query in _QUERIES:
            for submission_id, *state in session.execute(query, {"ids": submission_ids}):
                states[submission_id].append(state)
    return states
