"""What the course's pages say while submissions wait, run or have failed."""

import pytest

from tests.support.course import as_json, in_days
from tests.support.processes import gated_program, release
from tests.support.programs import GATED, SLUG
from tests.support.server import Server, Worker
from tests.web.support import assign, new_reader

pytestmark = pytest.mark.slow


def test_scores_that_are_not_final_are_flagged(tmp_path):
    with Server(tmp_path / "server", languages="c", workers=0) as server:
        instructor, student = new_reader(server, "instructor"), server.new_user()
        assert "Set up your course" in instructor.page("/teach").text
        server.admin.patch(f"/problems/{SLUG}", json={"time_limit_ms": 30_000}).raise_for_status()
        slug = assign(server, student)["slug"]
        path = f"/assignments/{slug}/extensions/{student.username}"
        server.admin.put(path, json=as_json(due_at=in_days(3))).raise_for_status()
        submission_id = student.submit(SLUG, **GATED)["id"]

        def flagged(book):
            page = instructor.page(f"/teach/assignments/{book}?show=flagged")
            return page.text.partition("Download all rows")[2]

        for address in ("/teach", "/teach/status"):
            assert "No worker is running" in instructor.page(address).text
        assert "Jobs waiting1" in instructor.page("/teach/status").text
        assert "no verdict yet: 1" in instructor.page(f"/teach/assignments/{slug}").text
        assert "No verdict yet" in flagged(slug)
        assert "No verdict yet" in flagged("_gradebook")
        assert "Extension" in flagged(slug)

        with Worker(server, tmp_path / "worker") as worker:
            waiting = gated_program(worker)
            assert instructor.page("/teach/status").find("a", href=f"/submissions/{submission_id}")
            release(waiting)
            student.verdict_of(submission_id)
        assert "Nobody matches" in flagged(slug)

        server.sql("UPDATE submissions SET verdict = 'JE', score = 0")
        for address in ("/teach", f"/teach/assignments/{slug}"):
            assert "need a rejudge: 1" in instructor.page(address).text
        assert "Judge error" in flagged(slug)
        instructor.close()
