"""Starts real `gridjudge serve` and `gridjudge worker` processes, and talks to them."""

import itertools
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx

from tests.support import databases

ROOT = Path(__file__).resolve().parents[2]
GRIDJUDGE = [sys.executable, "-m", "app.cli"]
PATIENCE_SECONDS = 120


def clean_environment(**settings):
    """The tests' own environment, with only the given GRIDJUDGE_ settings."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith("GRIDJUDGE_")}
    return kept | {f"GRIDJUDGE_{name.upper()}": str(value) for name, value in settings.items()}


def run_command(*arguments, stdin=b"", **settings):
    return subprocess.run(
        [*GRIDJUDGE, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=ROOT,
        env=clean_environment(**settings),
        timeout=PATIENCE_SECONDS,
        check=False,
    )


def wait_until(condition, what="the condition"):
    """Returns the condition's first true value. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return value


class Client(httpx.Client):
    def __init__(self, server, token=None, username=None):
        super().__init__(
            base_url=f"{server.url}/api/v1",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=PATIENCE_SECONDS,
            transport=server.transport,
            trust_env=False,
        )
        self.token = token
        self.username = username

    def submit(self, slug, **body):
        """Submits JSON, and returns the queued submission."""
        response = self.post(f"/problems/{slug}/submissions", json=body)
        assert response.status_code == 202, response.text
        return response.json()

    def judged(self, slug, **body):
        response = self.post(f"/problems/{slug}/submissions?wait=true", json=body)
        assert response.status_code == 201, response.text
        return response.json()

    def judged_file(self, slug, path):
        files = {"file": (path.name, path.read_bytes())}
        response = self.post(f"/problems/{slug}/submissions?wait=true", files=files)
        assert response.status_code == 201, response.text
        return response.json()

    def verdict_of(self, submission_id):
        def finished():
            submission = self.get(f"/submissions/{submission_id}").json()
            return submission if submission["status"] == "done" else None

        return wait_until(finished, f"submission {submission_id}")


class Clients:
    """Makes a server's API clients and users. The server supplies `url` and `admin`."""

    # How requests reach the application. None means over the network.
    transport = None

    def __init__(self):
        self._numbers = itertools.count(1)
        self._clients = []

    def client(self, token=None, username=None):
        self._clients.append(Client(self, token, username))
        return self._clients[-1]

    def new_user(self, role="student"):
        username = f"{role}{next(self._numbers)}"
        response = self.admin.post("/users", json={"username": username, "role": role})
        assert response.status_code == 201, response.text
        return self.client(response.json()["token"], username)

    def close_clients(self):
        for client in self._clients:
            client.close()


class Process:
    """Keyword arguments are settings. `start` may be called again after `stop` or `kill`."""

    def __init__(self, data_dir, log_file, settings, command=GRIDJUDGE, cwd=ROOT):
        self.data_dir, self.log_file, self.settings = data_dir, log_file, settings
        self._command, self._cwd = command, cwd
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        """What the latest start has printed."""
        return self.log_file.read_text()

    def start(self, **changed_settings):
        self.settings |= changed_settings
        self.launch()
        return self.wait_until_ready()

    def launch(self):
        with self.log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [*self._command, *self._arguments(), "--data-dir", self.data_dir],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self._cwd,
                env=clean_environment(**self.settings),
            )

    def _announcement(self, pattern):
        def announced():
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        return wait_until(announced, pattern)[1]

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(PATIENCE_SECONDS)
            finally:
                self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def sql(self, statement, *values):
        """Runs one statement on its database. `?` marks a value."""
        url = self.settings.get("database_url")
        return databases.run_sql(url, self.data_dir, statement, values)


class Worker(Process):
    """Judges for a server: from the same folder on SQLite, from one of its own on PostgreSQL."""

    def __init__(self, server, folder, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        data_dir = folder / "data" if "database_url" in server.settings else server.data_dir
        if not data_dir.exists():
            databases.furnish_folder(data_dir)
        settings = server.settings | {"workers": 1} | settings
        super().__init__(data_dir, folder / "worker.log", settings)

    def _arguments(self):
        return ["worker"]

    def wait_until_ready(self):
        self.id = self._announcement(r"worker (\S+) is ready")
        return self


class Server(Process, Clients):
    """`database` is "sqlite" or "postgresql". Only a `fresh` one makes its own problems' cases."""

    def __init__(
        self, folder, command=GRIDJUDGE, cwd=ROOT, database="sqlite", fresh=False, **settings
    ):
        defaults = {
            "languages": "c,cpp,python",
            "submissions_per_minute": 0,
            "wait_seconds": PATIENCE_SECONDS - 10,
            "workers": 2,
        }
        super().__init__(folder / "data", folder / "server.log", defaults | settings, command, cwd)
        Clients.__init__(self)
        folder.mkdir(parents=True, exist_ok=True)
        if fresh or command != GRIDJUDGE or "database_url" in settings or self.data_dir.exists():
            url = databases.empty_database(database)
        else:
            databases.furnish_folder(self.data_dir)
            url = databases.database_with_problems(database, self.data_dir)
        if url:
            self.settings["database_url"] = url
        self.admin_token = None
        self.port = 0

    def __exit__(self, *_):
        self.stop()
        self.close_clients()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def _arguments(self):
        # A restart keeps the port, so that clients go on working.
        return ["serve", "--port", str(self.port)]

    def wait_until_ready(self):
        self.port = int(self._announcement(r"ready at http://127\.0\.0\.1:(\d+)/"))
        if token := re.search(r"token: +(gj_\S+)", self.log):
            self.admin_token = token[1]
            self.admin = self.client(self.admin_token, "admin")
        return self
