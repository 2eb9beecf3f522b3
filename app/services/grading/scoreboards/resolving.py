"""Reveals a frozen scoreboard, step by step or at once, and takes that back."""

import time

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment, RevealStep
from app.domain.errors import ConflictError
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.services.core.context import Context
from app.services.grading import assignments
from app.services.grading.assignment_editing import record
from app.services.grading.scoreboards import boards, freezes, keeping, reading, standings
from app.services.grading.scoreboards.standings import Standings
from app.services.grading.scoreboards.views import Reveal, SummaryView


def reveal(context: Context, actor: Actor, slug: str, wanted: Reveal) -> SummaryView:
    """Gives the public board's summary afterwards."""
    actor.require(Permission.MANAGE_ASSIGNMENTS)
    # Most of the work is done before the transaction, for which submissions may be waiting.
    earlier = keeping.current(context.database, actor, slug, time.monotonic(), may_lag=True)
    secret = keeping.alias_secret(context.database)
    with context.database.write() as session:
        contest = assignments.find(session, actor, slug, to_change=True)
        if not freezes.has_freeze(contest):
            raise ConflictError("no-freeze", "The scoreboard has no freeze.")
        before = _progress(session, contest)
        if wanted.action in ("next", "all"):
            found = standings.work_out(session, contest, secret, earlier)
            session.add(_next_step(found, shows_all=wanted.action == "all"))
        else:
            _take_back(session, contest, only_last=wanted.action == "undo")
        session.flush()
        record(session, actor, "scoreboard.revealed", contest, before, _progress(session, contest))
    return reading.read(context, actor, slug, public=True).summary


def _next_step(found: Standings, *, shows_all: bool) -> RevealStep:
    contest = found.contest
    ends = [contest.due_at, *(each.due_at for each in contest.section_deadlines)]
    if found.competing and now() <= max(ends):
        cause = say("The contest is still running. To show everything now, remove its freeze.")
        raise ConflictError("contest-running", cause)
    if contest.withhold_results and contest.awaits_release:
        cause = say("Its results are withheld. Release them first: the freeze will stay.")
        raise ConflictError("results-withheld", cause)
    if (following := boards.next_to_reveal(found)) is None:
        raise ConflictError("nothing-frozen", "No result is frozen.")
    contestant, column = following
    submission_id = None if shows_all else contestant.frozen[column]
    return RevealStep(assignment_id=contest.id, submission_id=submission_id)


def _take_back(session: Session, contest: Assignment, *, only_last: bool) -> None:
    last = session.scalar(select(func.max(RevealStep.id)).filter_by(assignment_id=contest.id))
    if last is None:
        raise ConflictError("nothing-revealed", "Nothing has been revealed.")
    steps = delete(RevealStep).filter_by(assignment_id=contest.id)
    session.execute(steps.filter_by(id=last) if only_last else steps)


def _progress(session: Session, contest: Assignment) -> dict[str, str]:
    """Coarse, so that hundreds of steps make one entry in the audit trail."""
    steps = freezes.steps_of(session, contest)
    return {"revealed": "nothing" if not steps else "in steps" if steps[-1].user_id else "all"}
