"""Reads what happened on each case. A page of history has a thousand: too many for ORM objects."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from app.db.models import Case, CaseOutcome, Judging
from app.domain.cases import Visibility
from app.domain.verdicts import Verdict
from app.domain.wording import Wording


class CaseFacts(NamedTuple):
    id: int
    problem_id: int
    owner_id: int | None
    name: str
    input_sha256: str
    expected_sha256: str


class Outcome(NamedTuple):
    """After `case`, these are columns of `CaseOutcome`. Those with a default are the streams."""

    case: CaseFacts
    visibility: Visibility
    verdict: Verdict | None
    time_ms: int | None
    memory_kb: int | None
    exit_code: int | None
    signal: int | None
    message: Wording | None
    feedback: Wording | None
    points: float | None
    output: str = ""
    stderr: str = ""
    judge_message: str | None = None
    fault: Wording | None = None


_COLUMNS = CaseOutcome.__table__.c
_IS_WANTED = _COLUMNS.judging_id.in_(bindparam("ids"))
_CASE_FACTS = [Case.__table__.c[name] for name in CaseFacts._fields]
_CASES = select(*_CASE_FACTS).where(Case.id.in_(select(_COLUMNS.case_id).where(_IS_WANTED)))
_LAST_POSITIONS = select(
    Judging.id,
    select(func.max(_COLUMNS.position)).where(_COLUMNS.judging_id == Judging.id).scalar_subquery(),
).where(Judging.id.in_(bindparam("ids")))


def case_counts(session: Session, judging_ids: Sequence[int]) -> dict[int, int]:
    """By judging id."""
    rows = session.connection().execute(_LAST_POSITIONS, {"ids": judging_ids})
    return {judging_id: 0 if last is None else last + 1 for judging_id, last in rows}


def first_outcomes_of(
    session: Session, judgings: Sequence[Judging], verdicts: Collection[Verdict]
) -> defaultdict[int, dict[int, Outcome]]:
    """By judging id and by position: the first case that got each of these verdicts."""
    firsts = (
        select(_COLUMNS.judging_id, func.min(_COLUMNS.position).label("position"))
        .where(_IS_WANTED, _COLUMNS.verdict.in_(verdicts))
        .group_by(_COLUMNS.judging_id, _COLUMNS.verdict)
        .subquery()
    )
    is_first = (firsts.c.judging_id == _COLUMNS.judging_id) & (
        firsts.c.position == _COLUMNS.position
    )
    query = (
        select(_COLUMNS.judging_id, _COLUMNS.position, *_CASE_FACTS, *_columns(with_streams=False))
        .join_from(firsts, CaseOutcome, is_first)
        .join(Case, Case.id == _COLUMNS.case_id)
    )
    outcomes = defaultdict[int, dict[int, Outcome]](dict)
    given, split = {"ids": [each.id for each in judgings if each.verdict]}, len(_CASE_FACTS)
    for judging_id, position, *values in session.connection().execute(query, given):
        outcomes[judging_id][position] = Outcome(CaseFacts(*values[:split]), *values[split:])
    return outcomes


def outcomes_of(
    session: Session, judgings: Sequence[Judging], *, with_streams: bool
) -> defaultdict[int, list[Outcome]]:
    """By judging id, in running order."""
    # One that ends during this read must not show cases beside its old status.
    given = {"ids": [each.id for each in judgings if each.verdict]}
    outcomes = defaultdict[int, list[Outcome]](list)
    if given["ids"]:
        connection = session.connection()
        rows = connection.execute(_outcomes(with_streams), given).all()
        cases = {row.id: CaseFacts(*row) for row in connection.execute(_CASES, given).all()}
        for judging_id, case_id, *values in rows:
            outcomes[judging_id].append(Outcome(cases[case_id], *values))
    return outcomes


@cache
def _outcomes(with_streams: bool) -> Select[*tuple[Any, ...]]:
    query = select(_COLUMNS.judging_id, _COLUMNS.case_id, *_columns(with_streams))
    return query.where(_IS_WANTED).order_by(_COLUMNS.judging_id, _COLUMNS.position)


def _columns(with_streams: bool) -> list[Any]:
    names = Outcome._fields[1:]
    return [_COLUMNS[name] for name in names if with_streams or name not in Outcome._field_defaults]
