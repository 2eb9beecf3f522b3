"""The instructors' pages of problems, tried by every kind of reader."""

import pytest

from tests.support import packages
from tests.support.api import case_ids
from tests.support.explaining import learned_model
from tests.support.programs import SLUG
from tests.web.support import LOGIN, assert_page_access


def teachers(status=200):
    return (LOGIN, 403, 403, status)


ACCESS = {
    "GET /teach/problems": teachers(),
    "GET /teach/problems/import": teachers(),
    "POST /teach/problems/import": teachers(422),
    "GET /teach/problems/new": teachers(),
    "POST /teach/problems/new": teachers(422),
    "GET /teach/problems/{slug}": teachers(),
    "GET /teach/problems/{slug}/export": teachers(),
    "GET /teach/problems/{slug}/settings": teachers(),
    "POST /teach/problems/{slug}/settings": teachers(303),
    "GET /teach/problems/{slug}/exercise": teachers(),
    "POST /teach/problems/{slug}/exercise": teachers(303),
    "POST /teach/problems/{slug}/exercise/remove": teachers(303),
    "POST /teach/problems/{slug}/unseen": teachers(422),
    "POST /teach/problems/{slug}/delete": teachers(409),
    "GET /teach/problems/{slug}/statement": teachers(),
    "POST /teach/problems/{slug}/statement": teachers(422),
    "GET /teach/problems/{slug}/cases": teachers(),
    "GET /teach/problems/{slug}/cases/new": teachers(),
    "POST /teach/problems/{slug}/cases/new": teachers(422),
    "GET /teach/problems/{slug}/cases/generate": teachers(),
    "POST /teach/problems/{slug}/cases/generate": teachers(422),
    "GET /teach/problems/{slug}/cases/{case_id}": teachers(),
    "POST /teach/problems/{slug}/cases/{case_id}": teachers(303),
    "POST /teach/problems/{slug}/cases/{case_id}/retire": teachers(303),
    "POST /teach/problems/{slug}/cases/{case_id}/restore": teachers(303),
    "GET /teach/problems/{slug}/corrections": teachers(),
    "POST /teach/problems/{slug}/corrections": teachers(),
    "GET /teach/problems/{slug}/validators": teachers(),
    "POST /teach/problems/{slug}/validators": teachers(422),
    "POST /teach/problems/{slug}/validators/{role}/remove": teachers(404),
    "POST /teach/problems/{slug}/files": teachers(422),
    "POST /teach/problems/{slug}/files/remove": teachers(404),
    "POST /teach/problems/{slug}/versions/restore": teachers(404),
    "GET /teach/problems/{slug}/cases/{case_id}/thumbnail": teachers(),
    "GET /teach/problems/{slug}/timings": teachers(),
    "GET /teach/problems/{slug}/paint": teachers(),
    "POST /teach/problems/{slug}/paint": teachers(422),
    "POST /teach/problems/{slug}/paint/answer": teachers(422),
    "GET /teach/problems/{slug}/input-model": teachers(),
    "GET /teach/problems/{slug}/input-model/notice": teachers(),
    "POST /teach/problems/{slug}/input-model": teachers(422),
    "POST /teach/problems/{slug}/input-model/approve": teachers(409),
    "POST /teach/problems/{slug}/input-model/forget": teachers(303),
    "POST /teach/problems/{slug}/input-model/programs/{role}": teachers(422),
    "POST /teach/problems/{slug}/input-model/programs/{role}/remove": teachers(303),
    "GET /teach/problems/{slug}/strength": teachers(),
    "GET /teach/problems/{slug}/stress": teachers(),
    "POST /teach/problems/{slug}/stress": teachers(409),
    "GET /teach/problems/{slug}/stress/{run_id}": teachers(404),
    "POST /teach/problems/{slug}/stress/{run_id}": teachers(404),
    "GET /teach/problems/{slug}/mistakes": teachers(),
    "POST /teach/problems/{slug}/mistakes": teachers(303),
    "POST /teach/problems/{slug}/mistakes/forget": teachers(303),
    "POST /teach/problems/{slug}/mistakes/{group_id}": teachers(404),
    "GET /teach/problems/{slug}/rejudges": teachers(),
    "POST /teach/problems/{slug}/rejudges": teachers(303),
    "GET /teach/problems/{slug}/rejudges/{rejudge_id}": teachers(),
    "GET /teach/problems/{slug}/similarity": teachers(),
    "GET /teach/problems/{slug}/similarity/pair": teachers(),
}
# These get a bundled problem, and leave it as it is. The others get one of their own.
NEED_MAPS = ("/generate", "/thumbnail", "/paint", "/answer", "/strength")


@pytest.fixture(scope="module")
def things(site, readers):
    slug = packages.imported(site.admin, "guarded", packages.modern())["slug"]
    learned_model(site.admin, slug)
    return {
        "slug": slug,
        "case_id": packages.cases_of(site.admin, slug)["secret/1"]["id"],
        "rejudge_id": site.admin.post(f"/problems/{slug}/rejudge").json()["id"],
        "role": "generator",
        "run_id": 10**6,
        "group_id": 10**6,
        "source": site.new_user().judged(slug, language="python", source=packages.SUM)["id"],
    }


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_page(site, readers, things, route):
    if route.endswith(NEED_MAPS):
        things = things | {"slug": SLUG, "case_id": case_ids(site, "sample")[0]}
    if route == "POST /teach/problems/{slug}/stress":
        # Without a reference its model is never ready, so no run starts.
        unsolved = packages.modern({"submissions/accepted/sum.py": None})
        things = things | {"slug": packages.imported(site.admin, "unready", unsolved)["slug"]}
    if "/validators/" in route:
        things = things | {"role": "checker"}
    if route.endswith("{case_id}/restore"):
        site.admin.delete(f"/cases/{things['case_id']}")
    if route == "POST /teach/problems/{slug}/mistakes":
        # The rows before it have changed the cases.
        learned_model(site.admin, things["slug"])
    query = "?left={source}&right={source}" if route.endswith("/pair") else ""
    data = {"version": 0} if route.endswith("/approve") else None

    assert_page_access(readers, (route + query).format(**things), ACCESS[route], data)
