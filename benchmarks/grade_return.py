"""How fast a class's grades reach an LMS, and what a dead LMS does to verdicts and to another LMS.

python -m benchmarks.grade_return [--students 300] [--delay-ms 200] [--probes 30]
"""

import argparse
import json
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sqlalchemy import select

from app.db.base import now
from app.db.models.accounts import Identity, User
from app.db.models.assignments import Assignment
from app.db.models.lti import LtiContext, LtiMember, LtiPlatform, LtiResourceLink
from app.domain.permissions import CourseRole, Role
from app.services.accounts.users import OPERATOR
from app.services.lms import grade_service, platforms
from app.services.operations import startup
from benchmarks import people
from benchmarks.burst import SLUG
from benchmarks.fairness import ORDINARY
from benchmarks.figures import spread
from benchmarks.people import API, Person
from benchmarks.server import Judge, started_judge

PATIENCE_SECONDS = 300


class Lms(ThreadingHTTPServer):
    """It checks nothing, because it shares the judge's cores. Without `delay`, it never answers."""

    request_queue_size = 64

    def __init__(self, delay: float | None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.delay = f"http://127.0.0.1:{self.server_port}", delay
        self.scores: dict[str, float] = {}
        self.calls = 0
        self.closing = threading.Event()


class _Handler(BaseHTTPRequestHandler):
    server: Lms

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls += 1
        # So that it is the scores that hang.
        self.server.closing.wait(self.server.delay or (0 if self.path == "/token" else None))
        if self.path != "/token":
            score = json.loads(body)
            self.server.scores[score["userId"]] = score.get("scoreMaximum")
        with suppress(ConnectionError):
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(b'{"access_token": "any", "expires_in": 3600}')


@contextmanager
def linked_lms(judge: Judge, delay: float | None) -> Iterator[Lms]:
    """With every student, and a column for the one assignment, as launches would have left them."""
    with Lms(delay) as lms:
        threading.Thread(target=lms.serve_forever, daemon=True).start()
        urls = {f"{name}_url": f"{lms.url}/{name}" for name in ("auth", "token", "jwks")}
        new = platforms.NewPlatform.model_validate(
            {"issuer": lms.url, "client_id": "judge", "deployment_ids": ["1"], **urls}
        )
        with closing(startup.connect(judge.settings)) as database, database.write() as session:
            platform: LtiPlatform = platforms.add(session, OPERATOR, new)
            assignment = session.scalars(select(Assignment)).one()
            course = LtiContext(platform=platform, course=assignment.course, deployment_id="1")
            course.lms_id, course.title, course.grade_scopes = "1", "", [grade_service.SCORE_SCOPE]
            link = LtiResourceLink(context=course, assignment=assignment, lms_id="1", wanted="")
            link.line_item_url = f"{lms.url}/column"
            session.add(link)
            session.flush()
            for user in session.scalars(select(User).filter_by(role=Role.STUDENT)).all():
                own = {"user_id": user.id, "subject": user.username}
                session.add(Identity(**own, provider=platform.provider))
                session.add(LtiMember(**own, context_id=course.id, role=CourseRole.STUDENT))
        try:
            yield lms
        finally:
            lms.closing.set()
            lms.shutdown()


def verdict_seconds(student: Person) -> float:
    answer = student.submit(SLUG, ORDINARY, wait=True)
    if (verdict := answer.json()["verdict"]) != "AC":
        raise RuntimeError(f"The program got {verdict}.")
    return answer.seconds


def closed_class(judge: Judge, count: int) -> list[Person]:
    """Their assignment has closed, so each of them has a grade to send."""
    opens, due = ((now() - timedelta(days=days)).isoformat() for days in (2, 1))
    body = {"slug": "work", "title": "Work", "problems": [SLUG], "opens_at": opens, "due_at": due}
    people.instructor(judge).ask(f"{API}/assignments", body).checked()
    return people.students(judge, count)


def delivery_seconds(judge: Judge, lms: Lms, count: int) -> float:
    """From an edit that changes every student's grade until the LMS has them all."""
    teacher, points, started = people.instructor(judge), 50, time.perf_counter()
    teacher.ask(f"{API}/assignments/work", {"points": {SLUG: points}}, "PATCH").checked()
    while list(lms.scores.values()).count(points) < count:
        if time.perf_counter() - started > PATIENCE_SECONDS:
            raise RuntimeError("The grades did not arrive.")
        time.sleep(0.05)
    return time.perf_counter() - started


def measure(judge: Judge, unlinked: Judge, count: int, delay: float, probes: int) -> None:
    pairs = list(zip(closed_class(unlinked, count), closed_class(judge, count), strict=True))
    for student in pairs[0] * 3:
        verdict_seconds(student)
    with linked_lms(judge, None) as dead:
        while dead.calls < 2:
            time.sleep(0.05)
        # In turns, because the machine's speed drifts.
        times = [(verdict_seconds(one), verdict_seconds(other)) for one, other in pairs[:probes]]
        print(f"Verdicts with no LMS: {spread([each[0] for each in times])}")
        print(f"Verdicts while the LMS hangs: {spread([each[1] for each in times])}", flush=True)
        with linked_lms(judge, delay) as lms:
            seconds = delivery_seconds(judge, lms, count)
        print(f"{count} grades to a second LMS, while the first hangs: {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--delay-ms", type=int, default=200, help="the LMS's time for a request")
    parser.add_argument("--probes", type=int, default=30, help="submissions for each figure")
    options = parser.parse_args()
    with (
        started_judge(languages="c") as judge,
        started_judge(languages="c") as unlinked,
    ):
        measure(judge, unlinked, options.students, max(1, options.delay_ms) / 1000, options.probes)


if __name__ == "__main__":
    main()
