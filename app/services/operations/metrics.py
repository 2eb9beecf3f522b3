"""The installation's metrics. They are read from the database, so every server gives the same."""

import hmac
import threading
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from sqlalchemy import ColumnElement, case, extract, func, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Judging
from app.domain.permissions import Permission
from app.domain.verdicts import Verdict
from app.services.accounts import users
from app.services.core.context import Context
from app.services.operations.status import StatusView, read_status

BUCKETS = (0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
# Each histogram's start, end and description.
SPANS = {
    "judging": (Judging.started_at, Judging.finished_at, "From a judging's start to its verdict."),
    "queue_wait": (Judging.created_at, Judging.started_at, "From queueing a judging to its start."),
}
# No transaction stays open for so long, so no judging with a lower id is still to appear.
SETTLED_AFTER = timedelta(minutes=10)

# Counts by verdict, and by (span, bucket). A span's total seconds are under (span, "sum").
Totals = Counter[Any]


def authorize(context: Context, token: str) -> None:
    expected = context.settings.metrics_token
    if not (expected and hmac.compare_digest(token.encode(), expected.encode())):
        users.authenticate(context.database, token).require(Permission.VIEW_STATUS)


class InstallationMetrics:
    """Adds up old judgings once, so that a scrape reads only the recent ones."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._lock = threading.Lock()
        self._settled: Totals = Counter()
        self._last_settled_id = 0

    def collect(self) -> Iterator[Metric]:
        yield from _gauges(read_status(self._context))
        totals = self._totals()
        verdicts = CounterMetricFamily(
            "gridjudge_verdicts", "Finished judgings.", labels=["verdict"]
        )
        for verdict in Verdict:
            verdicts.add_metric([verdict.value], totals[verdict])
        yield verdicts
        for span, (_, _, description) in SPANS.items():
            buckets = [(str(float(bound)), totals[span, bound]) for bound in BUCKETS]
            yield HistogramMetricFamily(
                f"gridjudge_{span}_seconds",
                description,
                buckets=[*buckets, ("+Inf", sum(totals[verdict] for verdict in Verdict))],
                sum_value=totals[span, "sum"],
            )

    def _totals(self) -> Totals:
        with self._lock, self._context.database.read() as session:
            last_id = _last_settled_id(session)
            if last_id > self._last_settled_id:
                newly = Judging.id.between(self._last_settled_id + 1, last_id)
                self._settled += _add_up(session, newly)
                self._last_settled_id = last_id
            return self._settled + _add_up(session, Judging.id > self._last_settled_id)


def _last_settled_id(session: Session) -> int:
    """Every judging up to it is finished."""
    old = select(Judging.id).where(Judging.created_at < now() - SETTLED_AFTER)
    last_old = session.scalar(old.order_by(Judging.id.desc()).limit(1)) or 0
    unfinished = select(Judging.id).where(Judging.is_unfinished())
    return min([last_old, *(judging_id - 1 for judging_id in session.scalars(unfinished))])


def _add_up(session: Session, which: ColumnElement[bool]) -> Totals:
    is_sqlite = session.get_bind().dialect.name == "sqlite"
    lengths = [
        (func.julianday(end) - func.julianday(start)) * 86_400
        if is_sqlite
        else extract("epoch", end) - extract("epoch", start)
        for start, end, _ in SPANS.values()
    ]
    finished = select(
        Judging.verdict, *(each.label(span) for each, span in zip(lengths, SPANS, strict=True))
    )
    # The offset keeps it a query of its own, so that each length is worked out only once.
    rows = finished.where(which, Judging.verdict.is_not(None)).offset(0).subquery()
    sums: dict[tuple[str, object], Any] = {}
    for span in SPANS:
        seconds = rows.c[span]
        # Two machines' clocks may differ.
        sums[span, "sum"] = func.sum(case((seconds > 0, seconds), else_=0))
        sums |= {(span, bound): func.count().filter(seconds <= bound) for bound in BUCKETS}
    query = select(rows.c.verdict, func.count(), *sums.values()).group_by(rows.c.verdict)
    totals: Totals = Counter()
    for verdict, count, *values in session.execute(query):
        totals.update({verdict: count, **dict(zip(sums, map(float, values), strict=True))})
    return totals


def _gauges(status: StatusView) -> Iterator[Metric]:
    for name, description, field in (
        ("depth", "Jobs that wait.", "waiting"),
        ("running", "Jobs that run.", "running"),
        ("oldest_job_seconds", "The longest wait so far.", "oldest_waiting_seconds"),
    ):
        gauge = GaugeMetricFamily(f"gridjudge_queue_{name}", description, labels=["queue"])
        for queue in status.queues:
            gauge.add_metric([queue.name], getattr(queue, field) or 0)
        yield gauge
    workers = GaugeMetricFamily("gridjudge_workers", "Processes that judge.", labels=["state"])
    for state in ("alive", "lost"):
        workers.add_metric([state], sum(worker.state == state for worker in status.workers))
    yield workers
    slots = sum(worker.slots for worker in status.workers if worker.state == "alive")
    yield GaugeMetricFamily("gridjudge_slots", "Submissions that can be judged at once.", slots)
