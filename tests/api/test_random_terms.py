"""The gradebook against a plain model of docs/grades.md, over seeded random terms.

The model keeps its own state as things happen, and tries every choice where the judge searches.
"""

import math
from dataclasses import dataclass, field
from random import Random

import pytest

from tests.support.term import day, ok

pytestmark = pytest.mark.in_process

SECTIONS = [{"A"}, {"B"}, {"C"}, {"A", "L"}]
STEPS, DAYS = 70, 24


@dataclass(eq=False)
class Work:
    points: dict
    opens: float
    due: float
    late_period: float
    penalty: int
    partial: bool
    weight: int | None
    sections: set
    own_due: dict
    twin: "Work | None" = None
    path: str = ""

    def due_for(self, sections):
        if self.sections and not self.sections & sections:
            return None
        return max(
            (due for name, due in self.own_due.items() if name in sections), default=self.due
        )


@dataclass
class Pupil:
    client: object
    sections: set
    # By work: its due time for them, and the times at which they had it.
    due: dict = field(default_factory=dict)
    stays: dict = field(default_factory=dict)
    # By work and sections: the due time that they had there.
    had_in: dict = field(default_factory=dict)
    extended: dict = field(default_factory=dict)
    # By submission id: the problem, the day and the score.
    sent: dict = field(default_factory=dict)
    # By work and problem: points, or "excused".
    decided: dict = field(default_factory=dict)

    def move(self, works, sections, today):
        self.sections = sections
        for work in works:
            offered, had = work.due_for(sections), self.due.get(work)
            stays, before = (
                self.stays.setdefault(work, []),
                self.had_in.get((work, frozenset(sections))),
            )
            has_it, due = (
                bool(stays) and stays[-1][1] is None,
                offered if before is None else before,
            )
            is_running = had is not None and today <= had + work.late_period
            is_open_there = due is not None and today <= due + work.late_period
            if has_it and is_running and offered is None:
                stays[-1][1] = today
            elif (has_it and is_running) or (is_open_there and (not has_it or before is not None)):
                if before is not None or not is_running or today <= min(had, due):
                    self.due[work] = due
                if not has_it:
                    stays.append([today, None])
            if offered is not None and stays and stays[-1][1] is None:
                self.had_in[work, frozenset(sections)] = self.due[work]

    def window(self, work):
        """The due and closing times and whether their section has it. None if it is not theirs."""
        stays, due = self.stays[work], self.due.get(work, work.due)
        closes, has_it = due + work.late_period, bool(stays) and stays[-1][1] is None
        if work in self.extended:
            return max(due, self.extended[work]), max(closes, self.extended[work]), has_it
        if has_it:
            return due, closes, True
        times = [at for problem, at, _ in self.sent.values() if problem in work.points]
        is_decided = stays and any((work, each) in self.decided for each in work.points)
        if is_decided or any(
            max(start, work.opens) <= at <= min(end, closes) for at in times for start, end in stays
        ):
            return min(due, stays[-1][1]), min(closes, stays[-1][1]), False
        return None

    def best(self, work, problem, free_days, until=math.inf):
        """The points, and minus the days by which the attempt was late."""
        due, closes, _ = self.window(work)
        earned = []
        for name, at, score in self.sent.values():
            if name == problem and work.opens <= at <= min(closes, until):
                late = max(0, math.ceil(at - due))
                kept = max(0, 100 - work.penalty * max(0, late - free_days))
                credited = score if work.partial or score == 100 else 0
                earned.append((round(credited * kept * work.points[problem] / 10_000, 2), -late))
        points, timeliness = max(earned, default=(0, 0))
        decided = self.decided.get((work, problem))
        return points if decided in (None, "excused") else decided, timeliness

    def counted(self, own, works, free_days):
        """By work: its problems that count."""

        def claim(work, problem):
            _, closes, has_it = self.window(work)
            points, timeliness = self.best(work, problem, free_days[work])
            share = round(points / work.points[problem], 4)
            return (
                (work, problem) in self.decided,
                share,
                timeliness,
                has_it,
                -closes,
                -works.index(work),
            )

        return {
            work: [
                problem
                for problem in work.points
                if self.decided.get((work, problem)) != "excused"
                and not (work.twin in own and claim(work.twin, problem) > claim(work, problem))
            ]
            for work in own
        }

    def total(self, work, problems, free_days, until=math.inf):
        return round(sum(self.best(work, each, free_days, until)[0] for each in problems), 2)

    def spend(self, counted, budget):
        spent = dict.fromkeys(counted, 0)
        for _, at, _ in self.sent.values():
            for work, problems in counted.items():
                choices = range(spent[work], spent[work] + budget - sum(spent.values()) + 1)
                spent[work] = max(
                    choices, key=lambda days: (self.total(work, problems, days, at), -days)
                )
        return spent

    def totals(self, works, budget, dropped, today):
        own = sorted(filter(self.window, works), key=lambda work: work.due)
        spent = dict.fromkeys(own, budget)
        for _ in range(2):
            counted = self.counted(own, works, spent)
            spent = self.spend(counted, budget)
        units, to_come = {}, 0
        for work, problems in counted.items():
            points, most = (
                self.total(work, problems, spent[work]),
                sum(work.points[each] for each in problems),
            )
            factor = work.weight / sum(work.points.values()) if work.weight else 1
            if most and work.opens <= today:
                unit = units.setdefault(work.twin if work.twin in units else work, [])
                unit.append((points, most, points * factor, round(most * factor, 2)))
            else:
                to_come += most * factor
        sums = [[sum(column) for column in zip(*unit, strict=True)] for unit in units.values()]
        sums.sort(key=lambda unit: (round(unit[0] / unit[1], 6), -unit[3]))
        kept = sums[min(dropped, len(sums) - 1) :]
        return {
            "total_so_far": sum(unit[2] for unit in kept),
            "max_so_far": sum(unit[3] for unit in kept),
            "max_total": sum(unit[3] for unit in kept) + to_come,
            "late_days_left": budget - sum(spent.values()),
        }


