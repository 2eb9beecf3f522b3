"""gridjudge problem verify, as a real command."""

import re

from tests.support.packages import DIFFERENCE, SMALL_SUMS, SUM, scoring, written, zipped
from tests.support.server import run_command

SEVERAL_FILES = {
    "submissions/accepted/parts/main.py": "from adding import add\nprint(add(input().split()))\n",
    "submissions/accepted/parts/adding.py": "def add(words):\n    return sum(map(int, words))\n",
}


def verify(path):
    result = run_command("problem", "verify", path)
    return result.returncode, re.sub(r", \d+ ms", "", result.stdout.decode()).splitlines()


def test_a_sound_package_passes(tmp_path):
    files = scoring() | SEVERAL_FILES
    files |= {
        "data/invalid_input/words.in": "one two\n",
        "submissions/accepted/sum.ml": "let () = ()\n",
        "submissions/run_time_error/zero.py": "1 / 0\n",
        "submissions/wrong_answer/small.py": SMALL_SUMS,
        "submissions/submissions.yaml": "wrong_answer/small.py: {score: 30}\n",
    }
    assert verify(written(files, tmp_path)) == (
        0,
        [
            "4 cases and 5 example programs, with 1 s and 2048 MiB.",
            "ok      input_validators/numbers.py: expected 4 valid, got 4 valid",
            "ok      data/invalid_input: expected 1 invalid, got 1 invalid",
            "ok      data/sample: expected AC for 1 output, got AC for 1",
            "ok      accepted/parts: expected AC, got AC, 100 points",
            "not run accepted/sum.ml",
            "          OCaml is not supported",
            "ok      accepted/sum.py: expected AC, got AC, 100 points",
            "ok      run_time_error/zero.py: expected RE, got RE, 0 points",
            "ok      wrong_answer/small.py: expected WA, got WA, 30 points",
            "7 passed, 0 failed, 1 not run.",
        ],
    )


def test_each_fault_is_named(tmp_path):
    files = scoring() | {
        "data/secret/a/1.in": "3  4\n",
        "data/invalid_input/fine.in": "1 1\n",
        "submissions/accepted/minus.py": DIFFERENCE,
        "submissions/wrong_answer/right.py": SUM,
        "submissions/submissions.yaml": "accepted/sum.py: {score: 30}\n",
    }
    (path := tmp_path / "sums.zip").write_bytes(zipped(files))
    status, lines = verify(path)
    assert (status, lines[-1]) == (1, "1 passed, 5 failed, 0 not run.")
    assert {
        "It refuses secret/a/1.in.",
        "No validator refuses invalid_input/fine.in.",
        "FAILED  accepted/minus.py: expected AC, got WA, 0 points",
        "It has 100 points, not 30.0.",
        "FAILED  wrong_answer/right.py: expected WA, got AC, 100 points",
    } <= {line.strip() for line in lines}
