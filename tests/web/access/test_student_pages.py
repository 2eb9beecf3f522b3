"""The pages of problems, assignments and submissions, tried by every kind of reader."""

import pytest

from tests.support.api import case_ids
from tests.support.programs import SLUG, WRONG
from tests.web.support import LOGIN, assert_page_access, assign

MEMBERS = (LOGIN, 200, 200, 200)
OWNER = (LOGIN, 200, 404, 200)
ACCESS = {
    "GET /assignments/{slug}": OWNER,
    "GET /problems/{slug}": MEMBERS,
    "GET /problems/{slug}/files/{name}": (LOGIN, 404, 404, 404),
    "POST /problems/{slug}": (LOGIN, 422, 422, 422),
    "POST /problems/{slug}/trials": (LOGIN, 422, 422, 422),
    "GET /trials/{trial_id}": OWNER,
    "GET /problems/{slug}/answers": MEMBERS,
    "POST /problems/{slug}/answers": (LOGIN, 422, 422, 422),
    "GET /cases/{case_id}/input": (LOGIN, 404, 404, 200),
    "GET /cases/{case_id}/expected": (LOGIN, 404, 404, 200),
    "GET /cases/{case_id}/picture": (LOGIN, 404, 404, 200),
    "GET /submissions": MEMBERS,
    "GET /submissions/{submission_id}": OWNER,
    "GET /submissions/{submission_id}/result": OWNER,
    "GET /submissions/{submission_id}/events": OWNER,
    "GET /submissions/{submission_id}/source": OWNER,
    "GET /submissions/{submission_id}/picture": OWNER,
    "GET /submissions/{submission_id}/counterexample": OWNER,
    "POST /submissions/{submission_id}/rejudge": (LOGIN, 403, 403, 303),
}


@pytest.fixture(scope="module")
def things(site, readers):
    owner = readers[1]
    submission = owner.api.judged(SLUG, **WRONG)
    owner.api.get(f"/submissions/{submission['id']}/explanation?wait=true")
    assign(site, owner, slug=SLUG)
    return {
        "slug": SLUG,
        "name": "problem.toml",
        "submission_id": submission["id"],
        "trial_id": owner.api.post(f"/problems/{SLUG}/trials", json=WRONG).json()["id"],
        "case_id": case_ids(site, "hidden")[0],
    }


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_page(readers, things, route):
    assert_page_access(readers, route.format(**things), ACCESS[route])


@pytest.mark.parametrize("page", ["/problems/{slug}", "/problems/{slug}/answers"])
def test_only_one_s_own_submission_can_be_edited(readers, things, page):
    assert_page_access(readers, f"GET {page}?edit={{submission_id}}".format(**things), OWNER)


def test_an_open_case_gives_away_no_answer(site, readers):
    case_id = case_ids(site, "open")[0]

    assert_page_access(readers, f"GET /cases/{case_id}/input", MEMBERS)
    assert_page_access(readers, f"GET /cases/{case_id}/expected", (LOGIN, 404, 404, 200))
    assert "Route:" not in readers[1].get(f"/cases/{case_id}/picture?route=true").text
    assert "Route:" in readers[3].get(f"/cases/{case_id}/picture").text
