"""What `serve` and `worker` share: wiring the parts together, and taking them down in order."""

import logging
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import NoReturn

from app.cli.logs import configure_logging
from app.db.database import Database, open_engine
from app.domain.errors import SetupError
from app.domain.wording import say
from app.jobs.queue import JobQueue
from app.judge.machine import UNEXAMINED, Machine, open_machine, wanted_languages
from app.problems.folder import load_problems
from app.services.core.context import Context
from app.services.operations import startup
from app.services.operations.backups import mark_in_use
from app.services.workers import heartbeats, languages, requirements
from app.settings import Settings
from app.worker.identity import Identity, sign_out_ended_workers
from app.worker.runner import Runner

log = logging.getLogger("gridjudge")


def begin(settings: Settings) -> None:
    if sys.platform != "linux":
        raise SetupError("not-linux", "The judge runs only on Linux.")
    configure_logging(settings)
    wanted_languages(settings)


def prepare(settings: Settings, *, serves: bool) -> tuple[Context, Identity | None]:
    """A process that only serves has no identity."""
    problems = load_problems(settings.problems_dir)
    database = startup.open_database(settings)
    with (
        startup.naming_failures(say("The judge cannot start on {name}", name=database)),
        ExitStack() as on_failure,
    ):
        mark_in_use(database)
        with ThreadPoolExecutor(1) as pool:
            opening = pool.submit(_examine_machine, settings, database)
            on_failure.callback(lambda: opening.result().close())
            with database.exclusively():
                queue = JobQueue(open_engine(database.url, durable=False))
                sign_out_ended_workers(database, settings.data_dir)
                if serves:
                    requirements.settle_problems(database, problems)
                    startup.install_problems(database, problems.values())
        context = Context(settings, database, queue, opening.result(), problems)
        with database.exclusively():
            requirements.settle(context, serves=serves)
            identity = Identity(settings.data_dir) if settings.workers else None
            if identity:
                heartbeats.beat(context, identity.id)
        _log_abilities(context)
        on_failure.pop_all()
    return context, identity


def end(context: Context, runner: Runner | None) -> NoReturn:
    # Removing the sandboxes' folder under a running program would change its verdict.
    if runner is None or runner.stop():
        context.machine.close()
    context.queue.close()
    context.database.close()
    logging.shutdown()
    # A normal exit would wait for the threads of jobs that were handed back.
    os._exit(0)


def _examine_machine(settings: Settings, database: Database) -> Machine:
    with database.read() as session:
        languages_are_known = bool(requirements.read(session).languages)
    if not settings.workers and languages_are_known:
        return UNEXAMINED
    log.info("Checking the sandbox and the languages.")
    return open_machine(settings, settings.cache_dir)


def _log_abilities(context: Context) -> None:
    machine, offered = context.machine, languages.offered(context)
    if machine.host:
        log.info("Isolation: %s.", ", ".join(machine.host.isolation.layers))
    if offered:
        log.info("Languages: %s.", ", ".join(offered))
    else:
        until = "" if context.settings.workers else " until a worker has started"
        log.warning("Source submissions will be refused%s. %s", until, machine.why_no_sandbox)
    if missing := [each for each in machine.statuses if each not in machine.toolchains]:
        log.info("Not working here: %s. `gridjudge doctor` says why.", ", ".join(missing))
    if spare := [each for each in machine.toolchains if each not in offered]:
        log.info("Working here, but not offered: %s. See `gridjudge offer`.", ", ".join(spare))
