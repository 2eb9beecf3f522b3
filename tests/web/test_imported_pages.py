"""The students' pages for problems that came as packages."""

import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from app.domain.limits import MIB
from tests.support import packages
from tests.support.in_process import InProcessServer
from tests.web.support import Document, assign, new_reader, submitted

PDF = b"%PDF-1.4\n%%EOF\n"


def test_a_statement_has_its_formulas_pictures_and_attachments(site, student):
    files = {
        "statement/problem.en.md": "Add $a_i$.\n\n![A map](<地图 1.png>)\n",
        "statement/地图 1.png": packages.PNG,
        "statement/solution.png": packages.PNG,
        "attachments/tool #1.py": packages.SUM,
    }
    packages.imported(site.admin, "pictured", packages.modern(files, "languages: [python3]\n"))

    page = student.page("/problems/pictured")

    assert page.find("msub")
    picture = student.get(page.find("img", alt="A map")[0]["src"])
    assert (picture.content, picture.headers["content-type"]) == (packages.PNG, "image/png")
    [attachment] = page.find("a", download=None)
    assert student.get(attachment["href"]).text == packages.SUM
    assert [each["value"] for each in page.find("option")] == ["python"]
    assert student.get("/problems/pictured/files/solution.png").status_code == 404


def test_a_pdf_statement_shows_in_the_page_once_the_problem_may_be_seen(site, student):
    files = {"statement/problem.en.md": None, "statement/problem.en.pdf": PDF}
    packages.imported(site.admin, "printed", packages.modern(files))

    [frame] = student.page("/problems/printed").find("iframe")

    response = student.get(frame["src"])
    assert response.content == PDF
    assert response.headers["content-security-policy"] == "frame-ancestors 'self'"
    later = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    assign(site, student, problems=["printed"], hide_problems=True, opens_at=later)
    assert student.get(frame["src"]).status_code == 404


def test_groups_and_a_partial_score(site, student):
    packages.imported(site.admin, "grouped", packages.scoring())

    address = submitted(student, "grouped", {"language": "python", "source": packages.SMALL_SUMS})

    text = " ".join(student.page(address).text.split())
    assert "Wrong answer" in text
    assert "secret/a✓ AC 30 / 30" in text
    assert "0 / 70" in text
    assert "Partly solved" in student.page("/").text


def test_accepted_with_some_of_the_points_does_not_look_solved(site, student):
    rules = {"data/testdata.yaml": "on_reject: continue\ngrader_flags: always_accept\n"}
    packages.imported(site.admin, "lenient", packages.legacy(rules, "type: scoring\n"))

    address = submitted(student, "lenient", {"language": "python", "source": packages.SMALL_SUMS})

    text = student.page(address).text
    assert "✓ Partly solved" in text
    assert "Points earned2 / 3" in text


def test_an_interactive_problem_and_a_program_of_several_files(site, student, readers):
    validator = {"output_validator/ask.py": packages.ASKER}
    packages.imported(site.admin, "asked", packages.modern(validator, "type: interactive\n"))
    assert "This problem is interactive." in student.page("/problems/asked").text
    files = [("file", ("adding.py", packages.SUM)), ("file", ("start.py", "import adding\n"))]

    unclear = student.send_form("/problems/asked", files=files)
    address = submitted(student, "asked", {"entry_point": "start.py"}, files=files)

    assert "which file starts the program" in Document(unclear).text
    text = student.page(address).text
    assert "✓ Accepted" in text
    assert text.index("start.py") < text.index("adding.py")

    [link] = [each["href"] for each in student.page(address).find("a") if "?edit=" in each["href"]]
    editor = student.page(link)
    assert "import adding" in editor.text
    form = {"source": "import adding  # edited", "companions": editor.value_of("companions")}
    text = student.page(submitted(student, "asked", form | {"language": "python"})).text
    assert "✓ Accepted" in text
    assert "# edited" in text
    stranger = readers[2]
    assert stranger.send_form("/problems/asked", form).status_code == 404
    stranger.page(f"/problems/asked?companions={form['companions']}", 404)


def test_a_large_sample_is_cut_on_the_page_and_whole_as_a_download(site, student):
    large = "1 " * MIB + "2\n"
    files = {"data/sample/1.in": large, "input_validators/numbers.py": "raise SystemExit(42)\n"}
    packages.imported(site.admin, "large", packages.modern(files))

    page = student.page("/problems/large")

    assert "1 " * 8000 in page.text
    assert "1 " * 9000 not in page.text
    [link] = [each["href"] for each in page.find("a") if each["href"].endswith("/input")]
    assert student.get(link).text == large


@pytest.mark.skipif(not shutil.which("pypy3"), reason="PyPy is not installed")
def test_students_are_advised_of_pypy_only_where_it_is_needed(tmp_path):
    bare = {"submissions/accepted/sum.py": None, "input_validators/numbers.py": None}
    with InProcessServer(tmp_path, languages="python,pypy") as site:
        needy = bare | {"gridjudge.json": '{"needs_pypy": true}'}
        packages.imported(site.admin, "needy", packages.modern(needy))
        packages.imported(site.admin, "quick", packages.modern(bare))
        with closing(new_reader(site)) as student:
            assert "choose PyPy" in student.get("/problems/needy").text
            assert "choose PyPy" not in student.get("/problems/quick").text
