"""The files of a submission, asked for by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.programs import SLUG

pytestmark = pytest.mark.in_process

ACCESS = {
    "GET /api/v1/submissions/{submission_id}/files": (401, 200, 404, 200),
    "GET /api/v1/submissions/{submission_id}/files/{file_name}": (401, 200, 404, 200),
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    sent = callers[1].submit(SLUG, files={"main.c": "not C", "lib/a.h": ""})
    path = route.format(submission_id=sent["id"], file_name="lib/a.h")
    assert_access(own_server, callers, path, ACCESS[route])
