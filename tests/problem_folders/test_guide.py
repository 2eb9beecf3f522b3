"""The example in docs/grid-problems.md works as it is printed there."""

import re

from tests.support.api import refusal
from tests.support.explaining import explanation_of
from tests.support.server import ROOT, Server, run_command

FILE = re.compile(r"(?ms)^`(islands/\S+)` .*?^```\w+\n(.*?)^```$")
EIGHT_DIRECTIONS = r"""
#include <stdio.h>
char map[32][33];
int rows, cols;
int sink(int r, int c) {
    if (r < 0 || r >= rows || c < 0 || c >= cols || map[r][c] != '#') return 0;
    map[r][c] = '.';
    for (int d = 0; d < 9; d++) sink(r + d / 3 - 1, c + d % 3 - 1);
    return 1;
}
int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2 && rows) {
        int islands = 0;
        for (int r = 0; r < rows; r++) scanf("%s", map[r]);
        for (int i = 0; i < rows * cols; i++) islands += sink(i / cols, i % cols);
        printf("%d\n", islands);
    }
}
"""


def test_the_example_problem_is_judged_and_explained(tmp_path):
    problems = tmp_path / "problems"
    files = FILE.findall((ROOT / "docs/grid-problems.md").read_text())
    assert len(files) == 6
    for name, text in files:
        (problems / name).parent.mkdir(parents=True, exist_ok=True)
        (problems / name).write_text(text)
    solved = run_command("solve", "islands", stdin=b"2 2\n#.\n.#\n", problems_dir=problems)
    assert solved.stdout == b"2\n"

    with Server(tmp_path, languages="c", problems_dir=problems) as server:
        student = server.new_user()
        right = EIGHT_DIRECTIONS.replace("d = 0; d < 9; d++", "d = 1; d < 9; d += 2")
        assert student.judged("islands", language="c", source=right)["verdict"] == "AC"
        wrong = student.judged("islands", language="c", source=EIGHT_DIRECTIONS)
        explanation = explanation_of(student, wrong)
        example = explanation["counterexample"]
        assert example["input"] in ("2 2\n#.\n.#\n0 0\n", "2 2\n.#\n#.\n0 0\n")
        assert (example["expected"], example["output"], example["route"]) == ("2\n", "1\n", None)
        assert "land" in example["picture"]
        assert [hint["code"] for hint in explanation["hints"]] == ["corners-join"]
        [coverage] = server.admin.get("/problems/islands/strength").json()["items"]
        assert (coverage["code"], coverage["caught"]) == ("corners-join", True)

        # Without its folder it is an ordinary problem, for which no map can be made or drawn.
        server.stop()
        server.start(problems_dir="")
        assert explanation_of(student, wrong)["state"] == "not_needed"
        assert "not a grid problem" in refusal(student.post("/problems/islands/picture"), 422)
        refusal(server.admin.post("/problems/islands/stress"), 422)
