"""The users of a load benchmark. They share the judge's cores, so their client is a light one."""

import json
import secrets
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import select

from app.db.base import now
from app.db.models.accounts import BrowserSession, Token, User
from app.domain.permissions import MAIN_COURSE, CourseRole, Role
from app.services.accounts import hashing, sessions
from app.services.accounts.memberships import Enrolments, find_course
from app.services.accounts.users import OPERATOR
from app.services.operations import startup
from app.web import security
from benchmarks.server import Judge
from benchmarks.workloads import Program

API = "/api/v1"
# Another commit has other tables, so its own benchmarks fill them.
LOG_IN_THERE = """
import sys, types
from benchmarks import people, server
data_dir, role, *names = sys.argv[1:]
judge = types.SimpleNamespace(address="", settings=server.Settings(data_dir=data_dir))
print(*(each.secret for each in people.log_in(judge, names, people.Role(role))))
"""


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    seconds: float
    location: str

    def checked(self) -> "Answer":
        if self.status >= 400:
            raise RuntimeError(f"Status {self.status}: {self.body[:500]!r}")
        return self

    def json(self) -> Any:
        return json.loads(self.checked().body)


@dataclass(frozen=True)
class Person:
    """Has a token for the API, and is logged in to the pages."""

    address: str
    secret: str

    def ask(self, path: str, body: object = None, method: str = "POST") -> Answer:
        """A GET, or with `body` that `method`, on a new connection."""
        return self._send(
            path, None if body is None else json.dumps(body), "application/json", method
        )

    def submit_from_page(self, slug: str, program: Program) -> Answer:
        form = {"language": program.language, "source": program.varied()}
        sent = urlencode(form | {security.CSRF_FIELD: security.csrf_token(self.secret)})
        return self._send(f"/problems/{slug}", sent, "application/x-www-form-urlencoded")

    def submit(self, slug: str, program: Program, *, wait: bool = False) -> Answer:
        body = {"language": program.language, "source": program.varied()}
        return self.ask(f"{API}/problems/{slug}/submissions?wait={wait}", body)

    def watch(self, page: str) -> None:
        """As a browser does: opens a submission's page, and follows it until it has a verdict."""
        self.ask(page).checked()
        with closing(HTTPConnection(self.address, timeout=3600)) as connection:
            connection.request("GET", f"{page}/events", headers=self._credentials)
            if b"event: judged\n" not in connection.getresponse():
                raise RuntimeError(f"The events of {page} ended without a verdict.")
        self.ask(f"{page}/result").checked()

    @property
    def _credentials(self) -> dict[str, str]:
        cookie = f"gridjudge_session={self.secret}"
        return {"Authorization": f"Bearer {self.secret}", "Cookie": cookie}

    def _send(self, path: str, body: str | None, media_type: str, method: str = "POST") -> Answer:
        headers = self._credentials | {"Content-Type": media_type}
        started = time.perf_counter()
        with closing(HTTPConnection(self.address, timeout=3600)) as connection:
            connection.request("GET" if body is None else method, path, body, headers)
            response = connection.getresponse()
            content, location = response.read(), response.getheader("Location", "")
        return Answer(response.status, content, time.perf_counter() - started, location)


def log_in(judge: Judge, names: Iterable[str], role: Role = Role.STUDENT) -> list[Person]:
    """Creates those who are new. It writes to the database, because hashing passwords is slow."""
    if judge.checkout:
        command = [sys.executable, "-c", LOG_IN_THERE, str(judge.settings.data_dir), role, *names]
        printed = subprocess.check_output(command, cwd=judge.checkout, text=True)
        return [Person(judge.address, secret) for secret in printed.split()]
    people = []
    with closing(startup.connect(judge.settings)) as database, database.write() as session:
        for name in names:
            known = session.scalar(select(User).filter_by(username_key=name))
            session.add(user := known or User(username=name, username_key=name, role=role))
            session.flush()
            if not known:
                main = Enrolments(session, find_course(session, MAIN_COURSE), [user.id])
                main.place(OPERATOR, user, CourseRole.STUDENT, [])
            secret = "gj_" + secrets.token_urlsafe(32)
            owned = {"user_id": user.id, "sha256": hashing.digest(secret)}
            session.add(Token(**owned, label="benchmark"))
            session.add(BrowserSession(**owned, expires_at=now() + sessions.LIFETIME))
            people.append(Person(judge.address, secret))
    return people


def students(judge: Judge, count: int) -> list[Person]:
    return log_in(judge, (f"student{number}" for number in range(count)))


def instructor(judge: Judge) -> Person:
    return log_in(judge, ["instructor"], Role.INSTRUCTOR)[0]


def unfinished_jobs(teacher: Person, *queues: str) -> int:
    listed = teacher.ask(f"{API}/status").json()["queues"]
    return sum(each["waiting"] + each["running"] for each in listed if each["name"] in queues)


def wait_until_drained(teacher: Person, *queues: str) -> None:
    while unfinished_jobs(teacher, *queues):
        time.sleep(0.5)
