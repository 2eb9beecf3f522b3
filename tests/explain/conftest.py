from dataclasses import replace
from functools import cache

import pytest

from app.domain.verdicts import Verdict
from app.explain.budget import BackgroundSandbox
from app.explain.explaining import Rejection, explain
from app.explain.subject import Subject
from app.judge.checking import TokenChecker
from app.problems.folder import load_problems
from tests.support.programs import SLUG


@pytest.fixture(scope="session")
def explained(bench):
    """Explains a program in this process. Further keywords are fields of the `Subject`."""
    problems, compiled = load_problems(), cache(bench.compile)

    def run(program, verdict=Verdict.WA, *, slug=SLUG, seed=1, **fields):
        compilation, problem = compiled(program["language"], program["source"]), problems[slug]
        assert compilation.build, compilation.output
        subject = Subject(problem, compilation.build, problem.limits, TokenChecker())
        rejection = Rejection(verdict, {"main": program["source"].encode()}, compilation.output)
        return explain(BackgroundSandbox(bench.host), replace(subject, **fields), rejection, seed)

    return run
