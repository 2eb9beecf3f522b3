"""gridjudge worker."""

import signal
import time

from app.cli import starting
from app.domain.errors import SetupError
from app.domain.wording import say
from app.services.operations import startup
from app.settings import Settings
from app.worker.runner import Runner


def run_worker(settings: Settings) -> None:
    starting.begin(settings)
    if not settings.workers:
        cause = say("A worker judges at least one submission at a time: give --workers 1.")
        raise SetupError("bad-option", cause)
    # A worker on a new database of its own would wait for ever, and look healthy.
    database = startup.connect(settings)
    if database.is_sqlite and not database.file.exists():
        cause = say(
            "There is no database {database}. Set GRIDJUDGE_DATABASE_URL, or give the --data-dir "
            "of a `gridjudge serve` that has started."
        )
        raise SetupError("no-database", cause, database=database)
    context, identity = starting.prepare(settings, serves=False)
    assert identity
    signals = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    runner = Runner(context, identity)
    print(f"gridjudge worker {identity.id} is ready (data in {context.database})", flush=True)
    while not signals:
        time.sleep(0.1)
    runner.take_no_more()
    starting.end(context, runner)
