"""The pages of a scoreboard, tried by every kind of reader."""

import pytest

from tests.web.support import LOGIN, assert_page_access, assign

pytestmark = pytest.mark.in_process

IN_MAIN = {
    "GET /assignments/{slug}/scoreboard": (LOGIN, 200, 404, 200),
    "GET /assignments/{slug}/scoreboard/projector": (LOGIN, 200, 404, 200),
    # The contest is still running.
    "POST /assignments/{slug}/scoreboard/reveal": (LOGIN, 403, 403, 409),
}
ACCESS = IN_MAIN | {route.replace(" ", " /courses/{course}"): row for route, row in IN_MAIN.items()}


@pytest.fixture(scope="module")
def slug(site, readers):
    return assign(site, readers[1], scoreboard="ioi", freeze_minutes=60)["slug"]


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_page(readers, slug, route):
    assert_page_access(readers, route.format(slug=slug, course="main"), ACCESS[route])
