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
    extended: dict = field(default_factory=dict)
    # By submission id: the problem, the day and the score.
    sent: dict = field(default_factory=dict)
    # By work and problem: points, or "excused".
    decided: dict = field(default_factory=dict)

    def move(self, works, sections, today):
        self.sections = sections
        for work in works:
            offered, had, stays = (
                work.due_for(sections),
                self.due.get(work),
                self.stays.setdefault(work, []),
            )
            has_it = bool(stays) and stays[-1][1] is None
            if has_it and today > had + work.late_period:
                continue
            if has_it and offered is None:
                stays[-1][1] = today
            elif offered is not None and (has_it or today <= offered + work.late_period):
                if had is None or today <= min(had, offered):
                    self.due[work] = offered
                if not has_it:
                    stays.append([today, None])

    def window(self, work):
        """The due and closing times and whether their section has it. None if it is not theirs."""
        stays, due = self.stays[work], self.due.get(work, work.due)
        closes, has_it = due + work.late_period, bool(stays) and stays[-1][1] is None
        if work in self.extended:
            return max(due, self.extended[work]), max(closes, self.extended[work]), has_it
        if has_it:
            return due, closes, True
        times = [at for problem, at, _ in self.sent.values() if problem in work.points]
        if any(
            max(start, work.opens) <= at <= min(end, closes) for at in times for start, end in stays
        ):
            return min(due, stays[-1][1]), min(closes, stays[-1][1]), False
        return None

    def automatic(self, work, problem, free_days):
        due, closes, _ = self.window(work)
        earned = [
            (score if work.partial or score == 100 else 0)
            * max(0, 100 - work.penalty * max(0, math.ceil(at - due) - free_days))
            * work.points[problem]
            / 10_000
            for name, at, score in self.sent.values()
            if name == problem and work.opens <= at <= closes
        ]
        return round(max(earned, default=0), 2)

    def claim(self, work, problem, works):
        _, closes, has_it = self.window(work)
        share = round(self.automatic(work, problem, 0) / work.points[problem], 4)
        return (work, problem) in self.decided, share, has_it, -closes, -works.index(work)

    def counted(self, work, works):
        has_twin = work.twin and self.window(work.twin)
        return [
            problem
            for problem in work.points
            if self.decided.get((work, problem)) != "excused"
            and not (
                has_twin
                and self.claim(work.twin, problem, works) > self.claim(work, problem, works)
            )
        ]

    def totals(self, works, budget, dropped, today):
        own = sorted(filter(self.window, works), key=lambda work: (self.window(work)[0], work.due))
        parts = []
        for work in own:
            problems = self.counted(work, works)
            by_days = [
                round(
                    sum(
                        self.decided.get((work, each), self.automatic(work, each, days))
                        for each in problems
                    ),
                    2,
                )
                for days in range(budget + 1)
            ]
            budget -= by_days.index(max(by_days))
            most = sum(work.points[each] for each in problems)
            factor = work.weight / sum(work.points.values()) if work.weight else 1
            if most:
                parts.append(
                    (
                        round(max(by_days) / most, 6),
                        -round(most * factor, 2),
                        work.due,
                        max(by_days) * factor,
                        work.opens <= today,
                    )
                )
        opened = sorted(part for part in parts if part[4])
        kept = opened[min(dropped, len(opened) - 1) :]
        return {
            "total_so_far": sum(part[3] for part in kept),
            "max_so_far": -sum(part[1] for part in kept),
            "max_total": -sum(part[1] for part in kept + [part for part in parts if not part[4]]),
            "late_days_left": budget,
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
