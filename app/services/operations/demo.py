"""A small class to look around in. It hands in the problems' example programs."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import cycle
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from app.db.base import now
from app.db.models import Judging, StoredExplanation, Submission
from app.domain.errors import SetupError
from app.domain.permissions import Role
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.languages.catalog import language_of_file
from app.services.accounts import users
from app.services.accounts.users import OPERATOR, NewUserView
from app.services.core.context import Context
from app.services.grading import assignment_editing, extensions
from app.services.grading.assignment_views import NewAssignment
from app.services.grading.extensions import NewExtension
from app.services.operations import startup
from app.services.submissions import drafts, submitting
from app.services.workers import languages

PAST, OPEN = "battle-city", "tempter-of-the-bone"
QUICK_TO_BUILD = (".c", ".py")
STUDENTS = 12
EXTENDED = "student05"
# Days from today.
PAST_DUE, OPEN_DUE = -3, 5
# The student's number, the problem, the day, and the verdict of each attempt's example program.
WORK = (
    (1, PAST, -5, "WA AC"),
    (1, OPEN, -1, "WA"),
    (2, PAST, -8, "AC"),
    (2, OPEN, -2, "AC"),
    (3, PAST, -4, "CE WA AC"),
    (4, PAST, -3, "WA"),
    (4, PAST, -2, "AC"),
    (5, PAST, -1, "AC"),
    (6, PAST, -3, "RE WA"),
    (7, PAST, -6, "AC"),
    (7, OPEN, -2, "TLE AC"),
    (8, PAST, -3, "WA"),
    (8, OPEN, -1, "CE"),
    (9, PAST, -1, "AC"),
    (10, PAST, -4, "AC"),
    (10, OPEN, -1, "WA AC"),
    (11, PAST, -3, "WA"),
)


@dataclass(frozen=True)
class DemoClass:
    accounts: list[NewUserView]
    # When each submission is to have been made, by its id.
    moments: dict[int, datetime]


def start_class(context: Context) -> DemoClass:
    """For a new installation. The submissions are only queued."""
    programs = _programs(context)
    if not programs:
        why = context.machine.why_no_sandbox or say("`gridjudge doctor` says why.")
        cause = say("None of the example programs can run here. {why}")
        raise SetupError("no-languages", cause, why=why)
    admin = startup.create_first_instructor(context.database)
    assert admin
    students = [_add_student(context, number) for number in range(1, STUDENTS + 1)]
    _assign(context)
    moments = {}
    for moment, number, slug, verdict in sorted(_attempts(context)):
        if (slug, verdict) in programs:
            path = next(programs[slug, verdict])
            actor = users.authenticate(context.database, students[number - 1].token)
            draft = drafts.source_draft(context, path.read_bytes(), None, f"main{path.suffix}")
            moments[submitting.submit(context, actor, slug, draft)] = moment
    return DemoClass([admin, *students], moments)


def jobs_left(context: Context) -> int:
    """A judging queues its explanation as it ends, so both are counted in one statement."""
    judgings = select(func.count()).where(Judging.is_unfinished())
    searches = select(func.count()).where(StoredExplanation.finished_at.is_(None))
    with context.database.read() as session:
        left = select(judgings.scalar_subquery() + searches.scalar_subquery())
        return int(session.execute(left).scalar_one())


def backdate(context: Context, demo: DemoClass) -> None:
    """Spreads the judged submissions over the last days, so that some are late and some not."""
    with context.database.write() as session:
        for submission_id, moment in demo.moments.items():
            submission = session.get_one(Submission, submission_id)
            judging, back = submission.current_judging, submission.created_at - moment
            submission.created_at = moment
            judging.created_at -= back
            judging.started_at = judging.started_at and judging.started_at - back
            judging.finished_at = judging.finished_at and judging.finished_at - back


def _programs(context: Context) -> dict[tuple[str, Verdict], Iterator[Path]]:
    """Those that this judge can run, by problem and verdict, each list without end."""
    offered = languages.offered(context)
    found: dict[tuple[str, Verdict], list[Path]] = {}
    for slug in (PAST, OPEN):
        for example in context.grid_problems[slug].examples():
            language = language_of_file(example.path.name)
            if language and language.id in offered:
                found.setdefault((slug, example.verdict), []).append(example.path)
    return {
        key: cycle([path for path in paths if path.suffix in QUICK_TO_BUILD] or paths)
        for key, paths in found.items()
    }


def _add_student(context: Context, number: int) -> NewUserView:
    is_in_first = number <= STUDENTS // 2
    return users.add_user(
        context.database,
        OPERATOR,
        f"student{number:02}",
        Role.STUDENT,
        with_password=True,
        name=f"Student {number:02}" if is_in_first else f"学生{number:02}",
        section="A" if is_in_first else "B",
    )


def _assign(context: Context) -> None:
    for slug, title, problem, due in (
        ("week-1", "Week 1: shortest paths", PAST, PAST_DUE),
        ("week-2", "Week 2: search with pruning", OPEN, OPEN_DUE),
    ):
        new = NewAssignment(
            slug=slug,
            title=title,
            problems=[problem],
            opens_at=_on_day(context, due - 8, time(8)),
            due_at=_on_day(context, due),
            closes_at=_on_day(context, due + 5),
            late_penalty_percent_per_day=10,
        )
        assignment_editing.create_assignment(context, OPERATOR, new)
    longer = NewExtension(due_at=_on_day(context, 1), reason="Was ill for a week.")
    extensions.grant_extension(context, OPERATOR, "week-1", EXTENDED, longer)


def _attempts(context: Context) -> Iterator[tuple[datetime, int, str, Verdict]]:
    for number, slug, day, verdicts in WORK:
        first = _on_day(context, day, time(9)) + number * timedelta(minutes=53)
        for index, verdict in enumerate(verdicts.split()):
            yield first + index * timedelta(minutes=17), number, slug, Verdict(verdict)


def _on_day(context: Context, day: int, clock: time = time(23, 59)) -> datetime:
    zone = ZoneInfo(context.settings.time_zone)
    return datetime.combine(now().astimezone(zone).date() + timedelta(day), clock, zone)
