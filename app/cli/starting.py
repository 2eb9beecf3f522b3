"""What `serve` and `worker` share: wiring the parts together, and taking them down in order."""

import logging
import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import NoReturn

from app.cli.logs import configure_logging
from app.db.database import Database, open_engine
from app.domain.errors import SetupError
from app.domain.wording import say
from app.jobs.queue import JobQueue
from app.judge.machine import UNEXAMINED, Machine, open_machine, wanted_languages
from app.judge.self_test import LanguageStatus
from app.problems.folder import load_problems
from app.services.core.context import Context
from app.services.operations import startup
from app.services.operations.backups import mark_in_use
from app.services.workers import heartbeats, languages, requirements
from app.settings import Settings
from app.worker.identity import Identity, sign_out_ended_workers
from app.worker.runner import Runner

NOT_WORKING = "Not working here: %s. `gridjudge doctor` says why."
NOT_OFFERED = "Working here, but not offered: %s. See `gridjudge offer`."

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
        # Jobs may be waiting in any language that is on offer already.
        machine = context.machine
        machine.wait_for(languages.offered(context) if machine.toolchains else machine.late)
        with database.exclusively():
            has_chosen = requirements.settle(context, serves=serves)
            identity = Identity(settings.data_dir) if settings.workers else None
            if identity:
                heartbeats.beat(context, identity.id)
        _log_abilities(context)
        for test in machine.late.values():
            test.add_done_callback(partial(_take_up_late, context, identity, has_chosen))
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


def _take_up_late(
    context: Context, identity: Identity | None, may_offer: bool, test: Future[LanguageStatus]
) -> None:
    if test.cancelled():
        return
    language_id = test.result().language.id
    if test.result().toolchain is None:
        log.info(NOT_WORKING, language_id)
        return
    if identity:
        heartbeats.update_languages(context, identity.id)
    if may_offer and requirements.offer_late(context, language_id):
        log.info("On offer after its self-test: %s.", language_id)
    elif language_id not in languages.offered(context):
        log.info(NOT_OFFERED, language_id)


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
        log.info(NOT_WORKING, ", ".join(missing))
    if spare := [each for each in machine.toolchains if each not in offered]:
        log.info(NOT_OFFERED, ", ".join(spare))
