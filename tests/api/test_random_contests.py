"""Random contests, against a model that works each row out from nothing at every step."""

from dataclasses import dataclass
from random import Random

import pytest

from tests.support.contests import board, rejudge, reveal, send, set_contest, sheet_of
from tests.support.exams import at
from tests.support.term import ok

pytestmark = pytest.mark.in_process
OPENS, FREEZES, DUE = 2, 8, 12
SUBTASKS, POINTS = (20, 30, 50), (100, 100, 40)


@dataclass
class Sent:
    id: int
    user: str
    problem: int
    when: float
    verdict: str | None
    scores: tuple[int, ...]


def random_result(random):
    verdict = random.choice(["AC", "AC", "AC", "WA", "WA", "TLE", "CE", "JE", None])
    if verdict == "AC" and random.random() < 0.8:
        return verdict, SUBTASKS
    is_run = verdict in ("AC", "WA", "TLE")
    return verdict, tuple(random.choice((0, most)) * is_run for most in SUBTASKS)


def model_cell(rules, own, is_shown):
    """The solve if any, the judged runs, those that are pending, and the score out of 100."""

    def score_of(runs):
        if rules == "ioi":
            return sum(max((it.scores[n] for it in runs), default=0) for n in range(len(SUBTASKS)))
        return 100 * any(it.verdict == "AC" and sum(it.scores) == 100 for it in runs)

    for count in range(len(own) + 1):
        pending = [it for it in own[:count] if it.verdict in (None, "JE") or not is_shown(it)]
        judged = [it for it in own[:count] if it not in pending and it.verdict != "CE"]
        if score_of(judged) == 100:
            return judged[-1], judged, pending, 100
    return None, judged, pending, score_of(judged)


def model(rules, users, sent, is_shown):
    counted = sorted(
        (it for it in sent if OPENS <= it.when <= DUE), key=lambda it: (it.when, it.id)
    )
    cells = {
        (user, problem): model_cell(
            rules, [it for it in counted if (it.user, it.problem) == (user, problem)], is_shown
        )
        for user in users
        for problem in range(len(POINTS))
    }

    def is_first(solve):
        rivals = [
            run
            for (user, problem), (other, _, pending, _) in cells.items()
            if problem == solve.problem and user != solve.user
            for run in [other, *pending]
        ]
        return all(counted.index(it) > counted.index(solve) for it in rivals if it)

    rows, merits = {}, {}
    for user in users:
        own = [cells[user, problem] for problem in range(len(POINTS))]
        minutes = [int(solve.when - OPENS) for solve, *_ in own if solve]
        penalty = sum(minutes) + sum(20 * len(judged[:-1]) for solve, judged, *_ in own if solve)
        score = sum(points * each[3] / 100 for points, each in zip(POINTS, own, strict=True))
        by_time = (-len(minutes), penalty, max(minutes, default=0))
        merits[user] = by_time if rules == "icpc" else -score
        shown = [(len(it[1]), len(it[2]), bool(it[0] and is_first(it[0]))) for it in own]
        rows[user] = (len(minutes), penalty if rules == "icpc" else 0, score, shown)
    return {
        user: (1 + sum(other < merits[user] for other in merits.values()), *rows[user])
        for user in users
    }


def comparable(rows):
    ranks = [row["rank"] for row in rows.values()]
    assert ranks == sorted(ranks)
    return {
        user: (
            *(row[key] for key in ("rank", "solved", "penalty", "score")),
            [(it["attempts"], it["pending"], it["first"]) for it in row["cells"]],
        )
        for user, row in rows.items()
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", ["icpc", "ioi"])
def test_both_boards_agree_with_the_model_through_a_contest_and_its_reveal(term, rules, seed):
    random, problems = Random(f"{rules} {seed}"), [term.problem() for _ in POINTS]
    students = {each.username: each for each in (term.member() for _ in range(6))}
    settings = {"points": dict(zip(problems, POINTS, strict=True)), "freeze_minutes": DUE - FREEZES}
    path = set_contest(term, *problems, opens=OPENS, due=DUE, scoreboard=rules, **settings)
    sent, revealed = [], set()

    def is_public(run):
        return run.when < FREEZES or (run.user, run.problem) in revealed

    def check():
        assert comparable(board(term.admin, path)) == model(rules, students, sent, lambda _: True)
        public = board(random.choice(list(students.values())), path)
        assert comparable(public) == model(rules, students, sent, is_public)
        return public

    def rejudge_one():
        run = random.choice(sent)
        run.verdict, run.scores = random_result(random)
        rejudge(term, run.id, run.verdict, sum(run.scores), sheet_of(run.scores, SUBTASKS))

    for number in range(40):
        # Out of order, as servers may store them, and on a coarse clock, for ties.
        user, problem = random.choice(list(students)), random.randrange(len(problems))
        when, (verdict, scores) = random.randrange(2 * DUE + 3) / 2, random_result(random)
        result = verdict, sum(scores), sheet_of(scores, SUBTASKS)
        run_id = send(term, when, students[user], problems[problem], *result)
        sent.append(Sent(run_id, user, problem, when, verdict, scores))
        at(term, DUE + 5)
        if number % 5 == 4:
            rejudge_one()
            public = check()
    while waiting := [
        (user, problem)
        for user in reversed(public)
        for problem, cell in enumerate(public[user]["cells"])
        if not cell["solved"]
        and any(
            (it.user, it.problem) == (user, problem) and it.when <= DUE and not is_public(it)
            for it in sent
        )
    ]:
        ok(reveal(term, path, "next"))
        revealed.add(waiting[0])
        rejudge_one()
        public = check()
    assert revealed
    assert comparable(public) == comparable(board(term.admin, path))
