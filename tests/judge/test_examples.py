"""Every example program gets the verdict of the folder that it is filed in."""

from functools import cache

import pytest

from app.domain.cases import Visibility
from app.domain.verdicts import Verdict
from app.judge.grading import judge_program
from app.languages.catalog import language_of_file
from app.problems.folder import load_problems
from tests.support.judging import make_task

PROBLEMS = load_problems()
EXAMPLES = [
    pytest.param(
        slug,
        example,
        id=f"{slug}/{example.path.parent.name}/{example.path.name}",
        marks=[pytest.mark.slow] if example.path.match("wrong_answer/*.java") else [],
    )
    for slug, problem in PROBLEMS.items()
    for example in problem.examples()
]


@cache
def task_of(slug):
    cases = PROBLEMS[slug].generate_cases(b"the secret of a test")
    return make_task(
        [(case.input, case.expected, case.visibility) for case in cases], PROBLEMS[slug].limits
    )


@pytest.mark.parametrize(("slug", "example"), EXAMPLES)
def test_example_gets_its_filed_verdict(bench, slug, example):
    compilation = bench.compile(language_of_file(example.path.name).id, example.path.read_bytes())
    judgement = judge_program(bench.host, compilation, task_of(slug))
    assert judgement.verdict is example.verdict, (judgement.compile_output, judgement.cases)
    if example.verdict not in (Verdict.AC, Verdict.CE):
        hidden = [case for case in judgement.cases if case.visibility is Visibility.HIDDEN]
        assert any(case.verdict is not Verdict.AC for case in hidden)
