"""Starts real `gridjudge serve` processes on loopback, and talks to them."""

import itertools
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx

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


class Server:
    """Keyword arguments are settings. `start` may be called again after `stop` or `kill`."""

    def __init__(self, folder, command=GRIDJUDGE, cwd=ROOT, **settings):
        self.data_dir = folder / "data"
        self.log_file = folder / "server.log"
        self.settings = {
            "languages": "c,cpp,python",
            "submissions_per_minute": 0,
            "wait_seconds": PATIENCE_SECONDS - 10,
            "workers": 2,
            **settings,
        }
        self._command, self._cwd = command, cwd
        self._numbers = itertools.count(1)
        self._clients = []
        self.process = self.admin_token = None
        self.port = 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        for client in self._clients:
            client.close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        """What the latest start has printed."""
        return self.log_file.read_text()

    def start(self, **changed_settings):
        """A restart keeps the port, so that clients go on working."""
        self.settings |= changed_settings
        with self.log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [*self._command, "serve", "--data-dir", self.data_dir, "--port", str(self.port)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self._cwd,
                env=clean_environment(**self.settings),
            )

        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"ready at http://127\.0\.0\.1:(\d+)/", self.log)

        self.port = int(wait_until(announced, "the server")[1])
        if token := re.search(r"token: (gj_\S+)", self.log):
            self.admin_token = token[1]
            self.admin = self.client(self.admin_token, "admin")
        return self

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(PATIENCE_SECONDS)
            finally:
                self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self, token=None, username=None):
        self._clients.append(Client(self, token, username))
        return self._clients[-1]

    def new_user(self, role="student"):
        username = f"{role}{next(self._numbers)}"
        response = self.admin.post("/users", json={"username": username, "role": role})
        assert response.status_code == 201, response.text
        return self.client(response.json()["token"], username)
