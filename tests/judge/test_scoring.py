import pytest
from pydantic import ValidationError

from app.domain.limits import Limits
from app.judge.rules import GroupScoring, LegacyScoring, PassFail
from tests.support.rules import ruled_task, script, verdicts

QUICK = Limits(time_ms=50, memory_mb=64, output_kb=64)
# What makes the echoing program pass, answer wrongly, crash and spin.
DATA = {"+": ("a", "a"), "-": ("a", "b"), "X": ("X", ""), "L": ("L", "")}
# Does what the expected output says.
OBEDIENT = script('. "$2"; exit 42')


def cases(**groups):
    """cases(secret_a="+-") has a passing secret/a/0 and a failing secret/a/1."""
    return {
        f"{group.replace('_', '/')}/{number}": DATA[sign]
        for group, signs in groups.items()
        for number, sign in enumerate(signs)
    }


def groups_of(judgement):
    return {
        each["name"]: (each["verdict"], each["points"]) for each in judgement.scoresheet["groups"]
    }


def subtasks(**groups):
    secret = {"secret": {"max_score": 100, "aggregation": "sum"}}
    return GroupScoring(groups=secret | {f"secret/{name}": groups[name] for name in groups})


def test_pass_fail_is_all_or_nothing(judge_echo):
    for signs, result in (("++", ("AC", 100)), ("+-+", ("WA", 0))):
        judgement = judge_echo(ruled_task(cases(secret=signs), scoring=PassFail()))
        assert (judgement.verdict, judgement.score) == result


def test_groups_aggregate_and_depend_on_each_other(judge_echo):
    scoring = subtasks(
        a={"max_score": 10},
        b={"max_score": 20},
        c={"max_score": 30, "aggregation": "sum", "require_pass": ["secret/a", "sample"]},
        d={"max_score": 15, "aggregation": "min"},
        e={"max_score": 25, "require_pass": ["secret/b"]},
    )
    data = cases(
        sample="+", secret_a="++", secret_b="X+", secret_c="+-+", secret_d="+-", secret_e="+"
    )
    judgement = judge_echo(ruled_task(data, scoring=scoring))
    assert (judgement.verdict, judgement.score, judgement.points) == ("RE", 30, 30)
    assert groups_of(judgement) == {
        "sample": ("AC", None),
        "secret": ("RE", 30),
        "secret/a": ("AC", 10),
        "secret/b": ("RE", 0),
        "secret/c": ("WA", 20),
        "secret/d": ("WA", 0),
        "secret/e": (None, 0),
    }
    assert verdicts(judgement)[-1] is None


def test_timeouts_skip_only_cases_that_cannot_earn_points(judge_echo):
    scoring = subtasks(a={"max_score": 40}, b={"max_score": 60, "aggregation": "sum"})
    task = ruled_task(cases(secret_a="LLL+", secret_b="L++"), QUICK, scoring=scoring)
    judgement = judge_echo(task)
    assert verdicts(judgement) == ["TLE", "TLE", "TLE", None, "TLE", "AC", "AC"]
    assert judgement.score == 40
    assert None not in verdicts(judge_echo(task, run_all=True))


def test_thirds_add_up_to_the_whole(judge_echo):
    assert judge_echo(ruled_task(cases(secret="+" * 7), scoring=GroupScoring())).score == 100


@pytest.mark.parametrize(
    ("secret", "order", "result"),
    [
        ({"max_score": 50}, "echo 0.5 > score_multiplier.txt", 75),
        ({"max_score": 50}, "echo 5 > score.txt", 60),
        ({"max_score": 50, "aggregation": "min"}, "echo 5 > score.txt", 10),
        ({"max_score": 50}, "echo 26 > score.txt", "more than the case is worth"),
        ({"max_score": 50}, "echo -1 > score.txt", "negative"),
        ({"max_score": 50}, "echo 1.5 > score_multiplier.txt", "between 0 and 1"),
        ({"max_score": 50}, "echo 1 | tee score.txt > score_multiplier.txt", "both"),
        ({"max_score": 50}, "echo 0 > score.txt; exit 43", "rejected"),
        ({"max_score": 50, "aggregation": "pass-fail"}, "echo 1 > score.txt", "pass-fail group"),
        ({}, "echo 7 > score.txt", "no score.txt"),
    ],
)
def test_scores_from_a_validator(judge_echo, secret, order, result):
    scoring = GroupScoring(groups={"secret": {"aggregation": "sum", **secret}})
    data = {"secret/1": ("", order), "secret/2": ("", "")}
    judgement = judge_echo(ruled_task(data, scoring=scoring, validators=[OBEDIENT]))
    if isinstance(result, str):
        assert judgement.verdict == "JE"
        assert result in "".join(case.judge_message or "" for case in judgement.cases)
    else:
        assert (judgement.verdict, judgement.score) == ("AC", result)


