"""Exams on a real server: addresses behind a proxy, attempts and withheld verdicts."""

import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import all_items, events, refusal
from tests.support.course import as_json, in_days
from tests.support.packages import DIFFERENCE, SMALL_SUMS, SUM, imported, modern
from tests.support.server import Server, run_command

_numbers = itertools.count(1)
LAB, HOME = "10.1.2.3", "192.0.2.9"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("exams"), languages="python") as running:
        yield running


def exam_for(server, student, **settings):
    """Its slug, which is also its problem's."""
    slug = f"exam-{next(_numbers)}"
    imported(server.admin, slug, modern(), hidden=True)
    server.admin.patch(f"/users/{student.username}", json={"section": slug}).raise_for_status()
    times = as_json(opens_at=in_days(-1), due_at=in_days(1))
    body = {
        "slug": slug,
        "title": "Exam",
        "problems": [slug],
        "sections": [slug],
        **times,
        **settings,
    }
    server.admin.post("/assignments", json=body).raise_for_status()
    return slug


def send(student, slug, source=SUM):
    return student.post(
        f"/problems/{slug}/submissions", json={"language": "python", "source": source}
    )


def test_only_the_address_that_the_trusted_proxy_saw_counts(server, student):
    slug = exam_for(
        server, student, duration_minutes=60, allowed_networks=["10.1.2.0/24", "2001:db8::/32"]
    )
    assert "127.0.0.1" in refusal(student.post(f"/assignments/{slug}/start"), 403)
    student.headers["X-Forwarded-For"] = LAB
    assert student.post(f"/assignments/{slug}/start").status_code == 200
    sent = student.judged(slug, language="python", source=SUM)["id"]
    # The proxy adds the address that it sees to whatever the student claims.
    student.headers["X-Forwarded-For"] = f"{LAB}, {HOME}"
    assert HOME in refusal(send(student, slug), 403)
    refusal(student.get(f"/problems/{slug}/cases"), 403)
    refusal(student.get(f"/submissions/{sent}/source"), 404)
    for address in (f"::ffff:{LAB}", "2001:db8::7"):
        student.headers["X-Forwarded-For"] = address
        assert student.get(f"/problems/{slug}").status_code == 200
    [row] = all_items(server.admin, f"/assignments/{slug}/sittings")
    seen = [(each["address"], each["refused"]) for each in row["visits"]]
    assert (seen[:3], row["address_changes"]) == (
        [("127.0.0.1", True), (LAB, False), (HOME, True)],
        4,
    )


def test_attempts_are_limited_and_a_compile_error_uses_none(server, student):
    slug = exam_for(server, student, max_attempts=2)
    assert student.judged(slug, language="python", source="def (")["verdict"] == "CE"
    assert student.judged(slug, language="python", source=DIFFERENCE)["verdict"] == "WA"
    assert student.get(f"/assignments/{slug}").json()["scores"][0]["attempts_left"] == 1
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: send(student, slug), range(6)))
    assert sorted(each.status_code for each in answers) == [202] + [409] * 5
    assert "allows 2 attempts" in refusal(send(student, slug), 409)


def test_a_right_and_a_wrong_program_look_alike_until_the_release(server, student, tmp_path):
    slug = exam_for(server, student, withhold_results=True)

    def seen(source):
        sent = send(student, slug, source).json()["id"]
        with student.stream("GET", f"/submissions/{sent}/events") as stream:
            told = list(events(stream))
        assert all(
            state["cases_total"] == 1 >= len(state["verdicts"])
            for name, state in told
            if name == "progress"
        )
        view = student.get(f"/submissions/{sent}").json()
        assert told[-1][1] == view
        for case in view["cases"]:
            del case["time_ms"], case["memory_kb"]
        explanation = student.get(f"/submissions/{sent}/explanation").json()
        return json.dumps([view | {"id": 0, "created_at": ""}, explanation])

    assert seen(SUM) == seen(SMALL_SUMS)
    assert "passes 1 of 1 samples" in seen(SUM)
    assert "passes 0 of 1 samples" in seen(DIFFERENCE)
    assert student.judged(slug, language="python", source="def (")["verdict"] == "CE"
    (program := tmp_path / "a.py").write_text(SUM)
    done = run_command("submit", program, "--problem", slug, url=server.url, token=student.token)
    assert (done.returncode, b"passes 1 of 1" in done.stdout) == (17, True), done.stderr
    server.admin.patch(f"/assignments/{slug}", json={"feedback_released": True})
    assert {each["verdict"] for each in all_items(student, "/submissions")} == {"AC", "WA", "CE"}
