"""Listing submissions: order, pages and filters."""

from datetime import datetime, timedelta, timezone

import pytest

from tests.support.api import all_items, refusal, right_answers
from tests.support.programs import BROKEN, SLUG, WRONG


@pytest.fixture(scope="module")
def author(server):
    return server.new_user()


@pytest.fixture(scope="module")
def made(server, author):
    """Oldest first."""
    return [
        author.judged(SLUG, **WRONG),
        author.judged("tempter-of-the-bone", **BROKEN),
        author.judged(SLUG, answers=right_answers(server)),
        author.judged(SLUG, language="python", source="("),
    ]


def ids(submissions):
    return [each["id"] for each in submissions]


@pytest.mark.parametrize(
    ("filters", "positions"),
    [
        ({}, [3, 2, 1, 0]),
        ({"problem": SLUG}, [3, 2, 0]),
        ({"verdict": "CE"}, [3, 1]),
        ({"language": "c"}, [1, 0]),
        ({"language": "c", "verdict": "CE"}, [1]),
        ({"problem": "nope"}, []),
        ({"language": "cobol"}, []),
    ],
)
def test_filters(server, author, made, filters, positions):
    wanted = ids(made[position] for position in positions)
    assert ids(all_items(author, "/submissions", limit=1, **filters)) == wanted
    assert ids(all_items(server.admin, "/submissions", user=author.username, **filters)) == wanted


def test_students_get_only_their_own(author, made, student):
    assert all_items(student, "/submissions") == []
    assert all_items(student, "/submissions", user=author.username) == []


@pytest.mark.parametrize("hours", [0, 8, -5.5])
def test_times_are_compared_across_zones_with_both_ends_included(author, made, hours):
    zone = timezone(timedelta(hours=hours))
    since, until = (
        datetime.fromisoformat(each["created_at"]).astimezone(zone).isoformat()
        for each in made[1:3]
    )
    wanted = ids([made[2], made[1]])
    assert ids(all_items(author, "/submissions", since=since, until=until)) == wanted
    unescaped = author.get(f"/submissions?since={since}&until={until}")
    assert ids(unescaped.json()["items"]) == wanted


@pytest.mark.parametrize(
    "moment",
    [
        "2026-03-01",
        "2026-03-01T08:00:00",
        "20260301",
        "2026",
        "-1.5",
        "2026-02-30T00:00:00Z",
        "0001-01-01T00:00:00+23:00",
        "9999-12-31T23:59:59-23:00",
        "yesterday",
    ],
)
def test_a_time_that_is_not_one_moment_is_refused(author, moment):
    assert "since" in refusal(author.get("/submissions", params={"since": moment}), 422)


@pytest.mark.parametrize("query", ["limit=0", "limit=201", "cursor=x", "verdict=OK"])
def test_a_bad_parameter_is_named(author, query):
    assert query.partition("=")[0] in refusal(author.get(f"/submissions?{query}"), 422)


def test_a_new_submission_does_not_shift_the_next_page(student):
    older, _ = (student.submit(SLUG, answers={"3": "1"}) for _ in range(2))
    cursor = student.get("/submissions?limit=1").json()["next"]
    student.submit(SLUG, answers={"3": "1"})
    page = student.get(f"/submissions?limit=1&cursor={cursor}").json()
    assert (ids(page["items"]), page["next"]) == ([older["id"]], None)


def test_the_user_filter_takes_a_name_unless_it_is_a_user_name(server):
    first, second, third = (server.new_user() for _ in range(3))
    names = {first: "Íñigo Peña", second: "Peña, Zoë", third: first.username}
    sent = {}
    for user, name in names.items():
        server.admin.patch(f"/users/{user.username}", json={"name": name}).raise_for_status()
        sent[user] = user.submit(SLUG, answers={"3": "1"})["id"]

    def found(text, reader=server.admin):
        return ids(all_items(reader, "/submissions", user=text))

    assert found("PEÑA") == [sent[second], sent[first]]
    assert found(" zoë  peña") == [sent[second]]
    assert found(first.username) == [sent[first]]
    assert found("Peña", first) == [sent[first]]
    assert found("Peñ") == found(",") == found("%") == []


@pytest.mark.parametrize("as_instructor", [False, True])
def test_without_cases_all_else_stays(server, author, made, as_instructor):
    reader = server.admin if as_instructor else author
    for path, filters in [
        ("/submissions", {"user": author.username}),
        (f"/submissions/{made[0]['id']}/judgings", {}),
    ]:
        whole = all_items(reader, path, **filters)
        assert whole[-1]["cases"]
        assert whole[-1]["message"].startswith("Case ")
        brief = all_items(reader, path, cases=False, **filters)
        assert brief == [each | {"cases": []} for each in whole]
