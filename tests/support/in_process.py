"""The real application inside the test's process: a real database, but no port and no worker."""

from contextlib import ExitStack

import httpx
from anyio.from_thread import start_blocking_portal

from tests.support import databases
from tests.support.server import Clients
from tests.support.wiring import running_application


class InProcessServer(Clients):
    """Stands where a `Server` would, for tests of rules and permissions.

    It queues jobs and never runs them. An exception in the application is raised in the test.
    `database` is "sqlite" or "postgresql". Other keyword arguments are settings.
    """

    # Only a name in requests: nothing connects to it.
    url = "http://gridjudge.invalid"

    def __init__(self, folder, database="sqlite", **settings):
        super().__init__()
        self.data_dir = folder / "data"
        self.data_dir.mkdir(mode=0o700, parents=True)
        self.settings = {
            "languages": "c,cpp,python",
            "submissions_per_minute": 0,
            # No verdict will come.
            "wait_seconds": 0,
            "database_url": databases.database_with_problems(database, self.data_dir),
        } | settings

    def __enter__(self):
        with ExitStack() as stack:
            application, self.admin_token = stack.enter_context(
                running_application(self.data_dir, self.settings)
            )
            portal = stack.enter_context(start_blocking_portal())
            self.transport = _BlockingTransport(application, portal)
            self.admin = self.client(self.admin_token, "admin")
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self.close_clients()
        self._running.close()

    def sql(self, statement, *values):
        """Runs one statement on its database. `?` marks a value."""
        return databases.run_sql(self.settings["database_url"], self.data_dir, statement, values)


class _BlockingTransport(httpx.BaseTransport):
    """Lets a blocking client use httpx's ASGI transport, which is asynchronous."""

    def __init__(self, application, portal):
        self._asgi, self._portal = httpx.ASGITransport(application), portal

    def handle_request(self, request):
        request.read()
        return self._portal.call(self._exchange, request)

    async def _exchange(self, request):
        response = await self._asgi.handle_async_request(request)
        body = b"".join([part async for part in response.aiter_raw()])
        return httpx.Response(
            response.status_code, headers=response.headers, stream=httpx.ByteStream(body)
        )
