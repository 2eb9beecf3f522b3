"""Tries every route and page as a student who is locked down."""

import re

import pytest
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from app.web.site import add_pages
from tests.support.api import all_items
from tests.support.course import as_json, in_days
from tests.support.packages import imported, modern
from tests.web.support import new_reader

pytestmark = pytest.mark.in_process
# In everything that the student wrote or was given before the exam.
NOTES = "crib-note"
PROGRAM = {"language": "python", "source": f"# {NOTES}\n"}
# These would end the lock-down, or the student's login.
LEFT_OUT = re.compile(r"POST /logout|(DELETE|POST) .*/tokens/.*|DELETE .*/tokens")


def made(response):
    assert response.is_success, response.text
    return response.json()


@pytest.fixture(scope="module")
def room(site):
    """A student with homework in two courses, who is also an assistant in a third."""
    admin, student = site.admin, new_reader(site)
    api, name = student.api, student.username
    homework = {
        "statement/problem.en.md": NOTES,
        "attachments/main.py": NOTES,
        "data/sample/1.in": NOTES,
        "exercise/python3/starter.py": NOTES,
    }
    imported(admin, "homework", modern(homework, f"keywords: [{NOTES}]\n"))
    imported(admin, "paper", modern())
    times = as_json(opens_at=in_days(-1), due_at=in_days(1))
    for course, role in (("other", "student"), ("taught", "assistant")):
        made(admin.post("/courses", json={"slug": course, "title": course}))
        made(admin.put(f"/courses/{course}/members/{name}", json={"role": role}))
    pupil = site.new_user()
    made(admin.put(f"/courses/taught/members/{pupil.username}", json={"role": "student"}))
    work = {
        "slug": "homework",
        "title": NOTES,
        "text": NOTES,
        "problems": ["homework", "paper"],
        "scoreboard": "ioi",
        **times,
    }
    for course in ("main", "other", "taught"):
        made(admin.post(f"/courses/{course}/assignments", json=work | {"feedback_released": True}))
    sent = [
        api.submit("homework", **PROGRAM),
        api.submit("paper", **PROGRAM),
        pupil.submit("homework", **PROGRAM),
    ]
    made(
        admin.post(
            "/assignments/homework/comments", json={"submission_id": sent[0]["id"], "text": NOTES}
        )
    )
    made(api.post(f"/users/{name}/tokens", json={"label": NOTES}))
    values = {
        "slug": ["homework"],
        "course": ["main", "other", "taught"],
        "submission_id": [each["id"] for each in sent],
        "trial_id": [
            made(api.post(f"/problems/{slug}/trials", json=PROGRAM | {"input": NOTES}))["id"]
            for slug in ("homework", "paper")
        ],
        "request_id": [
            made(
                api.post(
                    "/assignments/homework/regrade-requests",
                    json={"problem": "paper", "text": NOTES},
                )
            )["id"]
        ],
        "case_id": [each["id"] for each in all_items(api, "/problems/homework/cases")],
        "username": [name, pupil.username],
        "problem": ["homework"],
        "name": ["main.py"],
        "file_name": ["main.py"],
    }
    exam = {
        "slug": "exam",
        "title": "Exam",
        "problems": ["paper"],
        "lock_down": True,
        "duration_minutes": 60,
        "scoreboard": "icpc",
    }
    made(
        admin.post(
            "/assignments", json=exam | times | {"duration_minutes": None, "lock_down": False}
        )
    )
    # Before it becomes an exam, for nobody can ask about one that they have not started.
    for path in (
        "/assignments/exam",
        "/assignments/homework",
        "/courses/other/assignments/homework",
    ):
        asked = made(api.post(f"{path}/questions", json={"text": NOTES, "problem": "paper"}))
        made(admin.put(f"{path}/questions/{asked['id']}/answer", json={"text": NOTES}))
    made(admin.patch("/assignments/exam", json={"duration_minutes": 60, "lock_down": True}))
    for course in ("main", "other", "taught"):
        path = f"/courses/{course}/assignments/homework"
        made(admin.post(f"{path}/announcements", json={"text": NOTES, "problem": "paper"}))
    made(pupil.post(f"{path}/questions", json={"text": NOTES}))
    return student, values


def addresses(site, values):
    application = FastAPI(openapi_url=None)
    add_pages(application)
    routes = [
        (method, route.path_format)
        for route in iter_route_contexts(application.routes)
        for method in route.methods
    ]
    paths = site.admin.get(f"{site.url}/openapi.json").json()["paths"]
    routes += [(method.upper(), path) for path in paths for method in paths[path]]
    for method, path in routes:
        filled = [path]
        for name in re.findall(r"\{(\w+)\}", path):
            filled = [
                each.replace(f"{{{name}}}", str(value))
                for each in filled
                for value in values.get(name, [1])
            ]
        yield from ((method, each) for each in filled if not LEFT_OUT.fullmatch(f"{method} {each}"))
    for submission in values["submission_id"]:
        for query in ("edit", "companions"):
            yield "GET", f"/problems/paper?{query}={submission}"
    for path in (
        "/problems/paper",
        "/assignments/exam",
        "/assignments/exam/scoreboard",
        "/submissions?problem=paper",
        "/submissions?assignment=homework",
    ):
        yield from (("GET", path), ("GET", f"/api/v1{path}"))
    yield "GET", "/api/v1/problems/paper/worth"
    yield "GET", "/api/v1/assignments/exam/questions"
    for course in values["course"]:
        for query in ("", "&assignment=homework", "&assignment=exam", "&problem=paper"):
            yield "GET", f"/exam-clock?course={course}{query}"


def answer(site, student, method, path):
    if path.startswith("/api/"):
        return student.api.request(
            method, site.url + path, json=None if method == "GET" else PROGRAM
        )
    return student.get(path) if method == "GET" else student.send_form(path, PROGRAM)


def test_no_route_gives_a_locked_down_student_their_other_work(site, room):
    student, values = room
    tried = list(addresses(site, values))
    # A stream of events waits for a verdict, which never comes here.
    reads = [path for method, path in tried if method == "GET" and not path.endswith("/events")]
    told = [path for path in reads if NOTES in answer(site, student, "GET", path).text]
    assert len(told) > 40

    made(student.api.post("/assignments/exam/start"))
    stored = site.sql("SELECT count(*) FROM submissions")
    for method, path in tried:
        response = answer(site, student, method, path)
        assert response.status_code < 500 or "health" in path or "ready" in path, (method, path)
        # A refused form shows what was typed into it.
        assert NOTES not in response.text or response.status_code == 422, (method, path)
        is_other_work = re.search(
            r"/(problems|assignments)/homework|/(submissions|trials|cases)/\d|/teach", path
        )
        assert not (is_other_work and response.status_code < 400), (method, path)
    assert site.sql("SELECT count(*) FROM submissions") == stored

    own = student.api.submit("paper", language="python", source="print(3)")
    assert [each["id"] for each in all_items(student.api, "/submissions")] == [own["id"]]
    assert [each["assignment"] for each in own["counts_for"]] == ["exam"]
    board = made(student.api.get("/assignments/exam/scoreboard/summary"))
    assert [(each["attempts"], each["pending"]) for each in board["own"]["cells"]] == [(0, 1)]
    made(student.api.post("/assignments/exam/hand-in"))
    assert all(NOTES in answer(site, student, "GET", path).text for path in told)
