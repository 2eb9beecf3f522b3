"""The routes of input models, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.explaining import learned_model
from tests.support.packages import SUM, imported, modern

MODEL = "/api/v1/problems/{slug}/input-model"
# The status for: anonymous, a student, another student, an instructor.
ACCESS = dict.fromkeys(
    [
        f"GET {MODEL}",
        f"POST {MODEL}/approve",
        f"PUT {MODEL}",
        f"DELETE {MODEL}",
        f"PUT {MODEL}/generator",
        f"DELETE {MODEL}/generator",
        f"PUT {MODEL}/reference",
        f"DELETE {MODEL}/reference",
    ],
    (401, 403, 403, 200),
)


@pytest.fixture(scope="module")
def slug(own_server):
    return imported(own_server.admin, "sums", modern())["slug"]


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, slug, route):
    model, request = learned_model(own_server.admin, slug), {}
    if route == f"PUT {MODEL}":
        request = {"json": {"text": model["text"]}}
    elif route.startswith("PUT"):
        source = SUM if route.endswith("reference") else "import sys\nprint(*sys.argv[1:])"
        request = {"json": {"language": "python", "source": source}}
    assert_access(own_server, callers, route.format(slug=slug), ACCESS[route], **request)
