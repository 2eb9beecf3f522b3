"""The similarity report over real submissions."""

from datetime import UTC, datetime, timedelta

import pytest

from app.bundled import PROBLEMS_DIR
from tests.support.api import SUBMIT, refusal
from tests.support.programs import SLUG, WRONG

REPORT = f"/problems/{SLUG}/similarity"
EXAMPLE = "accepted/brick_waits_a_turn.c"
SOLUTION = (PROBLEMS_DIR / SLUG / "submissions" / EXAMPLE).read_text()


@pytest.fixture(scope="module")
def server(own_server):
    return own_server


@pytest.fixture(scope="module")
def copied(server):
    """Two students hand in our example, and the second then buries it."""
    first, second = server.new_user(), server.new_user()
    original = first.judged(SLUG, language="c", source=SOLUTION)
    disguised = ("// 我的程序\n" + SOLUTION.replace("rows", "hang")).encode("gbk")
    copy = second.post(
        SUBMIT, params={"wait": True, "lang": "zh"}, files={"file": ("a.c", disguised)}
    ).json()
    assert copy["verdict"] == "AC"
    for number in range(6):
        second.judged(SLUG, language="c", source=f"broken {number}")
    server.admin.judged(SLUG, language="c", source=SOLUTION)
    return str(original["id"]), str(copy["id"])


def report(server, **params):
    response = server.admin.get(REPORT, params=params)
    assert response.status_code == 200, response.text
    return response.json()


def test_a_buried_copy_and_our_own_example_are_found(server, copied):
    found = report(server)
    pairs = {(each["left"]["key"], each["right"]["key"]): each["score"] for each in found["items"]}
    assert pairs == {copied: 100} | {(f"example:{EXAMPLE}", key): 100 for key in copied}
    assert (found["students"], found["incomplete"]) == (2, [])
    first = report(server, limit=2)
    assert first["items"] + report(server, cursor=first["next"])["items"] == found["items"]


def test_a_pair_has_both_texts_and_the_matching_lines(server, copied):
    keys = {"left": f"example:{EXAMPLE}", "right": copied[1]}
    pair = server.admin.get(f"{REPORT}/pair", params=keys).json()
    assert pair["left"]["files"] == [{"name": "brick_waits_a_turn.c", "text": SOLUTION}]
    assert pair["right"]["files"][0]["text"].startswith("// 我的程序\n")
    [match] = pair["matches"]
    assert match["right"]["first"] == match["left"]["first"] + 1
    assert match["right"]["last"] == match["left"]["last"] + 1


def test_filters_leave_out_earlier_work(server, copied):
    opens = datetime.now(UTC)
    ends = (opens + timedelta(days=1)).isoformat()
    assignment = {"slug": "later", "title": "Later", "problems": [SLUG], "due_at": ends}
    assignment |= {"opens_at": opens.isoformat(), "closes_at": ends}
    assert server.admin.post("/assignments", json=assignment).status_code == 201
    server.new_user().submit(SLUG, **WRONG)
    for params in ({"assignment": "later"}, {"since": opens.isoformat()}):
        found = report(server, **params)
        assert (found["students"], found["items"]) == (1, [])


@pytest.mark.parametrize("key", ["999999", "9" * 30, "example:../problem.toml", "\0"])
def test_only_the_problems_sources_can_be_compared(server, copied, key):
    refusal(server.admin.get(f"{REPORT}/pair", params={"left": copied[0], "right": key}), 404)
