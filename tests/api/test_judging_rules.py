"""Several files, and what a package's rules refuse and disclose."""

import io
import json
import zipfile

import pytest

from app.judge.rules import GroupScoring, Rules
from tests.support.api import CASES, SUBMIT, all_items, case_ids, refusal
from tests.support.programs import SLUG

FILES = {"start.py": "import lib.说\n", "lib/说.py": "print(-1)\r\n", "lib/__init__.py": ""}
CHATTY = """#include <stdio.h>
void say(char *name, char *text) { FILE *f = fopen(name, "w"); fputs(text, f); fclose(f); }
int main() {
    say("judgemessage.txt", "for staff"); say("teammessage.txt", "for the team");
    if (getchar() == '!') return 1;
    say("score_multiplier.txt", "0.25");
    return 42;
}"""
DRIVER = "#include <stdio.h>\nint mark(void);\nint main() { putchar(mark()); }"


def test_several_files_are_judged_and_read_back(student):
    sent = student.judged(SLUG, files=FILES, entry_point="start.py")
    path = f"/submissions/{sent['id']}"
    assert (sent["language"], sent["cases"][0]["output"]) == ("python", "-1\n")
    assert [file["name"] for file in all_items(student, f"{path}/files")] == list(FILES)
    assert student.get(f"{path}/files/lib/说.py").content == b"print(-1)\r\n"
    refusal(student.get(f"{path}/files/other.py"), 404)
    packed = zipfile.ZipFile(io.BytesIO(student.get(f"{path}/source").content))
    assert {name: packed.read(name).decode() for name in packed.namelist()} == FILES


def test_a_form_may_repeat_its_file(student):
    files = [
        ("file", ("a.h", b"#define N 7")),
        ("file", ("b.c", b'#include "a.h"\nmain(){return N;}')),
    ]
    sent = student.post(SUBMIT, params={"wait": True}, files=files).json()
    assert (sent["language"], sent["cases"][0]["exit_code"]) == ("c", 7)


@pytest.mark.parametrize(
    ("names", "more", "cause"),
    [
        ([], {}, "is empty"),
        (["main.py", "../a.py"], {}, "cannot be a file's name"),
        (["main.py", "/etc/a.py"], {}, "cannot be a file's name"),
        (["main.c", "-o.c"], {}, "cannot be a file's name"),
        (["main.py", "a\0.py"], {}, "cannot be a file's name"),
        (["main.py", "./main.py"], {}, "Two files are named"),
        (["main.py", "main.py/a.py"], {}, "both a file and a folder"),
        (["a.py", "b.c"], {}, "several languages"),
        (["a.py", "b.py"], {}, "which file starts"),
        (["a.py", "b.py"], {"entry_point": "c.py"}, "none of the source files"),
        (["a.py", "b.py"], {"language": "c"}, "No file is C"),
        ([f"{n}.c" for n in range(65)], {}, "the limit is 64"),
    ],
)
def test_files_that_make_no_program_are_refused(student, names, more, cause):
    response = student.post(SUBMIT, json={"files": dict.fromkeys(names, "x"), **more})
    assert cause in refusal(response, 413, 422)


@pytest.fixture(scope="module")
def ruled(own_server):
    """The grid problem, under a package's rules."""

    def store(source):
        sent = own_server.admin.submit(SLUG, language="c", source=source)
        own_server.admin.verdict_of(sent["id"])
        query = "SELECT sha256 FROM submission_files WHERE submission_id = ?"
        return own_server.sql(query, sent["id"])[0][0]

    rules = Rules(
        validators=[{"name": "chatty", "files": {"v.c": store(CHATTY)}, "language": "c"}],
        included={"c": {"main.c": store(DRIVER)}},
        scoring=GroupScoring(groups={"secret": {"max_score": 8, "aggregation": "sum"}}),
        limits={"code_kb": 1},
    )

    def change(**changes):
        stored = rules.model_dump(mode="json") | changes
        own_server.sql("UPDATE revisions SET checker = ?", json.dumps(stored))
        return own_server

    return change


def test_what_each_caller_sees_of_a_validator(ruled):
    server = ruled()
    student = server.new_user()
    seen = student.judged(SLUG, language="c", source="int mark(void) { return 'a'; }")
    assert (seen["verdict"], seen["score"], seen["points"], seen["max_points"]) == ("AC", 25, 2, 8)
    assert seen["message"] == "Accepted with a score of 25 out of 100."
    assert [(each["name"], each["points"]) for each in seen["groups"]] == [
        ("sample", None),
        ("secret", 2),
    ]
    said = {(each["visibility"], each["message"], each["points"] is None) for each in seen["cases"]}
    assert said == {
        ("sample", "for the team", True),
        ("open", "for the team", False),
        ("hidden", None, True),
    }
    assert "for staff" not in json.dumps(seen)
    staff = server.admin.get(f"/submissions/{seen['id']}").json()
    assert {each["judge_message"] for each in staff["cases"]} == {"for staff"}

    failed = student.judged(SLUG, language="c", source="int mark(void) { return '!'; }")
    assert failed["verdict"] == "JE"
    assert "chatty" not in json.dumps(failed)
    assert "chatty exited with code 1" in server.admin.get(f"/submissions/{failed['id']}").text


def test_a_renamed_case_keeps_its_rules(ruled):
    case = all_items(ruled().admin, CASES)[0]
    server = ruled(cases={case["name"]: {"args": ["kept"]}}, included={})
    assert server.admin.patch(f"/cases/{case['id']}", json={"name": "other"}).status_code == 200
    source = "int main(int count, char **args) { return count; }"
    assert server.admin.judged(SLUG, language="c", source=source)["cases"][0]["exit_code"] == 2


def test_what_the_rules_do_not_allow_is_refused(ruled):
    server = ruled()
    answers = {"answers": {str(case_ids(server, "open")[0]): "1"}}
    assert "cannot grade typed answers" in refusal(server.admin.post(SUBMIT, json=answers), 422)
    long = {"language": "c", "source": "x" * 1025}
    assert "the limit is 1 KiB" in refusal(server.admin.post(SUBMIT, json=long), 413)
    ruled(languages=["java"])
    short = {"language": "c", "source": "x"}
    assert "It takes: java." in refusal(server.admin.post(SUBMIT, json=short), 422)


def test_a_file_with_the_name_of_an_included_one_is_judged(ruled):
    student = ruled().new_user()
    files = {"file": ("main.c", b"int mark(void) { return 'a'; }")}
    sent = student.post(SUBMIT, params={"wait": True}, files=files).json()
    assert sent["verdict"] == "AC"
    names = [file["name"] for file in all_items(student, f"/submissions/{sent['id']}/files")]
    assert names == ["solution.c"]
