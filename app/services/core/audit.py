"""Writes the audit trail: who changed a grade or somebody's access, in the same transaction."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from app.db.models.audit import AuditEntry
from app.domain.permissions import Actor
from app.services.core import grade_changes

State = Mapping[str, Any]


def record(
    session: Session,
    actor: Actor,
    action: str,
    before: State | None = None,
    after: State | None = None,
    *,
    course_id: int | None = None,
    user_id: int | None = None,
    assignment: str | None = None,
    problem: str | None = None,
    reason: str = "",
) -> None:
    """Adds an entry. Of two states it keeps what differs, and adds none if nothing does.

    The states must hold no secret, and nothing that names a student: they can never be changed.
    Any LMS is then told of the grades of `user_id`, or else of the course, if they have changed.
    """
    before, after = to_jsonable_python(before), to_jsonable_python(after)
    if before is not None and after is not None:
        changed = [key for key in {**before, **after} if before.get(key) != after.get(key)]
        if not changed and not reason:
            return
        before, after = ({key: each.get(key) for key in changed} for each in (before, after))
    grade_changes.note(session, course_id=course_id, user_id=user_id)
    session.add(
        AuditEntry(
            actor_id=actor.id or None,
            agent=None if actor.id else actor.username or None,
            action=action,
            course_id=course_id,
            user_id=user_id,
            assignment=assignment,
            problem=problem,
            before=before,
            after=after,
            reason=reason,
        )
    )
