"""The example in docs/grid-problems.md works as it is printed there."""

from tests.support.api import refusal
from tests.support.explaining import explanation_of
from tests.support.islands import EIGHT_DIRECTIONS, FOUR_DIRECTIONS, write_islands
from tests.support.server import Server, run_command


def test_the_example_problem_is_judged_and_explained(tmp_path):
    problems = tmp_path / "problems"
    write_islands(problems)
    solved = run_command("solve", "islands", stdin=b"2 2\n#.\n.#\n", problems_dir=problems)
    assert solved.stdout == b"2\n"

    with Server(tmp_path, languages="c", problems_dir=problems) as server:
        student = server.new_user()
        assert student.judged("islands", language="c", source=FOUR_DIRECTIONS)["verdict"] == "AC"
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
