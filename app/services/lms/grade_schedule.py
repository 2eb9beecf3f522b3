"""When a round of sending grades is queued. Whatever waits is a row, so it holds no slot."""

from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, bindparam, delete, exists, or_, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.base import UtcDateTime, now
from app.db.models.lti import LtiContext, LtiPlatform
from app.db.models.lti_grades import GradeCheck, GradeFeed, GradeRound
from app.services.core import jobs
from app.services.core.context import Context

FIRST_RETRY = timedelta(seconds=5)
# An outage ends by itself. A refusal usually needs somebody to change a setting.
LONGEST_RETRY = {"outage": timedelta(minutes=5), "refusal": timedelta(hours=1)}
# Time for an instructor to save a new link in the LMS.
SOON = timedelta(minutes=1)


def retry_time(failures: int, *, is_outage: bool) -> datetime:
    longest = LONGEST_RETRY["outage" if is_outage else "refusal"]
    wait: timedelta = FIRST_RETRY * 3 ** min(failures - 1, 10)
    return now() + min(wait, longest)


def sweep_soon(session: Session, context_id: int) -> None:
    """A sweep also finds the LMS's new links."""
    feed = update(GradeFeed).filter_by(context_id=context_id)
    session.execute(feed.where(GradeFeed.sweep_at > now() + SOON).values(sweep_at=now() + SOON))


def is_due(moment: object) -> ColumnElement[bool]:
    """A condition on `GradeCheck`."""
    return GradeCheck.due_at.is_(None) | (GradeCheck.due_at <= moment)


_NOW = bindparam("now", type_=UtcDateTime)
_PAUSED = select(LtiContext.platform_id).join(GradeFeed).where(GradeFeed.paused_until > _NOW)
_DUE = (
    select(LtiContext.platform_id, LtiContext.id)
    .join(LtiContext.platform)
    .outerjoin(GradeFeed)
    .where(
        LtiPlatform.enabled,
        LtiContext.course_id.is_not(None),
        LtiPlatform.id.not_in(_PAUSED.correlate(None)),
        ~exists().where(GradeRound.busy_platform_id == LtiPlatform.id),
        or_(
            GradeFeed.context_id.is_(None),
            GradeFeed.sweep_at <= _NOW,
            exists().where(GradeCheck.context_id == LtiContext.id, is_due(_NOW)),
        ),
    )
    .order_by(GradeFeed.served_at.nulls_first())
)


def queue_due_rounds(context: Context) -> None:
    """One for each platform that has none, so a dead one holds one slot. Its courses take turns."""
    with context.database.read() as session:
        due = session.connection().execute(_DUE, {"now": now()}).all()
    for platform_id, context_id in dict(reversed(due)).items():
        # Another worker may have been quicker.
        with suppress(IntegrityError), context.database.write() as session:
            new = GradeRound(context_id=context_id, busy_platform_id=platform_id)
            jobs.enqueue(context, session, new)
            # Only now, or SQLite would give it the id of a job that the queue remembers.
            session.execute(delete(GradeRound).where(~GradeRound.is_unfinished()))
