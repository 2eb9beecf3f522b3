"""Searching and shrinking, with real programs in the sandbox."""

import hashlib
import re
from dataclasses import replace

import pytest

from app.domain.verdicts import Verdict
from app.explain import explaining
from app.explain.explanation import Explanation, Finding
from app.explain.withheld import Withheld
from app.problems.folder import load_problems
from tests.support import faulty
from tests.support.programs import ACCEPTED, SLUG
from tests.support.server import ROOT

PROBLEM = load_problems()[SLUG]
SHORT_LIMITS = replace(PROBLEM.limits, time_ms=200)


def maps_of(explanation):
    """Checks that the counterexample is a valid input with the reference's answers."""
    assert explanation.finding is Finding.FOUND
    example = explanation.counterexample
    maps = PROBLEM.map_format.read(example.input)
    assert all(map(PROBLEM.map_format.allows, maps))
    assert example.input == PROBLEM.map_format.write(maps)
    assert example.expected == PROBLEM.expected_output(maps)
    return maps


def codes(explanation):
    return [hint.code for hint in explanation.hints]


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("seed", range(3))
def test_a_fault_of_logic_shrinks_to_the_smallest_map(explained, seed):
    explanation = explained(faulty.BRICKS_COST_ONE, seed=seed)
    [grid] = maps_of(explanation)
    assert grid.area == 4
    assert (explanation.counterexample.expected, explanation.counterexample.output) == (
        "3\n",
        "2\n",
    )


def test_what_does_not_matter_is_made_plain(explained):
    [grid] = maps_of(explained(faulty.wrong_when("rows >= 3 && cols >= 4")))
    assert (grid.height, grid.width) == (3, 4)
    assert set("".join(grid.rows)) == set("YTE")


def test_a_fault_that_needs_an_earlier_map_keeps_it(explained):
    explanation = explained(faulty.wrong_when("earlier_rows > rows"))
    assert [(grid.height, grid.width) for grid in maps_of(explanation)] == [(3, 2), (2, 2)]
    assert codes(explanation) == ["depends-on-earlier-map"]


def test_a_fault_of_large_maps_is_found_and_shrunk(explained):
    [grid] = maps_of(explained(faulty.wrong_when("rows >= 40 && cols >= 30")))
    assert (grid.height, grid.width) == (40, 30)


def test_a_fault_at_the_largest_side_alone_is_found(explained):
    [grid] = maps_of(explained(faulty.wrong_when("cols == 300")))
    assert (grid.height, grid.width) == (2, 300)


def test_a_crash_that_loses_the_output_is_shrunk_and_given_its_line(explained):
    crash = "if (answer < 0) *(volatile int *)0 = 1;"
    program = faulty.ending_each_map_with(crash + r' printf("%d\n", answer);')
    explanation = explained(program, Verdict.RE)
    [grid], [hint] = maps_of(explanation), explanation.hints
    assert (grid.area, explanation.counterexample.verdict) == (4, Verdict.RE)
    assert hint.code == "invalid-memory-access"
    assert crash in program["source"].splitlines()[hint.line - 1]


def test_a_hang_is_shrunk(explained):
    explanation = explained(faulty.stuck_when("answer < 0"), Verdict.TLE, limits=SHORT_LIMITS)
    [grid] = maps_of(explanation)
    assert grid.area <= 12
    assert explanation.counterexample.expected == "-1\n"
    assert codes(explanation) == ["endless-loop"]


def test_a_slow_program_is_told_the_kind_of_map(explained):
    program = faulty.stuck_when("rows > 20 && cols > 20")
    explanation = explained(program, Verdict.TLE, limits=SHORT_LIMITS)
    [grid], [hint] = maps_of(explanation), explanation.hints
    assert 20 < grid.height < 40
    assert hint.code == "slow-on-kind"
    assert "300×300 maps of this kind: all kinds of cell" in hint.message.en


def test_a_program_that_ran_out_of_memory_may_show_as_slow(explained, monkeypatch):
    monkeypatch.setattr(explaining, "SEARCH_SECONDS", 0.1)
    program = faulty.stuck_when("rows > 2 && cols > 2 && rows * cols > 36")
    explanation = explained(program, Verdict.MLE, limits=replace(PROBLEM.limits, time_ms=100))
    assert maps_of(explanation)
    assert codes(explanation) == ["slow-on-kind"]


def test_a_runaway_that_hits_now_one_limit_and_now_another_is_deterministic(explained):
    # The clock stands in for the machine, whose speed decides which limit comes first.
    program = faulty.ending_each_map_with(
        "struct timespec t; timespec_get(&t, TIME_UTC);"
        "for (;;) if (t.tv_nsec / 1000 % 2) *(volatile char *)malloc(4000) = 1;"
        ' else puts("a long line of output");'
    )
    assert maps_of(explained(program, Verdict.MLE, limits=replace(PROBLEM.limits, memory_mb=16)))


def test_a_program_that_does_not_fail_twice_alike_is_called_non_deterministic(explained):
    explanation = explained(faulty.PRINTS_THE_CLOCK)
    assert explanation.finding is Finding.NON_DETERMINISTIC
    assert codes(explanation) == ["non-deterministic"]


def test_when_nothing_is_found_nothing_is_claimed(explained, monkeypatch):
    monkeypatch.setattr(explaining, "SEARCH_SECONDS", 0.3)
    assert explained(ACCEPTED) == Explanation(Finding.NOT_FOUND)


def test_the_input_of_a_hidden_case_is_never_the_counterexample(explained):
    usual = explained(faulty.BRICKS_COST_ONE).counterexample.input
    assert explained(faulty.BRICKS_COST_ONE).counterexample.input == usual

    withheld = Withheld(hidden_inputs=frozenset({sha256(usual)}))
    other = explained(faulty.BRICKS_COST_ONE, withheld=withheld)
    assert other.counterexample.input != usual
    assert sum(grid.area for grid in maps_of(other)) <= 12


def test_no_map_of_an_open_case_is_in_a_counterexample_of_several(explained):
    open_maps = frozenset(sha256(f"{each}0 0\n") for each in faulty.two_by_two_maps())
    program = faulty.wrong_when("earlier_rows > 0")
    explanation = explained(program, withheld=Withheld(open_maps=open_maps))
    assert [grid.area for grid in maps_of(explanation)] == [6, 6]


def test_the_engine_knows_no_problem_by_name():
    files = [
        path for name in ("explain", "pictures") for path in (ROOT / "app" / name).rglob("*.py")
    ]
    assert files
    assert [path for path in files if re.search("(?i)battle|tempter", path.read_text())] == []
