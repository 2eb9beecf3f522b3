"""Hints by behaviour and by output. A wrong one is worse than none."""

import re
import tomllib

import pytest

from app.domain.verdicts import Verdict
from app.problems.folder import load_problems
from tests.support import faulty
from tests.support.server import ROOT

TRUE_CODES = tomllib.loads((ROOT / "benchmarks/true_hints.toml").read_text())["examples"]
EXAMPLES = [
    pytest.param(slug, example.path, id=f"{slug}/{example.path.name}")
    for slug, problem in load_problems().items()
    for example in problem.examples()
    if example.verdict is Verdict.WA and example.path.suffix in (".py", ".c")
]
PRINT = r'printf("%d\n", answer);'


def codes(explanation):
    assert explanation.counterexample
    return [hint.code for hint in explanation.hints]


@pytest.mark.parametrize(("slug", "path"), EXAMPLES)
def test_an_example_program_is_told_its_mistake(explained, slug, path):
    program = {"language": "c" if path.suffix == ".c" else "python", "source": path.read_text()}
    named = codes(explained(program, slug=slug))
    assert named
    assert set(named) <= set(TRUE_CODES[slug][path.name])


@pytest.mark.parametrize(
    "program",
    [
        # Each looks like a known mistake on the smallest map that it fails on.
        faulty.changed(
            "if (grid[now.r][now.c] == 'B')", "if (grid[now.r][now.c] == 'B' && rows > 2)"
        ),
        faulty.ending_each_map_with("if (answer == 1) answer = 2;" + PRINT),
        faulty.ending_each_map_with("if (answer < 0 && cols == 2) answer = 0;" + PRINT),
        faulty.ending_each_map_with("if (answer == 3) answer = -1;" + PRINT),
        faulty.changed("grid[r][c] == 'E' ||", "grid[r][c] == 'E' || (grid[r][c] == 'R' && d) ||"),
        # A second answer is no prompt and no debug text.
        faulty.ending_each_map_with(PRINT + 'if (answer < 0) puts("99999");'),
    ],
    ids=["bricks", "off-by-one", "unreachable", "gives-up", "rivers", "two-answers"],
)
def test_a_mistake_without_a_model_gets_a_counterexample_and_no_hint(explained, program):
    assert codes(explained(program)) == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("(void)answer;", "no-output"),
        (PRINT + " return 0;", "only-first-map"),
        ('printf("%d", answer);', "no-line-breaks"),
        (r'printf("Turns: %d\n", answer);', "extra-text"),
    ],
)
def test_the_form_of_the_output_is_named(explained, code, expected):
    assert codes(explained(faulty.ending_each_map_with(code))) == [expected]


def test_three_mistakes_are_named_behind_labels(explained):
    program = faulty.ending_each_map_with(r'printf("Turns: %d\n", answer < 0 ? 0 : answer + 1);')
    source = program["source"].replace("grid[r][c] == 'E' ||", 'strchr("ER", grid[r][c]) ||')
    assert codes(explained({**program, "source": "#include <string.h>\n" + source})) == [
        "extra-text",
        "answer-off-by-one",
        "rivers-crossed",
        "unreachable-not-minus-one",
    ]


def test_a_mistake_is_named_behind_the_wrong_letter_case(explained):
    slug = "tempter-of-the-bone"
    path = ROOT / "problems" / slug / "submissions/wrong_answer/early_arrival_counts.py"
    program = {"language": "python", "source": path.read_text().replace('"YES"', '"Yes"')}
    assert codes(explained(program, slug=slug)) == ["wrong-letter-case", "early-arrival-counts"]


def test_the_docs_list_every_mistake_of_the_bundled_problems():
    listed = set(re.findall(r"`([a-z0-9-]+)`", (ROOT / "docs/explanations.md").read_text()))
    assert {code for each in load_problems().values() for code in each.mistakes} <= listed
