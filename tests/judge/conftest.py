from functools import partial

import pytest

from app.judge.grading import judge_program
from tests.support.rules import ECHO


@pytest.fixture(scope="session")
def judge_echo(bench):
    return partial(judge_program, bench.host, bench.compile("c", ECHO))
