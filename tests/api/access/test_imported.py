"""The routes of imported problems, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.packages import imported, modern, zipped

ACCESS = {
    "POST /api/v1/problems/import": (401, 403, 403, 201),
    "POST /api/v1/problems": (401, 403, 403, 201),
    "GET /api/v1/problems/{slug}/export": (401, 403, 403, 200),
    "GET /api/v1/problems/{slug}/files/{name}": (401, 200, 200, 200),
    "DELETE /api/v1/problems/{slug}": (401, 403, 403, 204),
    "POST /api/v1/problems/{slug}/files": (401, 403, 403, 201),
    "DELETE /api/v1/problems/{slug}/files/{name}": (401, 403, 403, 204),
    "GET /api/v1/problems/{slug}/validators": (401, 403, 403, 200),
    "POST /api/v1/problems/{slug}/validators": (401, 403, 403, 422),
    "DELETE /api/v1/problems/{slug}/validators/{role}": (401, 403, 403, 404),
    "GET /api/v1/problems/{slug}/groups": (401, 403, 403, 200),
    "GET /api/v1/problems/{slug}/versions": (401, 403, 403, 200),
    "POST /api/v1/problems/{slug}/versions/{number}/restore": (401, 403, 403, 404),
    "POST /api/v1/problems/{slug}/corrections": (401, 403, 403, 200),
    "POST /api/v1/cases/{case_id}/restore": (401, 403, 403, 404),
}
BODIES = {
    "POST /api/v1/problems/{slug}/files": {"files": {"file": ("more.txt", b"2")}},
    "POST /api/v1/problems/{slug}/corrections": {"json": {"dry_run": True}},
    "POST /api/v1/problems/import": {"files": {"file": ("other.zip", zipped(modern()))}},
    "POST /api/v1/problems": {
        "data": {"slug": "plain", "title": "Sums", "statement": "Add them."},
        "files": {"file": ("tests.zip", zipped({"1.in": "1 2\n", "1.out": "3\n"}))},
    },
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    imported(own_server.admin, "sums", modern({"attachments/notes.txt": "1\n"}))
    path = route.format(slug="sums", name="notes.txt", role="checker", number=0, case_id=0)
    assert_access(own_server, callers, path, ACCESS[route], **BODIES.get(route, {}))
