"""gridjudge serve."""

import gc
import signal
import socket
import threading
from types import FrameType

import uvicorn
from fastapi import FastAPI

from app.api.application import create_application
from app.cli import starting
from app.db.database import Database
from app.domain.errors import SetupError
from app.domain.wording import say
from app.http.observing import observed
from app.http.pacing import Pacing
from app.services.core.context import Context
from app.services.operations import startup
from app.services.submissions.remote_updates import relay_news
from app.settings import Settings
from app.web.site import add_pages
from app.worker.runner import Runner

REQUEST_PATIENCE_SECONDS = 3


class Server(uvicorn.Server):
    def __init__(self, context: Context, runner: Runner | None) -> None:
        super().__init__(
            uvicorn.Config(
                observed(create_application(context, _add_pages_and_pacing)),
                log_config=None,
                access_log=False,
                lifespan="off",
                ws="none",
                server_header=False,
                forwarded_allow_ips=list(context.settings.trusted_proxies),
                timeout_graceful_shutdown=REQUEST_PATIENCE_SECONDS,
            )
        )
        self._context, self._runner = context, runner

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._context.changes.closing = True
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._context.changes.wake_all()
        if self._runner:
            self._runner.take_no_more()
        await super().shutdown(sockets)


def _add_pages_and_pacing(application: FastAPI) -> None:
    add_pages(application)
    application.add_middleware(Pacing)


def run_server(settings: Settings) -> None:
    starting.begin(settings)
    listener = _bind(settings)
    context, identity = starting.prepare(settings, serves=True)
    _create_first_instructor(context.database)
    _listen(listener, settings)
    runner = Runner(context, identity) if identity else None
    threading.Thread(target=relay_news, args=[context], daemon=True).start()
    server = Server(context, runner)
    # uvicorn raises the signal again once it has stopped, which would skip what follows.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    # A full collection holds up every request. It need not visit what the start has built.
    gc.collect()
    gc.freeze()
    # A page of history makes thousands of objects, and keeps none.
    gc.set_threshold(10_000)
    gc.enable()
    _announce(context, listener)
    server.run([listener])
    starting.end(context, runner)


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
    message = say(
        "Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port."
    )
    return SetupError("cannot-listen", message, host=settings.host, port=settings.port, cause=cause)


def _create_first_instructor(database: Database) -> None:
    if admin := startup.create_first_instructor(database):
        print(
            f"\nCreated the instructor {admin.username}. This is shown only once.\n\n"
            f"    user: {admin.username}\n"
            f"    password: {admin.password}\n"
            f"    token: {admin.token}\n",
            flush=True,
        )


def _announce(context: Context, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    address = f"[{host}]" if ":" in host else host
    place = context.settings.data_dir if context.database.is_sqlite else context.database
    print(f"gridjudge is ready at http://{address}:{port}/ (data in {place})", flush=True)
