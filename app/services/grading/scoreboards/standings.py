"""Works out how everybody stands in a contest, reading again only whose work has changed.

Results are veiled before anything is computed from them, so nothing in a public line can depend
on a frozen one.
"""

import hmac
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.domain import ranking
from app.domain.deadlines import Window
from app.domain.errors import NotFoundError
from app.domain.ranking import Line, Naming, Rules, Run
from app.domain.wording import say
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.grading.score_queries import CountedKinds
from app.services.grading.scoreboards import freezes, runs
from app.services.grading.scoreboards.freezes import Step, Veil
from app.services.grading.scoreboards.runs import Stamp
from app.services.grading.scores import Place

ALIAS_DIGITS = 8


class Terms(NamedTuple):
    """The settings that lines depend on."""

    contest_id: int
    rules: Rules
    naming: Naming
    kinds: CountedKinds
    partial_credit: bool
    # Each problem's id and points, in their order.
    problems: tuple[tuple[int, float], ...]


class Facts(NamedTuple):
    """With the terms, all that one student's lines depend on."""

    username: str
    name: str
    sections: list[str]
    window: Window
    stamp: Stamp | None
    freeze: Veil | None
    frozen_elsewhere: list[Veil]
    withheld: list[Veil]


class Contestant(NamedTuple):
    id: int
    facts: Facts
    # What classmates see in place of the user name and the name.
    public_user: str
    public_name: str
    true: Line
    public: Line
    # As they see it themselves.
    own: Line
    # For each cell that waits for the reveal: its column, and one of its frozen submissions.
    frozen: dict[int, int]


@dataclass(frozen=True, eq=False)
class Standings:
    """Threads share it, so nothing in it may change but `memo`."""

    contest: Assignment
    terms: Terms
    # Both by user id.
    members: Mapping[int, Member]
    contestants: Mapping[int, Contestant]
    steps: Sequence[Step]
    is_frozen: bool
    frozen_cells: int
    # How many students can send something that counts, now or once they start.
    competing: int
    # What was made from these standings. It is handed on for as long as they stay the same.
    memo: dict[object, Any] = field(default_factory=dict)


def work_out(
    session: Session, contest: Assignment, secret: bytes, earlier: Standings | None
) -> Standings:
    terms, moment = _terms(contest), now()
    members = {each.user.id: each for each in enrolment.members(session, contest)}
    steps = freezes.steps_of(session, contest)
    facts = _facts(session, contest, list(members.values()), steps)
    known = earlier.contestants if earlier and earlier.terms == terms else {}
    kept = {key: each for key, each in known.items() if facts.get(key) == each.facts}
    sent = runs.runs_of(session, contest, [members[key] for key in members.keys() - kept.keys()])
    contestants = {
        key: kept.get(key) or _contestant(terms, key, own, sent, secret)
        for key, own in facts.items()
    }
    frozen_cells = sum(len(each.frozen) for each in contestants.values())
    is_frozen = bool(frozen_cells) or any(_is_in_freeze(each, moment) for each in facts.values())
    competing = sum(it.window.opens_at <= moment <= it.window.due_at for it in members.values())
    standings = Standings(
        contest, terms, members, contestants, steps, is_frozen, frozen_cells, competing
    )
    if earlier and _content(earlier) == _content(standings):
        return replace(standings, memo=earlier.memo)
    return standings


def _content(standings: Standings) -> tuple[object, ...]:
    problems = [(each.problem.slug, each.problem.titles) for each in standings.contest.problems]
    return standings.terms, standings.contestants, standings.steps, problems


def _terms(contest: Assignment) -> Terms:
    if contest.scoreboard is None:
        raise NotFoundError("no-scoreboard", say("{slug} has no scoreboard.", slug=contest.slug))
    return Terms(
        contest.id,
        contest.scoreboard,
        contest.scoreboard_names,
        CountedKinds.of(contest),
        contest.partial_credit,
        tuple((entry.problem_id, entry.points) for entry in contest.problems),
    )


def _facts(
    session: Session, contest: Assignment, members: Sequence[Member], steps: Sequence[Step]
) -> dict[int, Facts]:
    user_ids = [each.user.id for each in members]
    stamps = runs.stamps_of(session, contest, members)
    frozen = freezes.freezes_of(contest, members, steps)
    elsewhere = freezes.freezes_elsewhere(session, contest, user_ids)
    withheld = freezes.withholdings_of(session, contest, user_ids)
    return {
        key: Facts(
            each.user.username,
            each.user.name,
            each.user.sections,
            each.counted,
            stamps.get(key),
            frozen.get(key),
            elsewhere[key],
            withheld[key],
        )
        for key, each in zip(user_ids, members, strict=True)
    }


def _contestant(
    terms: Terms, user_id: int, facts: Facts, sent: Mapping[Place, list[Run]], secret: bytes
) -> Contestant:
    own_runs = [sent.get((user_id, problem_id), []) for problem_id, _ in terms.problems]

    def line_under(veils: Sequence[Veil]) -> Line:
        results = [
            ranking.result_of(
                (_under(veils, problem_id, run) for run in some) if veils else some,
                facts.window.opens_at,
                terms.rules,
                points,
                partial_credit=terms.partial_credit,
            )
            for (problem_id, points), some in zip(terms.problems, own_runs, strict=True)
        ]
        return ranking.line_of(results, terms.rules)

    freeze = [facts.freeze] if facts.freeze else []
    true = line_under([])
    own = line_under(facts.withheld) if facts.withheld else true
    others = freeze + facts.frozen_elsewhere
    public = line_under(others + facts.withheld) if others else own
    frozen = {
        column: run.id
        for column, (problem_id, _) in enumerate(terms.problems)
        if public.cells[column].pending and not public.cells[column].solved
        for run in own_runs[column]
        if facts.freeze and facts.freeze.hides(problem_id, run.arrived_at)
    }
    user = facts.username if terms.naming is Naming.USERNAMES else _alias(terms, user_id, secret)
    name = facts.name if terms.naming is Naming.NAMES else ""
    return Contestant(user_id, facts, user, name, true, public, own, frozen)


def _under(veils: Sequence[Veil], problem_id: int, run: Run) -> Run:
    return run.veiled() if any(each.hides(problem_id, run.arrived_at) for each in veils) else run


def _alias(terms: Terms, user_id: int, secret: bytes) -> str:
    """Another in each contest, and in no order that a classmate knows."""
    digest = hmac.new(secret, f"{terms.contest_id} {user_id}".encode(), "sha256").hexdigest()
    return f"#{digest[:ALIAS_DIGITS]}"


def _is_in_freeze(facts: Facts, moment: datetime) -> bool:
    return bool(facts.freeze and facts.freeze.since <= moment <= facts.freeze.until)