@pytest.mark.parametrize(
    ("secret", "signs", "verdict", "score", "skipped"),
    [
        ("break", "+-X+", "WA", 0, 2),
        ("continue", "+-X+", "RE", 0, 0),
        ("continue first_error", "+-X+", "WA", 0, 0),
        ("continue always_accept", "+-X+", "AC", 50, 0),
        ("break always_accept", "+-X+", "AC", 25, 2),
        ("continue accept_if_any_accepted avg", "+---", "AC", 25, 0),
        ("continue accept_if_any_accepted", "--", "WA", 0, 0),
        ("continue always_accept sum min", "+-", "AC", 0, 0),
        ("continue always_accept max", "+-", "AC", 100, 0),
        ("continue always_accept", "LLLL+", "AC", 20, 0),
    ],
)
def test_the_legacy_grader(judge_echo, secret, signs, verdict, score, skipped):
    on_reject, *flags = secret.split()
    groups = {
        "": {"grader_flags": ["ignore_sample"]},
        "secret": {"on_reject": on_reject, "grader_flags": flags, "accept_score": 3},
    }
    scoring = LegacyScoring(groups=groups, scored=True)
    judgement = judge_echo(ruled_task(cases(sample="-", secret=signs), QUICK, scoring=scoring))
    assert (judgement.verdict, judgement.score) == (verdict, score)
    assert verdicts(judgement).count(None) == skipped


def test_nested_legacy_groups_are_scaled_by_the_range(judge_echo):
    lenient = {"on_reject": "continue", "grader_flags": ["always_accept"]}
    groups = {
        "": {"lowest": 0, "highest": 200},
        "secret": lenient,
        "secret/a": {"accept_score": 30, "grader_flags": ["min"]},
        "secret/b": lenient,
        "secret/b/x": {"accept_score": 50},
        "secret/b/y": {"accept_score": 70},
    }
    data = cases(secret_a="++", secret_b_x="+-", secret_b_y="+")
    judgement = judge_echo(ruled_task(data, scoring=LegacyScoring(groups=groups, scored=True)))
    assert (judgement.verdict, judgement.points, judgement.score) == ("AC", 100, 50)
    assert groups_of(judgement)["secret/b/x"] == ("WA", 0)


@pytest.mark.parametrize(
    ("flags", "verdict", "last"), [([], "TLE", None), (["accept_if_any_accepted"], "AC", "AC")]
)
def test_timeouts_end_a_legacy_problem_only_if_it_is_lost(judge_echo, flags, verdict, last):
    scoring = LegacyScoring(groups={"secret": {"on_reject": "continue", "grader_flags": flags}})
    judgement = judge_echo(ruled_task(cases(secret="LLL+"), QUICK, scoring=scoring))
    assert (judgement.verdict, verdicts(judgement)[-1]) == (verdict, last)


def test_a_failed_sample_ends_a_legacy_pass_fail_problem(judge_echo):
    judgement = judge_echo(ruled_task(cases(sample="-", secret="++"), scoring=LegacyScoring()))
    assert (judgement.verdict, judgement.score, verdicts(judgement)) == (
        "WA",
        0,
        ["WA", None, None],
    )


@pytest.mark.parametrize(
    ("settings", "result"),
    [
        ({"groups": {"": {"lowest": 0, "highest": 40}}}, ("AC", 25)),
        ({"groups": {"": {"lowest": 0, "highest": 40}}, "objective": "min"}, ("AC", 75)),
        ({"groups": {"": {"lowest": 0, "highest": 9}}}, ("JE", 0)),
        ({"full_score": 20}, ("AC", 50)),
        ({"full_score": 8, "objective": "min"}, ("AC", 80)),
        ({}, ("AC", 10)),
    ],
)
def test_legacy_scores_from_a_validator(judge_echo, settings, result):
    scoring = LegacyScoring(scored=True, validator_scores=True, **settings)
    data = {"secret/1": ("", "echo 10 > score.txt")}
    judgement = judge_echo(ruled_task(data, scoring=scoring, validators=[OBEDIENT]))
    assert (judgement.verdict, judgement.score) == result


@pytest.mark.parametrize(
    ("grader", "result"),
    [
        ("echo AC $(( $(grep -c RTE) * $1 ))", ("AC", 14)),
        ("echo TLE 5", ("TLE", 0)),
        ("echo fine", ("JE", 0)),
        ("echo AC 1; exit 1", ("JE", 0)),
    ],
)
def test_a_custom_grader(judge_echo, grader, result):
    groups = {"secret": {"on_reject": "continue", "custom_grader": True, "grader_flags": ["7"]}}
    scoring = LegacyScoring(groups=groups, scored=True, grader=script(grader))
    judgement = judge_echo(ruled_task(cases(secret="X+X"), scoring=scoring))
    assert (judgement.verdict, judgement.score) == result


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: subtasks(a={}), "needs a `max_score`"),
        (lambda: subtasks(a={"max_score": 60}, b={"max_score": 60}), "add up to more"),
        (lambda: subtasks(a={"max_score": 1, "require_pass": ["secret/z"]}), "no earlier group"),
        (lambda: LegacyScoring(groups={"": {"grader_flags": ["median"]}}), "no flag median"),
        (lambda: LegacyScoring(groups={"": {"custom_grader": True}}), "there is no grader"),
        (lambda: LegacyScoring(scored=True, objective="min"), "finite `range`"),
    ],
)
def test_rules_that_cannot_be_followed_are_refused(make, cause):
    with pytest.raises(ValidationError, match=cause):
        make()
