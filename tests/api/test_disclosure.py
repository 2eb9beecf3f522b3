"""What a program that tells all it reads can get back to its author."""

import pytest

from tests.support.api import SUBMIT, all_items, case_ids, events, finished_judgings, right_answers
from tests.support.programs import (
    CLASSIC_ANSWER,
    CLASSIC_MAP,
    ECHO,
    ECHO_AND_EXIT,
    ECHO_AND_RAISE,
    SLUG,
)

PUBLIC_FIELDS = {"case_id", "visibility", "verdict", "skipped"}


@pytest.fixture(scope="module")
def author(server):
    return server.new_user()


@pytest.fixture(
    scope="module", params=[ECHO, ECHO_AND_EXIT, ECHO_AND_RAISE], ids=["print", "exit", "raise"]
)
def views(request, server, author):
    """One submission and its rejudge, from every route that shows a result."""

    def send():
        key = {"Idempotency-Key": str(request.param_index)}
        return author.post(f"{SUBMIT}?wait=true", json=request.param, headers=key).json()

    first = send()
    path = f"/submissions/{first['id']}"
    server.admin.post(f"{path}/rejudge")
    return [
        first,
        *finished_judgings(author, first["id"]),
        send(),
        author.get(path).json(),
        all_items(author, "/submissions")[0],
        dict(events(author.get(f"{path}/events")))["verdict"],
    ]


def results(view, visibility):
    found = [case for case in view["cases"] if case["visibility"] == visibility]
    assert found
    return found


def test_a_hidden_case_shows_only_its_verdict(server, views):
    hidden_ids = case_ids(server, "hidden")
    for view in views:
        hidden = results(view, "hidden")
        assert [case["case_id"] for case in hidden] == hidden_ids
        for case in hidden:
            assert {key for key, value in case.items() if value is not None} == PUBLIC_FIELDS
            assert case["time_ms"] is case["memory_kb"] is None


def test_totals_and_times_are_coarse(views):
    for view in views:
        assert view["time_ms"] % 100 == view["memory_kb"] % 8192 == 0
        assert "." not in view.get("started_at", "") + view.get("finished_at", "")


def test_an_open_case_shows_the_run_but_nothing_of_the_answer(views):
    assert all(case["input"] and case["stderr"] for case in results(views[0], "open"))
    for view in views:
        for case in results(view, "open"):
            assert case["expected"] is None
            assert case["verdict"] == "RE" or case["message"] is None


def test_a_sample_shows_everything(views):
    sample = results(views[0], "sample")[0]
    assert (sample["input"], sample["expected"]) == (CLASSIC_MAP, CLASSIC_ANSWER)
    assert "YBEB" in sample["stderr"]
    assert sample["message"] in views[0]["message"]


def test_an_instructor_sees_hidden_runs(server, views):
    for case in results(server.admin.get(f"/submissions/{views[0]['id']}").json(), "hidden"):
        assert all(case[key] for key in ("input", "expected", "stderr", "message", "memory_kb"))


def test_the_summary_does_not_quote_a_hidden_run(server, author):
    shown = [i for kind in ("sample", "open") for i in case_ids(server, kind)]
    known = {
        server.admin.get(f"/cases/{i}/input").text: server.admin.get(f"/cases/{i}/expected").text
        for i in shown
    }
    done = author.judged(SLUG, language="python", source=f"print({known!r}[open(0).read()])")
    assert done["message"] == (
        "Case 7 of 20 (hidden): The program crashed, or exited with a code other than 0."
    )


def test_a_wrong_answer_is_not_told_the_right_one(server, author):
    zeros = {key: "0\n" * len(text.splitlines()) for key, text in right_answers(server).items()}
    done = author.judged(SLUG, answers=zeros)
    assert done["message"] == "Case 1 of 4 (open-1): The answer is wrong."
    assert {(case["message"], case["expected"]) for case in done["cases"]} == {(None, None)}
