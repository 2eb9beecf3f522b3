"""A change that affects right programs says so first, and can be undone."""

import pytest

from tests.support.api import all_items, refusal
from tests.support.packages import (
    GROUPS,
    SUM,
    cases_of,
    imported,
    legacy,
    modern,
    outcome,
    scoring,
    send_package,
    send_plain,
    zipped,
)

PAIR = zipped({"new.in": "30 1\n", "new.out": "31\n"})
ONE_SECOND = {".timelimit": "1\n", "submissions/accepted/sum.py": None}


@pytest.mark.parametrize("kind", ["plain", "pass-fail", "legacy"])
def test_samples_alone_earn_nothing(admin, slug, kind):
    if kind == "plain":
        send_plain(
            admin, slug, {"sample.in": "1 2", "sample.out": "3", "a.in": "2 2", "a.out": "4"}
        )
    else:
        imported(admin, slug, modern() if kind == "pass-fail" else legacy(ONE_SECOND))
    _, *others, last = (f"/cases/{case['id']}" for case in cases_of(admin, slug).values())
    for path in others:
        assert "warning" not in admin.delete(path, params={"confirm": False}).headers

    assert "scores 0" in refusal(admin.delete(last, params={"confirm": False}), 409)
    as_sample = {"visibility": "sample", "confirm": False}
    assert "scores 0" in refusal(admin.patch(last, json=as_sample), 409)
    retired = admin.delete(last)
    assert retired.status_code == 204
    assert "every program scores 0" in retired.headers["warning"]
    printed = admin.judged(slug, language="python", source="print(3)")
    assert printed["score"] == 0
    assert "only samples" in printed["message"]

    admin.post(f"{last}/restore").raise_for_status()
    assert outcome(admin, slug, SUM) == ("AC", 100)


def test_emptying_a_group_needs_confirmation_and_is_undone(admin, slug):
    imported(admin, slug, scoring())
    case = cases_of(admin, slug)["secret/b/1"]
    path = f"/cases/{case['id']}"

    cause = refusal(admin.delete(path), 409)
    assert "the group secret/b" in cause
    assert "scores 30, not 100" in cause
    assert "secret/b/1" in cases_of(admin, slug)
    assert admin.delete(path, params={"confirm": True}).status_code == 204
    assert all_items(admin, f"/problems/{slug}/cases", retired=True)[0]["id"] == case["id"]

    # After this, the rules no longer know the group.
    admin.post(f"/problems/{slug}/cases?group=a", content=PAIR).raise_for_status()
    assert all_items(admin, f"/problems/{slug}/groups") == ["secret/a", "secret/b"]
    admin.post(f"{path}/restore").raise_for_status()
    assert cases_of(admin, slug)["secret/b/1"] == case
    assert all_items(admin, f"/problems/{slug}/cases", retired=True) == []
    assert outcome(admin, slug, SUM) == ("AC", 100)
    refusal(admin.post(f"{path}/restore"), 404)


def test_points_for_each_case_are_guarded_in_both_directions(admin, slug):
    points = {
        "data/testdata.yaml": "range: 0 3\n",
        "data/sample/testdata.yaml": "accept_score: 0\n",
    }
    imported(admin, slug, legacy(GROUPS | ONE_SECOND | points, "type: scoring\n"))
    path = f"/cases/{cases_of(admin, slug)['secret/a/1']['id']}"

    assert "scores 66.67, not 100" in refusal(admin.delete(path), 409)
    added = admin.post(f"/problems/{slug}/cases?group=a", content=PAIR)
    assert "would get JE" in refusal(added, 422)
    [warning] = admin.patch(path, json={"visibility": "sample"}).json()["warnings"]
    assert "public answer of secret/a/1 earns its points" in warning


def test_a_lower_limit_is_told(admin, slug):
    version = send_plain(admin, slug, {"1.in": "1 2", "1.out": "3"}).json()["version"]
    path, lower = f"/problems/{slug}", {"time_limit_ms": 500}

    assert "from 1,000 to 500 ms" in refusal(
        admin.patch(path, json=lower | {"confirm": False}), 409
    )
    assert "to 500 ms" in admin.patch(path, json=lower | {"version": version}).json()["warnings"][0]
    refusal(admin.patch(path, json={"time_limit_ms": 900, "version": version}), 409)
    assert admin.patch(path, json={"time_limit_ms": 900, "confirm": False}).json()["warnings"] == []


def test_a_new_version_says_what_it_changes_and_is_undone(admin, student, slug):
    imported(admin, slug, scoring() | {"attachments/start.py": "pass\n"})
    path = f"/problems/{slug}"
    admin.patch(path, json={"statement_language": "zh", "title": "求和", "statement": "求和。"})
    admin.patch(f"/cases/{cases_of(admin, slug)['sample/1']['id']}", json={"visibility": "hidden"})
    before, cases = admin.get(path).json(), cases_of(admin, slug)
    newer = scoring() | {"data/secret/b/test_group.yaml": "max_score: 50\n"}
    newer |= {"data/secret/b/1.in": "1 41\n"}

    cause = refusal(send_package(admin, slug, newer), 409)
    for part in ("80, not 100", "more of sample/1", "lacks the statement in zh, start.py"):
        assert part in cause
    assert admin.get(path).json() == before
    assert len(imported(admin, slug, newer, confirm=True)["warnings"]) == 3

    [earlier] = all_items(admin, f"{path}/versions")
    restored = admin.post(f"{path}/versions/{earlier['number']}/restore").json()
    assert restored == before | {"revision": before["revision"] + 2}
    assert cases_of(admin, slug) == cases
    assert cases_of(student, slug) == {}
    assert outcome(admin, slug, SUM) == ("AC", 100)
    assert admin.get(f"{path}/export").status_code == 200
