"""The pages of announcements and questions, tried by every kind of reader."""

import pytest

from tests.support.term import ok
from tests.web.support import LOGIN, assert_page_access, assign

pytestmark = pytest.mark.in_process
BOARD = "/teach/assignments/{slug}/announcements"
SHOWN, REFUSED, DONE = ((LOGIN, 403, 403, status) for status in (200, 422, 303))
ROWS = {
    "POST /assignments/{slug}/questions": (LOGIN, 422, 404, 403),
    f"GET {BOARD}": SHOWN,
    f"POST {BOARD}": REFUSED,
    f"POST {BOARD}/{{announcement_id}}": REFUSED,
    f"POST {BOARD}/{{announcement_id}}/withdraw": DONE,
    f"POST {BOARD}/answers/{{question_id}}": REFUSED,
}
ACCESS = {
    **ROWS,
    **{route.replace(" ", " /courses/{course}"): row for route, row in ROWS.items()},
    "GET /exam-clock/changed": (200,) * 4,
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_page(site, readers, route):
    slug = assign(site, readers[1])["slug"]
    path, text = f"/assignments/{slug}", {"text": "T"}
    address = route.format(
        course="main",
        slug=slug,
        announcement_id=ok(site.admin.post(f"{path}/announcements", json=text))["id"],
        question_id=ok(readers[1].api.post(f"{path}/questions", json=text))["id"],
    )
    assert_page_access(readers, address, ACCESS[route])
    site.admin.delete(path)
