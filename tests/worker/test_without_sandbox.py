"""No program ever runs unconfined."""

from tests.support.api import SUBMIT, all_items, refusal, right_answers
from tests.support.programs import ACCEPTED, SLUG
from tests.support.server import Server


def test_source_is_refused_with_the_reason_and_answers_work(tmp_path):
    with Server(tmp_path, runtime_dir=tmp_path / "missing") as server:
        student = server.new_user()
        assert all_items(student, "/languages") == []
        assert "GRIDJUDGE_RUNTIME_DIR" in refusal(student.post(SUBMIT, json=ACCEPTED), 422)
        assert student.judged(SLUG, answers=right_answers(server))["verdict"] == "AC"
        assert "Source submissions will be refused" in server.log
