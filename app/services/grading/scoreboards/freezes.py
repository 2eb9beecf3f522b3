"""Works out which results a contest's freeze hides, and keeps an edit from showing them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.db.base import UtcDateTime
from app.db.models import Submission
from app.db.models.assignments import Assignment, AssignmentProblem, RevealStep
from app.domain.deadlines import FIRST_MOMENT, LAST_MOMENT, later
from app.domain.errors import ConflictError
from app.domain.seats import Seat, seat_of
from app.domain.wording import say
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.grading import final_grades
from app.services.grading.scoreboards import runs

_STEPS = (
    select(RevealStep.created_at, Submission.user_id, Submission.problem_id)
    .outerjoin_from(RevealStep, Submission)
    .where(RevealStep.assignment_id == bindparam("contest"))
    .order_by(RevealStep.id)
)
_OTHER_FREEZING = enrolment.WITH_PARTS.where(
    Assignment.id != bindparam("contest"),
    Assignment.scoreboard.is_not(None),
    Assignment.freeze_minutes.is_not(None),
    Assignment.problems.any(AssignmentProblem.problem_id.in_(bindparam("problem_ids"))),
    enrolment.has_yet_to_close(bindparam("opens_at", type_=UtcDateTime)),
).order_by(Assignment.id)


class Step(NamedTuple):
    """Of the reveal. Without a user and a problem, it showed everything."""

    taken_at: datetime
    user_id: int | None
    problem_id: int | None


class Veil(NamedTuple):
    """Hides the results of a student's submissions to some problems in a period."""

    problem_ids: frozenset[int]
    since: datetime
    until: datetime
    # A step shows only what arrived before it, so that a second sitting is frozen anew.
    revealed: tuple[Step, ...] = ()

    def hides(self, problem_id: int, arrived_at: datetime) -> bool:
        return (
            self.since <= arrived_at <= self.until
            and problem_id in self.problem_ids
            and not any(
                step.problem_id in (None, problem_id) and arrived_at <= step.taken_at
                for step in self.revealed
            )
        )


def has_freeze(contest: Assignment) -> bool:
    """An archived course can reveal nothing, so it freezes nothing."""
    return bool(contest.scoreboard and contest.freeze_minutes and not contest.course.archived_at)


def steps_of(session: Session, contest: Assignment) -> list[Step]:
    if not has_freeze(contest):
        return []
    return [Step(*row) for row in session.connection().execute(_STEPS, {"contest": contest.id})]


def freezes_of(
    contest: Assignment, members: Sequence[Member], steps: Sequence[Step]
) -> dict[int, Veil]:
    """By user id, for those who have started."""
    if not has_freeze(contest):
        return {}
    problem_ids = frozenset(entry.problem_id for entry in contest.problems)
    steps_for: defaultdict[int | None, list[Step]] = defaultdict(list)
    for step in steps:
        steps_for[step.user_id].append(step)
    found = {}
    for member in (each for each in members if not each.has_yet_to_start):
        user_id = member.user.id
        since = min([_start(contest, member, member.seat), *_starts_before_moves(contest, member)])
        revealed = (*steps_for[None], *steps_for[user_id])
        found[user_id] = Veil(problem_ids, since, member.window.due_at, revealed)
    return found


def _start(contest: Assignment, member: Member, seat: Seat | None) -> datetime:
    end, length = _planned_end(contest, member, seat), contest.freeze_minutes or 0
    return max(end - min(timedelta(minutes=length), end - FIRST_MOMENT), member.window.opens_at)


def _starts_before_moves(contest: Assignment, member: Member) -> Iterator[datetime]:
    """Of freezes that had begun when the student changed sections. A move thaws nothing."""
    history = member.user.history
    for place, (moved_at, _) in enumerate(history):
        seat = seat_of(contest.schedule, history[:place]) if moved_at > contest.created_at else None
        if seat and (start := _start(contest, member, seat)) <= moved_at:
            yield start


def _planned_end(contest: Assignment, member: Member, seat: Seat | None) -> datetime:
    """Without extra time or handing in early: either would move the freeze once it has begun."""
    extension = member.user.extensions.get(contest.id)
    end = seat.window.due_at if seat else contest.due_at
    if extension and extension.opens_at:
        usual_length, end = end - contest.opens_at, extension.due_at
        if not contest.duration_minutes:
            end = min(end, later(member.window.opens_at, usual_length))
    if contest.duration_minutes:
        end = min(end, later(member.window.opens_at, timedelta(minutes=contest.duration_minutes)))
    return end


def withholdings_of(
    session: Session, contest: Assignment, user_ids: list[int]
) -> defaultdict[int, list[Veil]]:
    """By user id: what this or any other assignment withholds, even from its author."""
    alike: defaultdict[tuple[int, datetime], list[int]] = defaultdict(list)
    for (user_id, problem_id), since in final_grades.withheld_since(
        session, [contest], user_ids
    ).items():
        alike[user_id, since].append(problem_id)
    found: defaultdict[int, list[Veil]] = defaultdict(list)
    for (user_id, since), problem_ids in alike.items():
        found[user_id].append(Veil(frozenset(problem_ids), since, LAST_MOMENT))
    return found


def freezes_elsewhere(
    session: Session, contest: Assignment, user_ids: list[int]
) -> defaultdict[int, list[Veil]]:
    """By user id. One submission can be on two scoreboards, and neither may tell on the other."""
    given = {
        "contest": contest.id,
        "problem_ids": [entry.problem_id for entry in contest.problems],
        "opens_at": contest.opens_at,
    }
    found: defaultdict[int, list[Veil]] = defaultdict(list)
    for other in filter(has_freeze, session.scalars(_OTHER_FREEZING, given).all()):
        students = enrolment.students_of(session, other.course_id, user_ids)
        members = enrolment.members_among(session, other, students)
        for user_id, veil in freezes_of(other, members, steps_of(session, other)).items():
            found[user_id].append(veil)
    return found


@contextmanager
def kept_frozen(session: Session, contest: Assignment) -> Iterator[None]:
    """Around an edit. Refuses one that moves the freeze past frozen results, unless it sets it."""
    minutes, before = contest.freeze_minutes, _whether_frozen(session, contest)
    yield
    if any(before.values()) and contest.freeze_minutes == minutes:
        after = _whether_frozen(session, contest)
        if any(before.get(run_id) and not is_frozen for run_id, is_frozen in after.items()):
            cause = say(
                "A later end moves the scoreboard's freeze, which would show frozen results. "
                "Lengthen the freeze by as many minutes, or remove it."
            )
            raise ConflictError("would-unfreeze", cause)


def _whether_frozen(session: Session, contest: Assignment) -> dict[int, bool]:
    """By submission id."""
    if not has_freeze(contest):
        return {}
    members = enrolment.members(session, contest)
    veils = freezes_of(contest, members, steps_of(session, contest))
    return {
        run.id: veils[user_id].hides(problem_id, run.arrived_at)
        for (user_id, problem_id), own in runs.runs_of(session, contest, members).items()
        for run in own
    }
