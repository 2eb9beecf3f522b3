"""Nothing of a package but its samples, statement and attachments reaches a student."""

import pytest

from tests.support.packages import cases_of, imported, modern

MARK = "zqzqzq"
# It tells all that it knows, in every way that it can.
TELLING = f"""import sys  # {MARK}
given, answer = (open(name).read() for name in sys.argv[1:3])
if "talk" in sys.argv:
    print(given, end="", flush=True)
print(given, answer, "{MARK}", file=sys.stderr)
open(sys.argv[3] + "judgemessage.txt", "w").write(given + answer + "{MARK}")
open(sys.argv[3] + "teammessage.txt", "w").write(given + answer)
said = sys.stdin.readline()
sys.exit(42 if given == "1 2\\n" else 1 if said == "break\\n" else 43)
"""
SECRETS = {
    "data/secret/1.in": f"{MARK}\n",
    "data/secret/1.ans": f"{MARK}\n",
    "data/secret/1.yaml": f"hint: {MARK}\nfull_feedback: true\nargs: [{MARK}]\n",
    f"data/secret/{MARK}.in": "1\n",
    f"data/secret/{MARK}.ans": "1\n",
    "solution/solution.en.md": MARK,
    "statement/solution.en.md": MARK,
    "submissions/accepted/sum.py": f"print('{MARK}')\n",
    "output_validator/telling.py": TELLING,
}
TALKING = {"data/test_group.yaml": "output_validator_args: [talk]\n"}
ECHO = "import sys\nsaid = input(), sys.argv\nprint(said, file=sys.stderr)\nprint(said)\n"


@pytest.mark.parametrize(
    "files",
    [modern(SECRETS), modern(SECRETS | TALKING, "type: interactive\n")],
    ids=["validator", "interactive"],
)
def test_a_student_reads_nothing_secret(server, admin, student, slug, files):
    imported(admin, slug, files)
    sources = {"WA": ECHO, "JE": "input()\nprint('break')\n"}
    paths = ["/problems", "/submissions", f"/problems/{slug}/export"]
    paths += [f"/problems/{slug}{rest}" for rest in ("", "/cases", "/strength", "/mistakes")]
    paths += [f"/problems/{slug}/files/{path.removeprefix('statement/')}" for path in files]
    for case in cases_of(admin, slug).values():
        paths += [f"/cases/{case['id']}/{part}" for part in ("input", "expected", "picture")]
    for verdict, source in sources.items():
        seen = student.judged(slug, language="python", source=source)
        assert seen["verdict"] == verdict
        assert MARK not in str(seen)
        own = f"/submissions/{seen['id']}"
        assert MARK in admin.get(own).text
        paths += [own + rest for rest in ("", "/judgings", "/events", "/explanation", "/files")]
    for path in paths:
        response = student.get(path)
        assert response.status_code < 500, path
        # A refusal may repeat the name that was asked for.
        assert MARK not in response.text or (MARK in path and response.status_code == 404), path
