"""A page with a list says which of the filters in its address it does not have."""

import pytest

from tests.support.programs import SLUG
from tests.web.support import MARKUP, assert_stays_text, assign

pytestmark = pytest.mark.in_process


@pytest.mark.parametrize(
    "path",
    [
        "/submissions",
        "/teach/submissions",
        "/teach/people",
        "/teach/assignments/_gradebook",
        "/teach/assignments/{assignment}",
        f"/teach/problems/{SLUG}/similarity",
    ],
)
def test_only_an_unknown_filter_is_named(site, student, instructor, path):
    path = path.format(assignment=assign(site, student)["slug"])
    elements = instructor.page(path).elements
    start = elements.index(next(each for each in elements if each[1].get("action") == path))
    fields = [given for tag, given in elements[start:] if tag in ("input", "select")]
    offered = {field["name"]: field.get("value", "") for field in fields}
    assert len(offered) > 1
    assert "ignored" not in instructor.page(path, params=offered).text
    text = instructor.page(path, params=offered | {"sectoin": "A"}).text
    assert 'There is no filter "sectoin" here' in text


def test_the_name_stays_text(student):
    assert_stays_text(student.get("/submissions", params={MARKUP[-25:]: ""}))
