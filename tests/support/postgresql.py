"""A private PostgreSQL cluster, in a temporary folder and on a loopback port of its own."""

import atexit
import itertools
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import psycopg
import pytest

from tests.support.ports import free_port

USER = "judge"
# PostgreSQL refuses to run as root.
NOBODY = 65534
# Its files need not survive a power cut.
OPTIONS = ("fsync=off", "shared_buffers=32MB", "max_connections=200", "unix_socket_directories=")


def _program(name):
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}")) or [shutil.which(name)]
    if found[-1] is None:
        pytest.skip("PostgreSQL is not installed.")
    drop = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"] if os.geteuid() == 0 else []
    # Even a test run that is killed leaves no cluster running.
    return ["setpriv", *drop, "--pdeathsig=QUIT", found[-1]]


class Cluster:
    def __init__(self):
        initdb = _program("initdb")
        # pytest's own temporary folder is closed to other users.
        self.folder = Path(tempfile.mkdtemp(prefix="gridjudge-postgresql-"))
        self.password = secrets.token_hex(12)
        self._numbers = itertools.count(1)
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            for path in (self.folder, self.folder / "password"):
                os.chown(path, NOBODY, NOBODY)
        options = ["--no-sync", "--auth=scram-sha-256", "--pwfile=password", "--encoding=UTF8"]
        subprocess.run(
            [*initdb, *options, "--locale=C.UTF-8", f"--username={USER}", "data"],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        self.port = free_port()
        self.start()

    def start(self):
        options = [f"--{each}" for each in (*OPTIONS, "listen_addresses=127.0.0.1")]
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                [*_program("postgres"), "-D", "data", "-p", str(self.port), *options],
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        while True:
            assert self._process.poll() is None, (self.folder / "log").read_text()
            try:
                return psycopg.connect(self.url("postgres")).close()
            except psycopg.OperationalError:
                time.sleep(0.05)

    def crash(self):
        """Drops every connection, and leaves the next start to recover from the log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)

    def url(self, name):
        return f"postgresql://{USER}:{self.password}@127.0.0.1:{self.port}/{name}"

    def new_database(self, copy_of="template0"):
        """Returns its URL. `copy_of` is the name or URL of another."""
        name = f"judge{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return self.url(name)


@cache
def cluster():
    """The one of this test process, started when it is first needed."""
    started = Cluster()
    atexit.register(started.close)
    return started
