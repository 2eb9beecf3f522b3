"""Times the pages and routes that list problems, in a large bank.

python -m benchmarks.problem_list [--problems 2000] [--database-url URL]
"""

import argparse
import re
import statistics
import time
from contextlib import closing
from random import Random

import httpx
from sqlalchemy import select

from app.db.models import Problem, ProblemKind
from app.db.models.courses import Course
from app.db.models.packages import StoredPackage
from app.domain.limits import Limits
from app.judge.rules import Rules
from app.services.operations import startup
from app.services.problems import revisions
from benchmarks.server import Judge, instructor_of, started_judge

REPEATS = 9
TAGS = [f"topic {number}" for number in range(60)]
PATHS = {
    "student": ("/", "/?q=路径+17", "/?tag=topic+7", "/submissions"),
    "teacher": (
        "/teach",
        "/teach/problems",
        "/teach/problems?q=path+17",
        "/teach/assignments/_new",
    ),
}
ROUTES = ("/problems", "/problems?q=路径+17", "/problem-summaries?limit=200", "/problem-tags")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=2000)
    parser.add_argument("--database-url", help="of an empty PostgreSQL database")
    options = parser.parse_args()
    with (
        started_judge(languages="python", database_url=options.database_url) as judge,
        instructor_of(judge) as api,
    ):
        store_problems(judge, options.problems)
        for name, paths in PATHS.items():
            with httpx.Client(base_url=f"http://{judge.address}", trust_env=False) as browser:
                log_in(api, browser, name)
                for path in paths:
                    report(name, browser, path)
        for path in ROUTES:
            report("API", api, path)


def store_problems(judge: Judge, count: int) -> None:
    """The course `main` owns them all, so its instructor has rights on each."""
    rng = Random(1)
    with closing(startup.open_database(judge.settings)) as database, database.write() as session:
        course_id = session.scalar(select(Course.id))
        for number in range(count):
            problem = Problem(
                slug=f"p{number}",
                kind=ProblemKind.PACKAGE,
                course_id=course_id,
                titles={"en": f"Shortest path {number}", "zh": f"最短路径 {number}"},
                statements={"en": "Find the way. " * 150},
                tags=rng.sample(TAGS, 3),
            )
            session.add(problem)
            session.flush()
            session.add(StoredPackage(problem_id=problem.id, version=1))
            revisions.first_revision(session, problem, Limits(1000, 256, 1024), Rules(), {})


def log_in(api: httpx.Client, browser: httpx.Client, name: str) -> None:
    api.post("/users", json={"username": name, "role": "student"}).raise_for_status()
    password = api.post(f"/users/{name}/password-reset").json()["password"]
    if name == "teacher":
        api.put(f"/courses/main/members/{name}", json={"role": "instructor"}).raise_for_status()
    [token, *_] = re.findall(r'name="csrf_token" value="([^"]+)"', browser.get("/login").text)
    browser.post("/login", data={"username": name, "password": password, "csrf_token": token})


def report(who: str, client: httpx.Client, path: str) -> None:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        response = client.get(path).raise_for_status()
        times.append(time.perf_counter() - started)
    median, size = statistics.median(times) * 1000, len(response.content) / 1000
    print(f"{who:8} {path:34} {median:5.0f} ms {size:5.0f} kB")


if __name__ == "__main__":
    main()
