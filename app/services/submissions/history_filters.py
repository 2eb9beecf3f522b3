"""Narrows the history so that a page reads few rows, whatever its filters and its depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, cast, exists, false, func, literal, select
from sqlalchemy.orm import Session

from app.db.base import ID
from app.db.models import Problem, Submission, User
from app.db.models.submissions import BLOCK, IDS_PER_BLOCK
from app.db.planning import without_index
from app.domain.people import tidy, username_key
from app.domain.permissions import Actor, Permission
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.languages.catalog import language_named
from app.services.core.paging import PageRequest

EARLIEST, LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class HistoryFilter:
    # A user name, or else words of people's names.
    user: str | None = None
    problem: str | None = None
    verdict: Verdict | None = None
    language: str | None = None
    # Both ends are included.
    since: datetime | None = None
    until: datetime | None = None


def page_of_ids(
    session: Session, actor: Actor, wanted: HistoryFilter, page: PageRequest
) -> tuple[Sequence[int], str | None]:
    """Newest first, and the next page's cursor."""
    owners, properties, period = (
        _owners(session, actor, wanted),
        _properties(wanted),
        _period(wanted),
    )
    # One user has few submissions, so their index is the best. Each mix of the rest has its own.
    indexed, checked = (owners, properties + period) if owners else (properties, period)
    query = select(Submission.id).where(*indexed, *map(without_index, checked))
    end = page.last_key
    if period:
        span = _ids_around(session, wanted)
        query = query.where(Submission.id >= span.start if span else false())
        # As one bound, because SQLite would seek to either of two.
        end = span.stop if end is None else min(end, span.stop)
    if end is not None:
        query = query.where(Submission.id < end)
    query = query.order_by(Submission.id.desc()).limit(page.limit + 1)
    return page.cut(session.connection().scalars(query).all(), int)


def _owners(session: Session, actor: Actor, wanted: HistoryFilter) -> list[ColumnElement[bool]]:
    conditions = (
        [] if actor.may(Permission.VIEW_ALL_SUBMISSIONS) else [Submission.user_id == actor.id]
    )
    if wanted.user:
        conditions.append(Submission.user_id.in_(_users_called(session, wanted.user)))
    return conditions


def _users_called(session: Session, text: str) -> Sequence[int]:
    """The id of whoever has this user name. Else, of all whose name has each of its words."""
    if found := session.scalars(select(User.id).filter_by(username_key=username_key(text))).all():
        return found
    words = _words(text)
    # SQLite folds the case of ASCII letters only.
    names = session.execute(select(User.id, User.name).where(User.name != ""))
    return [user_id for user_id, name in names if words and words <= _words(name)]


def _words(name: str) -> set[str]:
    return set(username_key(tidy(name)).replace(",", " ").split())


def _properties(wanted: HistoryFilter) -> list[ColumnElement[bool]]:
    conditions = []
    if wanted.problem:
        problem = select(Problem.id).filter_by(slug=printable(wanted.problem))
        conditions.append(Submission.problem_id == problem.scalar_subquery())
    if wanted.verdict:
        conditions.append(Submission.verdict == wanted.verdict)
    if wanted.language:
        known = language_named(wanted.language)
        conditions.append(
            Submission.language == (known.id if known else printable(wanted.language))
        )
    return conditions


def _period(wanted: HistoryFilter) -> list[ColumnElement[bool]]:
    since = [Submission.created_at >= wanted.since] if wanted.since else []
    return since + ([Submission.created_at <= wanted.until] if wanted.until else [])


def _ids_around(session: Session, wanted: HistoryFilter) -> range:
    """Holds every id of the period. Ids follow the times closely, but clocks promise nothing."""
    period = {"since": wanted.since or EARLIEST, "until": wanted.until or LATEST}
    first, last = session.connection().execute(_touched_blocks(), period).one()
    return range(first * IDS_PER_BLOCK, (last + 1) * IDS_PER_BLOCK)


@cache
def _touched_blocks() -> Select[Any, Any]:
    """The first and the last. Each is sought from its own end, and the search stops there."""
    newest: Any = select(func.max(Submission.id) // IDS_PER_BLOCK).scalar_subquery()
    in_period = Submission.created_at.between(bindparam("since"), bindparam("until"))

    def sought(name: str, start: Any, step: int) -> Any:
        walk = select(cast(start, ID).label("number")).cte(name, recursive=True)
        # The sum has no affinity. With one, SQLite would not use the index on an expression.
        is_touched = exists().where(walk.c.number + 0 == BLOCK, in_period)
        goes_on = select(walk.c.number + step).where(walk.c.number.between(0, newest), ~is_touched)
        end = func.max if step > 0 else func.min
        return select(end(walk.union_all(goes_on).c.number)).scalar_subquery()

    return select(sought("up", literal(0), 1), sought("down", func.coalesce(newest, -1), -1))
