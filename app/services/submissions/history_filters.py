"""Narrows the history so that a page reads few rows, whatever its filters and its depth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    bindparam,
    cast,
    exists,
    false,
    func,
    literal,
    or_,
    select,
)
from sqlalchemy.orm import Session

from app.db.base import ID
from app.db.models import Problem, Submission, User
from app.db.models.courses import Membership, SectionStay
from app.db.models.submissions import BLOCK, IDS_PER_BLOCK
from app.db.planning import without_index
from app.domain.people import search_key, username_key
from app.domain.permissions import MAIN_COURSE, Actor, Permission
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.languages.catalog import language_named
from app.services.accounts import directory
from app.services.accounts.memberships import find_course
from app.services.core.names import one_line
from app.services.core.paging import PageRequest
from app.services.courses import enrolment
from app.services.submissions import reach

EARLIEST, LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
FEW = 5_000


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
    # Its members'. A section and an assignment are of this course, or else of `main`.
    course: str | None = None
    # Those who are in it now.
    section: str | None = None
    # To its problems, by its students, while it was open to them.
    assignment: str | None = None


def page_of_ids(
    session: Session, actor: Actor, wanted: HistoryFilter, page: PageRequest
) -> tuple[Sequence[int], str | None]:
    """Newest first, and the next page's cursor."""
    owners, checked = _owners(session, actor, wanted)
    checked += reach.exam_conditions(actor)
    if wanted.verdict and actor.restrictions.withheld:
        checked.append(~reach.is_withheld(actor))
    if wanted.assignment:
        wanted, owners, is_in_it = _within_assignment(session, actor, wanted, owners)
        checked.append(is_in_it)
    indexed, period = _properties(wanted), _period(wanted)
    spans = [_ids_around(session, wanted)] if period else []
    if owners is not None:
        is_theirs = Submission.user_id.in_(owners)
        # Few submissions are best found by their authors' index. Each mix of the rest has its own.
        if len(owners) <= 1 or _are_few(session, is_theirs):
            indexed, checked = [is_theirs], [*checked, *indexed]
        else:
            checked = [is_theirs, *checked]
            # An assignment's own period is already narrower.
            spans += [] if wanted.assignment else [_ids_of(session, owners)]
    query = select(Submission.id).where(*indexed, *map(without_index, [*period, *checked]))
    end = page.last_key
    if spans:
        span = range(max(each.start for each in spans), min(each.stop for each in spans))
        query = query.where(Submission.id >= span.start if span else false())
        # As one bound, because SQLite would seek to either of two.
        end = span.stop if end is None else min(end, span.stop)
    if end is not None:
        query = query.where(Submission.id < end)
    query = query.order_by(Submission.id.desc()).limit(page.limit + 1)
    return page.cut(session.connection().scalars(query).all(), int)


def _owners(
    session: Session, actor: Actor, wanted: HistoryFilter
) -> tuple[set[int] | None, list[ColumnElement[bool]]]:
    """The ids of the authors, or None for anybody, and what else the actor's rights require."""
    groups: list[set[int] | None] = []
    conditions = []
    if not actor.may(Permission.VIEW_ALL_SUBMISSIONS):
        groups.append(reach.authors(session, actor))
        conditions = [reach.is_readable(actor)] if reach.is_staff(actor) else []
    if wanted.user:
        groups.append(set(_users_called(session, wanted.user)))
    if wanted.course or wanted.section:
        course = find_course(session, actor.in_course(wanted.course or MAIN_COURSE).course)
        members = select(Membership.user_id).filter_by(course_id=course.id, removed_at=None)
        if wanted.section:
            placed = select(SectionStay.user_id).filter_by(
                course_id=course.id, section=one_line(wanted.section), left_at=None
            )
            members = members.where(Membership.user_id.in_(placed))
        groups.append(set(session.scalars(members)))
    known = [group for group in groups if group is not None]
    return set.intersection(*known) if known else None, conditions


def _within_assignment(
    session: Session, actor: Actor, wanted: HistoryFilter, owners: set[int] | None
) -> tuple[HistoryFilter, set[int], ColumnElement[bool]]:
    """Narrows the period and the authors. Like any filter, one that names nothing finds nothing."""
    course = find_course(session, actor.in_course(wanted.course or MAIN_COURSE).course)
    named = enrolment.WITH_PARTS.filter_by(
        course_id=course.id, slug=printable(wanted.assignment or "")
    )
    assignment = session.scalar(named)
    students = enrolment.students_of(session, course.id, owners) if assignment else []
    closings: defaultdict[datetime, list[int]] = defaultdict(list)
    for member in enrolment.members_among(session, assignment, students) if assignment else ():
        if not member.has_yet_to_start:
            closings[member.window.closes_at].append(member.user.id)
    if assignment is None or not closings:
        return wanted, set(), false()
    since, until = (
        max(wanted.since or EARLIEST, assignment.opens_at),
        min(wanted.until or LATEST, max(closings)),
    )
    in_time = [
        Submission.user_id.in_(closings[at]) & (Submission.created_at <= at)
        for at in sorted(closings)[1:]
    ]
    problem_ids = [entry.problem_id for entry in assignment.problems]
    authors = {user_id for ids in closings.values() for user_id in ids}
    return (
        replace(wanted, since=since, until=until),
        authors,
        Submission.problem_id.in_(problem_ids)
        & or_(Submission.created_at <= min(closings), *in_time),
    )


def _are_few(session: Session, is_theirs: ColumnElement[bool]) -> bool:
    return session.scalar(select(Submission.id).where(is_theirs).offset(FEW).limit(1)) is None


def _ids_of(session: Session, user_ids: set[int]) -> range:
    """From their first submission to their last, so that an old course skips the newer ones."""
    own = select(Submission.id).where(Submission.user_id == User.id).limit(1)
    first, last = (
        own.order_by(order).scalar_subquery() for order in (Submission.id, Submission.id.desc())
    )
    low, high = session.execute(
        select(func.min(first), func.max(last)).select_from(User).where(User.id.in_(user_ids))
    ).one()
    return range(low, high + 1)


def _users_called(session: Session, text: str) -> Sequence[int]:
    """The id of whoever has this user name. Else, of all whose name has each of its words."""
    if found := session.scalars(select(User.id).filter_by(username_key=username_key(text))).all():
        return found
    words = set(search_key(text).replace(",", " ").split())
    near = select(User.id, User.name).where(*directory.has_words(" ".join(words)))
    names = session.execute(near) if words else ()
    return [
        user_id
        for user_id, name in names
        if words <= set(search_key(name).replace(",", " ").split())
    ]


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
