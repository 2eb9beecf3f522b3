"""The similarity report over a problem's sources. Comparing happens in a child process."""

import logging
import re
import threading
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import TypeVar

from sqlalchemy.orm import Session

from app.children import ChildError, ChildTimeoutError, call_once
from app.db.models import Submission
from app.domain.errors import GridjudgeError, NotFoundError, TooLargeError
from app.domain.permissions import Actor, Permission
from app.domain.submissions import SubmissionKind
from app.domain.text import printable, quoted
from app.domain.wording import say
from app.languages.sources import source_text
from app.services.core.context import Context
from app.services.core.paging import PageRequest, page_of_list
from app.services.problems import revisions
from app.services.reports import compared_sources
from app.services.reports.compared_sources import Circle, Entry
from app.services.reports.similarity_views import (
    PairView,
    Side,
    SideWithFiles,
    SimilarityReport,
    SimilarPair,
    SourceText,
)
from app.services.reports.starter_code import StarterCode
from app.similarity.ranking import Ranking, rank
from app.similarity.sources import Source
from app.similarity.tiling import matching_lines

Result = TypeVar("Result")

DEFAULT_THRESHOLD = 70
KEPT_RANKINGS = 8
MAX_SECONDS = 120

# So that the next page or another threshold needs no second run. One is computed at a time.
_rankings: dict[tuple[tuple[Entry, ...], StarterCode], Ranking] = {}
_ranking_lock = threading.Lock()


def report(
    context: Context,
    actor: Actor,
    slug: str,
    page: PageRequest,
    threshold: float = DEFAULT_THRESHOLD,
    assignment: str | None = None,
    since: datetime | None = None,
    *,
    course: str | None = None,
    earlier_terms: bool = False,
) -> SimilarityReport:
    """Without `course`, whoever manages the problem compares all students of the installation."""
    actor = actor.in_course(course or actor.course)
    with context.database.read() as session:
        is_narrow = bool(course or earlier_terms)
        circle = _circle(session, actor, slug, is_narrow=is_narrow, earlier_terms=earlier_terms)
        problem = revisions.find_problem(session, slug)
        sent = compared_sources.submissions(session, actor, problem, circle, assignment, since)
        students = list(map(compared_sources.of_submission, sent))
        starter = StarterCode.of(session, problem)
    compared = [*compared_sources.examples(context, slug), *students]
    ranking = _ranking_of(context, tuple(entry for entry, _ in compared), starter)
    sides = {side.key: side for _, side in compared}
    present = {entry.key for entry, _ in students if entry.author not in circle.earlier}
    pairs = [
        each
        for each in ranking.pairs
        if each.score >= threshold and present & {each.left, each.right}
    ]
    listed = page_of_list(pairs, page)
    return SimilarityReport(
        items=[
            SimilarPair(score=each.score, left=sides[each.left], right=sides[each.right])
            for each in listed.items
        ],
        next=listed.next,
        notes=listed.notes,
        students=len({entry.author for entry, _ in compared} - {None}),
        sources=len(compared),
        incomplete=[sides[key] for key in ranking.incomplete],
    )


def pair(
    context: Context, actor: Actor, slug: str, left: str, right: str, course: str | None = None
) -> PairView:
    """Any two of the problem's sources that the actor could compare, by their keys."""
    actor = actor.in_course(course or actor.course)
    with context.database.read() as session:
        circle = _circle(session, actor, slug, is_narrow=False, earlier_terms=True)
    left_entry, left_side = _find(context, circle, slug, left)
    right_entry, right_side = _find(context, circle, slug, right)
    left_source, right_source = left_entry.read(context), right_entry.read(context)
    with context.database.read() as session:
        starter = StarterCode.of(session, revisions.find_problem(session, slug))
    return PairView(
        left=_with_files(left_side, left_source),
        right=_with_files(right_side, right_source),
        matches=_apart(partial(matching_lines, left_source, right_source, starter.read(context))),
    )


def _circle(
    session: Session, actor: Actor, slug: str, *, is_narrow: bool, earlier_terms: bool
) -> Circle:
    if actor.may(Permission.VIEW_REPORTS, slug) and not is_narrow:
        return Circle()
    actor.require(Permission.COMPARE_SOURCES)
    # The problem's own solutions are among the sources.
    actor.require(Permission.VIEW_TEST_DATA, slug)
    return Circle.of_course(session, actor, with_earlier_terms=earlier_terms)


def _ranking_of(context: Context, entries: tuple[Entry, ...], starter: StarterCode) -> Ranking:
    key = entries, starter
    if ranking := _rankings.get(key):
        return ranking
    with _ranking_lock:
        if key not in _rankings:
            sources = [entry.read(context) for entry in entries]
            _rankings[key] = _apart(partial(rank, sources, starter.read(context)))
            if len(_rankings) > KEPT_RANKINGS:
                del _rankings[next(iter(_rankings))]
        return _rankings[key]


def _apart(function: Callable[[], Result]) -> Result:
    try:
        return call_once(function, MAX_SECONDS)
    except ChildTimeoutError as error:
        raise TooLargeError(
            "too-slow",
            "Comparing these sources takes too long. Choose fewer with `assignment` or `since`.",
        ) from error
    except ChildError as error:
        logging.getLogger(__name__).error("Comparing sources failed. %s", error)
        cause = say("Comparing the sources failed or was stopped. Try again.")
        raise GridjudgeError("judge-failed", cause) from error


def _find(context: Context, circle: Circle, slug: str, key: str) -> tuple[Entry, Side]:
    with context.database.read() as session:
        problem = revisions.find_problem(session, slug)
        sent = session.get(Submission, int(key)) if re.fullmatch("[0-9]{1,18}", key) else None
        if (
            sent
            and sent.problem_id == problem.id
            and sent.kind is SubmissionKind.SOURCE
            and circle.holds(sent.user_id)
        ):
            return compared_sources.of_submission(sent)
    for entry, side in compared_sources.examples(context, slug):
        if entry.key == key:
            return entry, side
    raise NotFoundError("no-source", "{slug} has no source {key}.", slug=slug, key=quoted(key))


def _with_files(side: Side, source: Source) -> SideWithFiles:
    files = [
        SourceText(name=name, text=printable(source_text(data))) for name, data in source.files
    ]
    return SideWithFiles(**dict(side), files=files)
