"""Faulty addresses, and forms that a browser without scripts sends with both text and files."""

import pytest

from tests.support.api import right_answers
from tests.support.programs import SLUG
from tests.web.support import Document

pytestmark = pytest.mark.in_process


@pytest.mark.parametrize(
    "path",
    [
        "/submissions/abc",
        "/submissions/-1/source",
        f"/trials/{10**30}",
        "/cases/1.5/input",
        f"/teach/problems/{SLUG}/cases/first",
    ],
)
def test_a_path_with_no_id_is_no_page(instructor, path):
    assert "Check the address" in instructor.page(path, 404).text


@pytest.mark.parametrize(
    ("action", "page"),
    [
        ("/account/password", "/account"),
        ("/account/tokens/3/revoke", "/account"),
        ("/preferences", "/"),
        (f"/problems/{SLUG}/trials", f"/problems/{SLUG}"),
        (f"/teach/problems/{SLUG}/paint/answer", f"/teach/problems/{SLUG}/paint"),
        (
            "/teach/problems/a/input-model/programs/reference",
            "/teach/problems/a/input-model",
        ),
        ("/teach/people/%E7%8E%8B/tokens", "/teach/people/%E7%8E%8B"),
    ],
)
def test_the_address_of_a_form_leads_to_its_page(instructor, action, page):
    assert instructor.get(action).headers["location"] == page


def test_text_that_a_file_would_displace_is_refused_and_shown_again(site, instructor):
    answer = f"answer-{next(iter(right_answers(site)))}"
    program = {"language": "python", "source": "typed = 1"}
    forms = [
        ("", program, "file", "filed = 1", "Send only one"),
        ("/trials", program, "file", "filed = 1", "Send only one"),
        ("/answers", {answer: "typed = 1"}, answer, "8", "Send only one"),
        ("/answers", {answer: "typed = 1"}, answer, "", "holds no answer"),
    ]

    for path, data, field, content, cause in forms:
        files = {field: ("chosen.py", content.encode())}
        refused = instructor.send_form(f"/problems/{SLUG}{path}", data, files=files)
        assert refused.status_code == 422
        for words in (cause, "typed = 1", "To send chosen.py, choose again."):
            assert words in Document(refused).text

    same = {"file": ("chosen.py", b"typed = 1\r\n")}
    assert instructor.send_form(f"/problems/{SLUG}", program, files=same).status_code == 303
