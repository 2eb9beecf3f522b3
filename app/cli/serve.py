"""gridjudge serve: wires the parts together, and takes them down in order."""

import logging
import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from types import FrameType

import uvicorn

from app.api.application import create_application
from app.db.database import Database, open_engine
from app.domain.errors import SetupError
from app.jobs.queue import JobQueue
from app.judge.machine import Machine, open_machine
from app.problems.folder import load_problems
from app.services import installation
from app.services.context import Context
from app.settings import Settings
from app.web.site import add_pages
from app.worker.runner import claim_right_to_judge, start_judging

# Within the 10 s that Docker allows. What is still running then is judged at the next start.
REQUEST_PATIENCE_SECONDS = 3
JOB_PATIENCE_SECONDS = 6

log = logging.getLogger("gridjudge")


class Server(uvicorn.Server):
    def __init__(self, context: Context) -> None:
        super().__init__(
            uvicorn.Config(
                create_application(context, add_pages),
                log_config=None,
                lifespan="off",
                ws="none",
                server_header=False,
                timeout_graceful_shutdown=REQUEST_PATIENCE_SECONDS,
            )
        )
        self._context = context

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._context.changes.closing = True
        super().handle_exit(sig, frame)


def run_server(settings: Settings) -> None:
    if sys.platform != "linux":
        raise SetupError("The judge runs only on Linux.")
    _configure_logging()
    listener = _bind(settings)
    context = _prepare(settings)
    _listen(listener, settings)
    consumer = start_judging(context) if settings.workers else None
    server = Server(context)
    # uvicorn raises the signal again once it has stopped, which would skip what follows.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    _announce(context, listener)
    server.run([listener])

    # Removing the sandboxes' folder under a running program would change its verdict.
    if consumer is None or consumer.stop(JOB_PATIENCE_SECONDS):
        context.machine.close()
    context.queue.close()
    context.database.close()
    logging.shutdown()
    # A normal exit would wait for the threads of jobs that were left for the next start.
    os._exit(0)


def _configure_logging() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    for chatty in ("alembic", "uvicorn.error"):
        logging.getLogger(chatty).setLevel(logging.WARNING)


def _bind(settings: Settings) -> socket.socket:
    """Done first, so that a port in use is reported at once. It listens only when all is ready."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            settings.host, settings.port, type=socket.SOCK_STREAM
        )[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(settings, error) from error
    return listener


def _listen(listener: socket.socket, settings: Settings) -> None:
    try:
        listener.listen(socket.SOMAXCONN)
    except OSError as error:  # two that start together can both bind the port
        raise _cannot_listen(settings, error) from error


def _cannot_listen(settings: Settings, cause: Exception) -> SetupError:
    return SetupError(
        f"Cannot listen on {settings.host}, port {settings.port}: {cause}. "
        "Choose another with --host or --port."
    )


def _prepare(settings: Settings) -> Context:
    problems = load_problems(settings.problems_dir)
    database = installation.open_database(settings)
    if settings.workers:
        claim_right_to_judge(settings.data_dir)
    log.info("Checking the sandbox and the languages.")
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(open_machine, settings, settings.cache_dir)
        installation.install_problems(database, problems.values())
        queue = JobQueue(open_engine(database.url, durable=False))
        machine = opening.result()
    _log_machine(machine)
    _create_first_instructor(database)
    return Context(settings, database, queue, machine, problems)


def _log_machine(machine: Machine) -> None:
    if machine.host is None:
        log.warning("Source submissions will be refused. %s", machine.why_no_sandbox)
        return
    log.info("Isolation: %s.", ", ".join(machine.host.isolation.layers))
    log.info("Languages: %s.", ", ".join(machine.toolchains) or "none")
    if missing := [each for each in machine.statuses if each not in machine.toolchains]:
        log.info("Not working here: %s. `gridjudge doctor` says why.", ", ".join(missing))


def _create_first_instructor(database: Database) -> None:
    if admin := installation.create_first_instructor(database):
        print(
            f"\nCreated the instructor {admin.username}. Its token is shown only once.\n\n"
            f"    user:  {admin.username}\n    token: {admin.token}\n",
            flush=True,
        )


def _announce(context: Context, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    address = f"[{host}]" if ":" in host else host
    print(
        f"gridjudge is ready at http://{address}:{port}/ (data in {context.settings.data_dir})",
        flush=True,
    )
