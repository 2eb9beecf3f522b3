"""What pages show of people's texts, and what they keep to themselves."""

import json

import pytest

from tests.support import packages
from tests.support.api import case_ids
from tests.support.programs import ECHO, SLUG
from tests.web.support import MARKUP, Document, assert_stays_text, assign, submitted

SECRET = "918273645"
PRINT_MARKUP = f"import sys\ntext = r'''{MARKUP}'''\nprint(text)\nprint(text, file=sys.stderr)\n"


@pytest.fixture(scope="module")
def marked(site):
    """A problem with markup wherever its author can write."""
    files = {
        "problem.yaml": f"problem_format_version: 2025-09\nname: {json.dumps(MARKUP)}\n"
        "limits: {time_limit: 1}\n",
        "statement/problem.en.md": f"{MARKUP}\n\n`{MARKUP}`\n\n<script>injected()</script>\n\n"
        "[a](javascript:injected()) <b onclick='injected()'>b</b> $\\text{<script>}$\n",
        "data/sample/1.ans": MARKUP,
        "attachments/<img id=injected>.html": MARKUP,
        "submissions/accepted/sum.py": None,
    }
    return packages.imported(site.admin, "marked", packages.modern(files)) and "marked"


def test_names_titles_and_statements_stay_text(site, student, marked):
    site.admin.patch(f"/users/{student.username}", json={"name": MARKUP}).raise_for_status()
    week = assign(site, student, title=MARKUP, problems=[marked])
    assert_stays_text(student.send_form("/account/tokens", {"label": MARKUP}))

    for path in ("/", "/submissions", f"/assignments/{week['slug']}", f"/problems/{marked}"):
        assert_stays_text(student.get(path))
    page = student.page(f"/problems/{marked}")
    assert all("src" in script for script in page.find("script"))
    assert not [each for _, each in page.elements if "injected()" in str(each)]
    [link] = [each["href"] for each in page.find("a") if "download" in each]
    assert student.get(link).headers["content-type"] == "application/octet-stream"


def test_sources_output_and_compiler_messages_stay_text(student, instructor, marked):
    program = {"language": "python", "source": PRINT_MARKUP}
    broken = {"file": ("<img id=injected>.c", f"#error {MARKUP}\n")}

    for address in (submitted(student, marked, program), submitted(student, marked, files=broken)):
        for response in (student.get(address), instructor.get(f"{address}/result")):
            assert_stays_text(response)
            assert Document(response).text.count(MARKUP) >= 2
        assert_stays_text(student.get(f"/problems/{marked}?edit={address.rpartition('/')[2]}"))
    trial = student.send_form(f"/problems/{marked}/trials", program | {"input": MARKUP})
    assert_stays_text(trial)
    assert "Standard error" in trial.text


def test_what_was_refused_comes_back_as_text(student, anonymous):
    for response in (
        anonymous.send_form("/login", {"username": MARKUP, "password": "x"}),
        anonymous.get("/login", params={"next": "/\"><img/id='injected'>"}),
        student.get("/submissions", params={"since": MARKUP}),
        student.get("/problems/<img id=injected>"),
        student.send_form(f"/problems/{SLUG}", {"language": MARKUP, "source": MARKUP}),
    ):
        assert_stays_text(response)


def test_no_page_holds_a_hidden_case_even_if_the_program_prints_it(site, student, instructor):
    files = {f"data/secret/{SECRET}.in": f"{SECRET} 0\n", f"data/secret/{SECRET}.ans": SECRET}
    packages.imported(site.admin, "secret-sums", packages.modern(files))
    address = submitted(student, "secret-sums", ECHO)
    edit = f"/problems/secret-sums?edit={address.rpartition('/')[2]}"
    parts = [address + part for part in ("", "/result", "/events", "/picture", "/counterexample")]

    assert instructor.page(address).text.count(SECRET) >= 4
    assert "Hidden cases: 3" in student.page(address).text
    for path in (*parts, edit, "/problems/secret-sums/answers", "/submissions", "/"):
        response = student.get(path)
        assert response.status_code in (200, 404, 422)
        assert SECRET not in response.text, path


def test_an_open_case_s_answer_is_on_no_page(site, student):
    case_id = case_ids(site, "open")[0]
    answers = site.admin.get(f"/cases/{case_id}/expected").text

    address = submitted(student, f"{SLUG}/answers", {f"answer-{case_id}": MARKUP})

    assert_stays_text(student.get(address))
    assert "Expected" not in student.page(address).text
    assert answers not in student.page(address).text


def test_a_form_sent_twice_is_one_submission_and_a_refused_one_loses_nothing(student, marked):
    form = {"form_id": "same", "language": "python", "source": "print('答案')\n"}
    assert submitted(student, marked, form) == submitted(student, marked, form)

    refused = student.send_form(
        f"/problems/{marked}",
        form,
        files={"file": ("main.py", packages.PNG)},
        headers={"Accept-Language": "zh-CN"},
    )

    assert refused.status_code == 422
    assert "main.py 是 PNG 图片" in refused.text
    assert form["source"] in Document(refused).text
    assert len(student.api.get("/submissions").json()["items"]) == 1


def test_tables_of_submissions_round_times_as_the_api_does(site, student, instructor):
    address = submitted(student, SLUG, ECHO)
    rough, exact = (each.api.get(address).json()["time_ms"] for each in (student, instructor))
    assert rough % 100 == 0
    assert f"≤ {rough} ms" in student.page("/submissions").text
    assert f"{exact} ms" in instructor.page(f"/teach/submissions?user={student.username}").text