def random_works(rng, term):
    works = []
    for audiences in ([set()], [set()], [{"A"}], [{"A"}, {"B"}], [{"A"}, {"B", "C"}]):
        problems, opens = [term.problem() for _ in range(rng.randint(1, 2))], rng.uniform(0, 12)
        for sections in audiences:
            due = opens + rng.uniform(3, 8)
            work = Work(
                points={each: rng.choice([10, 40, 100]) for each in problems},
                opens=opens + rng.uniform(0, 1),
                due=due,
                late_period=rng.choice([0, 2, 4]),
                penalty=rng.choice([0, 10, 40]),
                partial=rng.random() < 0.8,
                weight=rng.choice([None, None, 15]),
                sections=sections,
                own_due={}
                if sections
                else {
                    name: due + rng.uniform(-1, 2) for name in rng.sample("ABL", rng.randint(0, 2))
                },
            )
            work.path = term.assign(
                *problems,
                opens=work.opens,
                due=due,
                closes=due + work.late_period,
                points=work.points,
                late_penalty_percent_per_day=work.penalty,
                partial_credit=work.partial,
                weight=work.weight,
                sections=sorted(sections),
                section_times={name: {"due_at": day(at)} for name, at in work.own_due.items()},
            )
            works.append(work)
        if len(audiences) == 2:
            works[-1].twin, works[-2].twin = works[-2], works[-1]
    return works


@pytest.mark.parametrize("seed", range(5))
def test_the_gradebook_follows_the_rules(term, seed, database_kind):
    rng = Random(f"{seed} {database_kind}")
    budget, dropped = rng.choice([0, 2, 3]), rng.choice([0, 1])
    term.change(term.path, late_days=budget, drop_lowest={"": dropped})
    pupils = [Pupil(term.member(*sections), sections) for sections in rng.choices(SECTIONS, k=3)]
    works = random_works(rng, term)
    for pupil in pupils:
        pupil.move(works, pupil.sections, 0)

    for step, today in enumerate(sorted(rng.uniform(0.1, DAYS) for _ in range(STEPS))):
        term.go_to(today)
        pupil = rng.choice(pupils)
        running = [each for each in works if each.opens - 1 < today < each.due + 5]
        work = rng.choice(running or works)
        problem, name = rng.choice(list(work.points)), pupil.client.username
        action = rng.choices(
            ["send", "move", "visit", "extend", "decide", "undo", "rejudge"], [12, 3, 1, 1, 1, 1, 1]
        )[0]
        if action == "send":
            score = rng.choice([0, 25, 50, 100])
            pupil.sent[term.send(pupil.client, problem, score)] = problem, today, score
        elif action == "move":
            pupil.move(works, rng.choice(SECTIONS), today)
            term.place(pupil.client, *pupil.sections)
        elif action == "visit":
            before, home = term.total(pupil.client), pupil.sections
            for sections in (rng.choice(SECTIONS), home):
                pupil.move(works, sections, today)
                term.place(pupil.client, *sections)
            assert term.total(pupil.client) == before
        elif action == "extend":
            pupil.extended[work] = work.due + rng.uniform(0, 4)
            term.extend(work.path, pupil.client, pupil.extended[work])
        elif action == "decide" and pupil.window(work):
            decision = pupil.decided[work, problem] = rng.choice([0, 7.5, "excused"])
            body = {"excused": True} if decision == "excused" else {"points": decision}
            ok(term.admin.put(f"{work.path}/grades/{name}/{problem}", json=body | {"reason": "R"}))
        elif action == "undo" and (work, problem) in pupil.decided and pupil.window(work):
            del pupil.decided[work, problem]
            ok(term.admin.delete(f"{work.path}/grades/{name}/{problem}"))
        elif action == "rejudge" and pupil.sent:
            number, score = rng.choice(list(pupil.sent)), rng.choice([0, 50, 100])
            pupil.sent[number] = *pupil.sent[number][:2], score
            term.rejudge(number, score)
        if step % 5 == 4:
            check(term, pupils, works, budget, dropped, today)


def check(term, pupils, works, budget, dropped, today):
    rows = term.rows()
    for pupil in pupils:
        row, expected = rows[pupil.client.username], pupil.totals(works, budget, dropped, today)
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=0.03), today
    # The student, and each assignment's own gradebook, tell the same.
    assert ok(pupil.client.get(f"{term.path}/grades")) == row
    for part in row["assignments"][-2:]:
        path = f"{term.path}/assignments/{part['assignment']}"
        assert term.total(pupil.client, path) == (part["total"], part["max_total"])
