"""How checkers from other judges are called, and how their verdicts are read.

An export carries this file in its adapter, so it may need no more than Python 3.8's own library.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

# Files that a program writes in its working directory.
INTERACTOR_OUTPUT, SCORE_FILE, MESSAGE_FILE = "tout", "score", "message"
USUAL_FULL_SCORE = "100"

# Wrong answer, wrong format, extra output, and an early end of the output.
TESTLIB_REJECTIONS = (1, 2, 4, 8)
TESTLIB_POINTS = 7
# `_pc(n)` exits with n plus one of these, so only its message tells it from the other verdicts.
TESTLIB_PARTIAL_BASES = (0, 50)
TESTLIB_VERDICT = re.compile(
    r"^(?:ok|(?P<failed>FAIL)|(?P<rejected>wrong answer|wrong output format|unexpected eof))\b"
    r"|^points (?P<points>\S+)|partially correct \((?P<percent>\d{1,9})\)",
    re.MULTILINE,
)


class Ending(NamedTuple):
    """What a program left that exited by itself."""

    exit_code: int
    stdout: str
    stderr: str
    score_file: str
    full_score: str


class Outcome(NamedTuple):
    # Of what the case is worth. Only 1 is accepted.
    share: float
    # For an accepted output, in place of what the case is worth.
    points: float | None = None


class Call(NamedTuple):
    # With {input}, {output}, {answer} and {full_score}.
    arguments: tuple[str, ...]
    # Gives None if the program failed.
    read: Callable[[Ending], Outcome | None]
    # The names under which it finds the input, the output and the answer in its working directory.
    placed: Mapping[str, str] = {}


def full_score_in(validator_args: Sequence[str]) -> str:
    """What a Lemon checker is told that the case is worth."""
    is_stated = len(validator_args) == 1 and _number(validator_args[0]) > 0
    return validator_args[0] if is_stated else USUAL_FULL_SCORE


def _number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    return math.nan


def _share(part: float, whole: float) -> Outcome | None:
    return Outcome(part / whole) if 0 <= part <= whole else None


def _as_share(points: float) -> Outcome | None:
    return _share(points, 1 if points <= 1 else 100)


def _as_points(points: float) -> Outcome | None:
    return Outcome(1, points) if points > 0 else _share(points, 1)


def _testlib(
    ending: Ending, of_points: Callable[[float], Outcome | None] = _as_share
) -> Outcome | None:
    # The first, since the rest of a message may quote the submission's output.
    match = TESTLIB_VERDICT.search(ending.stderr)
    said, code = match.groupdict() if match else {}, ending.exit_code
    if percent := said.get("percent"):
        codes = [(base + int(percent)) % 256 for base in TESTLIB_PARTIAL_BASES]
        if code in codes:
            return _share(int(percent), 100)
    # Some versions of testlib exit with 0 after giving points.
    if said.get("points") and code in (0, TESTLIB_POINTS):
        return of_points(_number(said["points"]))
    if code == 0 and not said.get("failed"):
        return Outcome(0 if said.get("rejected") or percent else 1)
    return Outcome(0) if code in TESTLIB_REJECTIONS else None


def _testlib_points(ending: Ending) -> Outcome | None:
    return _testlib(ending, _as_points)


def _exit_code(ending: Ending) -> Outcome:
    return Outcome(1 if ending.exit_code == 0 else 0)


def _syzoj(ending: Ending) -> Outcome | None:
    return None if ending.exit_code else _share(_number(ending.stdout), 100)


def _lemon(ending: Ending) -> Outcome | None:
    score, full_score = _number(ending.score_file), _number(ending.full_score)
    return None if ending.exit_code else _share(score, full_score)


# By the values of `rules.Convention`. Kattis's own is in validating.py.
CALLS = {
    "testlib": Call(("{input}", "{output}", "{answer}"), _testlib),
    "testlib-points": Call(("{input}", "{output}", "{answer}"), _testlib_points),
    "testlib-interactor": Call(("{input}", INTERACTOR_OUTPUT, "{answer}"), _testlib),
    "hustoj": Call(("{input}", "{answer}", "{output}"), _exit_code),
    "qduoj": Call(("{input}", "{output}"), _exit_code),
    "syzoj": Call((), _syzoj, {"input": "input", "output": "user_out", "answer": "answer"}),
    "lemon": Call(
        ("{input}", "{output}", "{answer}", "{full_score}", SCORE_FILE, MESSAGE_FILE), _lemon
    ),
}
