"""Limits how often a student submits, or starts trial runs."""

import math
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Submission
from app.db.models.trials import TrialRun
from app.domain.errors import RateLimitedError
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.services.core.context import Context

WINDOW = timedelta(minutes=1)
REFUSALS = {
    Submission: say("You may submit {count} times a minute. Try again in {seconds} s."),
    TrialRun: say("You may start {count} trial runs a minute. Try again in {seconds} s."),
}


def check(
    context: Context, session: Session, actor: Actor, table: type[Submission | TrialRun]
) -> None:
    count = context.settings.submissions_per_minute
    if actor.may(Permission.EXCEED_QUOTA) or not count:
        return
    oldest = session.scalar(_nth_newest(table), {"user_id": actor.id, "skip": count - 1})
    if oldest and (seconds := math.ceil((oldest + WINDOW - now()).total_seconds())) > 0:
        raise RateLimitedError("quota-used", REFUSALS[table], count=count, seconds=seconds)


@cache
def _nth_newest(table: type[Submission | TrialRun]) -> Select[datetime]:
    own = select(table.created_at).where(table.user_id == bindparam("user_id"))
    return own.order_by(table.id.desc()).offset(bindparam("skip")).limit(1)
