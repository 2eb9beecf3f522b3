"""Any map that the caller may see is drawn. Its route is drawn only if they may know its answer."""

from xml.etree import ElementTree

import pytest

from tests.support.api import case_ids, refusal
from tests.support.programs import CLASSIC_MAP, SLUG, corridor

pytestmark = pytest.mark.in_process

OWN_MAP = f"/problems/{SLUG}/picture"
FORMATS = ("svg", "text", "ansi")


def text_of(response):
    assert response.status_code == 200, response.text
    return response.text


def test_a_sample_is_drawn_with_its_route(server, student):
    path = f"/cases/{case_ids(server, 'sample')[0]}/picture"
    svg, text, ansi = (student.get(path, params={"format": each}) for each in FORMATS)
    assert svg.headers["content-type"] == "image/svg+xml"
    assert ElementTree.fromstring(svg.content).tag.endswith("svg")
    assert text.headers["content-type"] == "text/plain; charset=utf-8"
    assert "Route: 8 steps (6 moves, 2 shots)" in text.text
    assert ("\x1b[" in ansi.text, "\x1b[" in text.text) == (True, False)
    assert "Route" not in text_of(student.get(path, params={"format": "text", "route": False}))
    assert "砖墙" in text_of(student.get(path, headers={"Accept-Language": "zh"}))


@pytest.mark.parametrize("format", FORMATS)
def test_a_student_gets_no_route_for_an_open_case(server, student, format):
    path = f"/cases/{case_ids(server, 'open')[0]}/picture"
    with_a_route = 0
    for number in range(1, 17):
        wanted = {"format": format, "map": number}
        bare = text_of(server.admin.get(path, params=wanted | {"route": False}))
        assert text_of(student.get(path, params=wanted)) == bare
        # Also where there is no route, or the refusal would tell.
        refusal(student.get(path, params=wanted | {"route": True}), 403)
        with_a_route += text_of(server.admin.get(path, params=wanted)) != bare
    assert with_a_route


def test_nor_by_sending_the_map_as_their_own(server, student):
    def draw(client, **params):
        return client.post(OWN_MAP, params={"format": "text", **params}, content=CLASSIC_MAP)

    assert text_of(draw(student)) == text_of(draw(server.admin, route=False))
    assert "Route: 8 steps" in text_of(draw(server.admin))
    refusal(draw(student, route=True), 403)


def test_a_hidden_case_is_refused_like_one_that_does_not_exist(server, student):
    hidden = str(case_ids(server, "hidden")[0])
    for query in ("", "?map=9999", "?route=true"):
        missing = refusal(student.get(f"/cases/987654/picture{query}"), 404)
        said = refusal(student.get(f"/cases/{hidden}/picture{query}"), 404)
        assert said == missing.replace("987654", hidden)


def test_an_own_file_is_read_as_people_save_it(student):
    saved = (corridor(3).removesuffix("0 0\n") + CLASSIC_MAP).replace("\n", "\r\n").encode("utf-16")
    drawn = student.post(f"{OWN_MAP}?map=2", files={"file": ("maps.txt", saved)})
    assert text_of(drawn) == text_of(student.post(OWN_MAP, content=CLASSIC_MAP))


def test_the_largest_map_is_drawn(server):
    rows = ["Y" + "B" * 299, *["EB" * 150] * 298, "E" * 299 + "T"]
    svg = text_of(server.admin.post(OWN_MAP, content="\n".join(["300 300", *rows])))
    assert "300 rows, 300 columns" in "".join(ElementTree.fromstring(svg).itertext())


@pytest.mark.parametrize(
    ("path", "content", "status", "cause"),
    [
        (OWN_MAP, "2 2\nYT\nE\n", 422, "line 3"),
        (OWN_MAP, "", 422, "no map"),
        (f"{OWN_MAP}?map=2", CLASSIC_MAP, 404, "has 1 map"),
        (f"{OWN_MAP}?map=0", CLASSIC_MAP, 422, "map"),
        (f"{OWN_MAP}?format=png", CLASSIC_MAP, 422, "format"),
        ("/problems/nope/picture", CLASSIC_MAP, 404, "no problem"),
    ],
)
def test_a_refusal_names_its_cause(student, path, content, status, cause):
    assert cause in refusal(student.post(path, content=content), status)
