"""Reads what happened on each case. A page of history has a thousand: too many for ORM objects."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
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


def outcomes_of(
    session: Session, judgings: Sequence[Judging], *, with_streams: bool
) -> defaultdict[int, list[Outcome]]:
    """By judging id, in running order."""
    columns = CaseOutcome.__table__.c
    names = [
        name for name in Outcome._fields[1:] if with_streams or name not in Outcome._field_defaults
    ]
    # One that ends during this read must not show cases beside its old status.
    theirs = columns.judging_id.in_([each.id for each in judgings if each.verdict])
    query = select(columns.judging_id, columns.case_id, *(columns[name] for name in names))
    connection = session.connection()
    rows = connection.execute(
        query.where(theirs).order_by(columns.judging_id, columns.position)
    ).all()
    outcomes = defaultdict[int, list[Outcome]](list)
    if rows:
        facts = select(*(Case.__table__.c[name] for name in CaseFacts._fields))
        facts = facts.where(Case.id.in_(select(columns.case_id).where(theirs)))
        cases = {row.id: CaseFacts(*row) for row in connection.execute(facts).all()}
        for judging_id, case_id, *values in rows:
            outcomes[judging_id].append(Outcome(cases[case_id], *values))
    return outcomes
