"""Tries every route as a classmate of somebody whose results are frozen."""

import re

import pytest

from tests.support.contests import board, rejudge, reveal, send, set_contest
from tests.support.exams import at
from tests.support.term import ok, running_term
from tests.web.access.test_course_roles import logged_in
from tests.web.support import MARKUP, assert_stays_text
from tests.web.test_lock_down import addresses, answer

pytestmark = pytest.mark.in_process
# They tell of the server, or never end.
LEFT_OUT = re.compile(r"/events$|/lti/|/healthz|/readyz")
RANDOM = re.compile(r'(nonce|"form_id" value)="\S+"')


@pytest.fixture
def term(site, monkeypatch):
    with running_term(site, monkeypatch) as running:
        yield running


def test_no_answer_to_a_classmate_depends_on_a_frozen_result(site, term):
    problem, rival, watcher = term.problem(), term.member(), logged_in(site, term.member())
    path = set_contest(term, problem, slug=problem, freeze_minutes=60)
    homework = set_contest(term, problem, due=999, scoreboard="ioi")
    own = send(term, 10, watcher.api, problem, "WA")
    frozen = [send(term, when, rival, problem, "WA") for when in (250, 260, 270)]
    send(term, 280, watcher.api, problem, "AC")
    at(term, 301)
    values = {
        "slug": [problem],
        "course": [term.slug],
        "submission_id": [own, frozen[0]],
        "username": [rival.username],
        "problem": [problem],
    }
    tried = [each for method, each in addresses(site, values) if method == "GET"]
    tried = [each for each in tried if not LEFT_OUT.search(each) and "/teach" not in each]
    for each in (path, homework):
        tried += [f"{each}/scoreboard?part=true", f"/api/v1{each}/scoreboard?view=public"]

    def answers():
        # Staff read first, to fill whatever is kept.
        board(term.admin, path)
        responses = {each: answer(site, watcher, "GET", each) for each in tried}
        return {
            each: (it.status_code, it.headers.get("etag"), RANDOM.sub("", it.text))
            for each, it in responses.items()
        }

    before = answers()
    for sent, verdict in zip(frozen, ("CE", "AC", None), strict=True):
        rejudge(term, sent, verdict)
    assert board(term.admin, path)[rival.username]["rank"] == 1
    after = answers()
    assert [each for each in tried if before[each] != after[each]] == []
    ok(reveal(term, path, "all"))
    assert answer(site, watcher, "GET", tried[-3]).headers["etag"] != before[tried[-3]][1]


def test_names_stay_text_and_an_own_row_goes_only_to_its_student(site, term):
    problem, readers = term.problem(), [logged_in(site, term.member()) for _ in range(2)]
    path = set_contest(term, problem, freeze_minutes=60, scoreboard_names="names")
    ok(site.admin.patch(f"/users/{readers[0].username}", json={"name": MARKUP}))
    send(term, 277, readers[0].api, problem, "AC")
    own, other = (each.get(f"{path}/scoreboard?part=true") for each in readers)
    assert_stays_text(other)
    assert ("✓277" in own.text, "277<" in other.text) == (True, False)
    seen = {"If-None-Match": own.headers["etag"]}
    statuses = [it.get(f"{path}/scoreboard?part=true", headers=seen).status_code for it in readers]
    assert statuses == [304, 200]


def test_a_board_that_was_left_open_takes_no_exam_s_session(site, term):
    reader = logged_in(site, term.member())
    path = set_contest(term, term.problem(), one_session=True)
    assert reader.get(f"{path}/scoreboard?part=true").status_code == 200
    ok(reader.api.get(f"{path}/scoreboard"))
    assert reader.get(f"{path}/scoreboard?part=true").json()["code"] == "other-session"
