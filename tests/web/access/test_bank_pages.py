"""The pages of bank imports, tried by every kind of reader."""

import pytest

from tests.support.banks import fps, item
from tests.web.support import LOGIN, assert_page_access

ACCESS = {
    "GET /teach/problems/import/banks": (LOGIN, 403, 403, 200),
    "POST /teach/problems/import/banks": (LOGIN, 403, 403, 422),
    "GET /teach/problems/import/banks/{import_id}": (LOGIN, 403, 403, 200),
    "POST /teach/problems/import/banks/{import_id}/start": (LOGIN, 403, 403, 409),
    "POST /teach/problems/import/banks/{import_id}/stop": (LOGIN, 403, 403, 303),
    "POST /teach/problems/import/banks/{import_id}/undo": (LOGIN, 403, 403, 409),
}
pytestmark = pytest.mark.in_process


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_open_a_page(site, readers, route):
    made = site.admin.post("/problems/import-many?wait=false", content=fps(item())).json()
    assert_page_access(readers, route.format(import_id=made["id"]), ACCESS[route])
