import re
import sys
from pathlib import Path

import pytest

from app.client.submitting import problem_for
from app.domain.errors import InvalidInputError
from tests.support.course import assign, in_days
from tests.support.packages import imported, modern
from tests.support.programs import BROKEN, SLUG
from tests.support.server import ROOT

EXAMPLES = ROOT / "problems" / SLUG / "submissions"
ACCEPTED = EXAMPLES / "accepted/brick_waits_a_turn.c"
BRICKS_COST_ONE = EXAMPLES / "wrong_answer/bricks_cost_one.py"
# None in sys.modules makes the import fail.
WITHOUT_SERVER_MODULES = """
import sys
sys.modules |= dict.fromkeys(
    "fcntl resource pwd grp sqlalchemy fastapi dbos app.sandbox app.settings".split()
)
from app.cli.main import main
main()
"""


def test_an_accepted_program_exits_with_zero_and_is_in_the_history(as_student):
    done = as_student("submit", ACCEPTED)

    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("AC Accepted.\nScore 100 | ")
    number = re.search(r"Submission (\d+)", done.stderr)[1]
    assert as_student("show", number).stdout == done.stdout
    _, row = as_student("history", "--verdict", "ac").stdout.splitlines()
    assert re.fullmatch(rf"{number} +\d{{4}}-.* [+-]\d{{4}} +\w+ +{SLUG} +c +AC +100 *", row)


def test_a_wrong_program_gets_its_hint_and_a_drawn_counterexample(as_student, server):
    done = as_student("submit", BRICKS_COST_ONE)

    assert done.returncode == 10
    number = re.search(r"Submission (\d+)", done.stderr)[1]
    explanation = server.admin.get(f"/submissions/{number}/explanation").json()
    assert f"Hint: {explanation['hints'][0]['message']}" in done.stdout
    example = explanation["counterexample"]
    assert f"Expected\n    {example['expected']}Your output\n    {example['output']}" in done.stdout
    assert all(line.rstrip() in done.stdout for line in example["picture"].splitlines())
    assert "\x1b" not in done.stdout


def test_chinese_on_a_windows_code_page(as_student):
    done = as_student(
        "submit", BRICKS_COST_ONE, "--lang", "zh", encoding="gbk", PYTHONIOENCODING="gbk"
    )

    assert done.returncode == 10
    assert "提示：" in done.stdout


def test_a_compile_error_shows_the_compiler_and_no_control_code(as_student, tmp_path):
    file = tmp_path / "broken.txt"
    file.write_text("#error \x1b[2J[bold]x\n" + BROKEN["source"])

    done = as_student("submit", file, "-p", SLUG, "-l", "c")

    assert done.returncode == 15
    assert "missing" in done.stdout
    assert "[bold]x" in done.stdout
    assert "\x1b" not in done.stdout


def test_it_needs_nothing_of_linux_or_of_the_server(as_student):
    start = [sys.executable, "-c", WITHOUT_SERVER_MODULES]

    done = as_student("submit", ACCEPTED, "--no-wait", start=start)

    assert done.returncode == 0, done.stderr
    assert as_student("show", int(done.stdout), start=start).returncode == 0


def test_refusals_name_their_cause(as_student):
    assert "Cannot read absent.c" in as_student("submit", "absent.c").stderr
    done = as_student("submit", ACCEPTED, "--problem", "other")
    assert (done.returncode, done.stderr) == (1, 'gridjudge: There is no problem "other".\n')


@pytest.mark.parametrize(
    ("path", "slug"),
    [
        ("/w/BattleCity.java", SLUG),
        ("/w/battle_city/main.c", SLUG),
        ("/battle-city/sum/a.c", "sum"),
    ],
)
def test_the_problem_follows_the_nearest_name(path, slug):
    assert problem_for(Path(path), [SLUG, "sum"]) == slug


def test_the_problems_can_be_searched(as_student):
    listed = as_student("problems", "CITY").stdout
    assert (SLUG in listed, "tempter" in listed) == (True, False)
    assert "There are more" in as_student("problems", "--limit", 1).stderr
    assert "No problem matches" in as_student("problems", "--tag", "none").stderr


def test_the_starter_code_can_be_printed(as_student, server):
    starters = {"exercise/c/starter.c": "// C\n", "exercise/python3/starter.py": "\t# [b]加\n"}
    imported(server.admin, "started", modern(starters))
    assert as_student("starter", "started", "-l", "py").stdout == "\t# [b]加\n"
    assert "c, pypy, python" in as_student("starter", "started").stderr
    assert "no starter code" in as_student("starter", SLUG).stderr
    server.admin.delete("/problems/started")


def test_the_problem_is_never_guessed():
    with pytest.raises(InvalidInputError, match="battle-city, sum"):
        problem_for(Path("/w/summary.c"), [SLUG, "sum"])


def test_the_terminal_says_what_a_program_counts_for(as_student, server):
    late = {"due_at": in_days(-0.5), "late_penalty_percent_per_day": 30}
    path = assign(server, slug="late", title="Week 1", **late)
    try:
        assert "earns 70 of 100 in Week 1" in as_student("worth", SLUG).stdout
        assert "Counts for Week 1: 70 of 100" in as_student("submit", ACCEPTED).stdout
        assert "late 70/100 (late)" in as_student("history").stdout
        assert "So far: 70 of 100." in as_student("total").stdout
    finally:
        server.admin.delete(path)
