"""The routes of explanations, pictures and stronger tests, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.api import upload
from tests.support.explaining import (
    explanation_of,
    finished_stress_run,
    retire_all_but_the_first_sample,
)
from tests.support.programs import SLUG, WRONG, corridor

# The status for: anonymous, the student who owns the thing, another student, an instructor.
ACCESS = {
    "GET /api/v1/submissions/{submission_id}/explanation": (401, 200, 404, 200),
    "GET /api/v1/submissions/{submission_id}/explanation/picture": (401, 200, 404, 200),
    "GET /api/v1/cases/{case_id}/picture": (401, 404, 404, 200),
    "POST /api/v1/problems/{slug}/picture": (401, 200, 200, 200),
    "GET /api/v1/problems/{slug}/strength": (401, 403, 403, 200),
    "GET /api/v1/problems/{slug}/mistakes": (401, 403, 403, 200),
    "GET /api/v1/problems/{slug}/generators": (401, 403, 403, 200),
    "POST /api/v1/problems/{slug}/cases/generate": (401, 403, 403, 201),
    "POST /api/v1/problems/{slug}/stress": (401, 403, 403, 202),
    "GET /api/v1/problems/{slug}/stress": (401, 403, 403, 200),
    "GET /api/v1/stress/{run_id}": (401, 403, 403, 200),
    "POST /api/v1/stress/{run_id}/adopt": (401, 403, 403, 201),
}
BODIES = {
    "POST /api/v1/problems/{slug}/picture": {"content": corridor(3)},
    "POST /api/v1/problems/{slug}/cases/generate": {
        "json": {"kind": "maze", "rows": 5, "columns": 5}
    },
}


@pytest.fixture(scope="module")
def things(own_server, callers):
    owner = callers[1]
    retire_all_but_the_first_sample(own_server)
    submission = owner.judged(SLUG, **WRONG)
    explanation_of(owner, submission)
    return {
        "slug": SLUG,
        "case_id": upload(own_server, corridor(2))["id"],
        "submission_id": submission["id"],
        "run_id": finished_stress_run(own_server)["id"],
    }


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, things, route):
    request = BODIES.get(route, {})
    assert_access(own_server, callers, route.format(**things), ACCESS[route], **request)
