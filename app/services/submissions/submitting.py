"""Takes a submission in. When a function here returns, the row and its job are on disk."""

import hashlib
import json
import math
from datetime import datetime, timedelta

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.base import now
from app.db.models import Judging, Revision, Submission, SubmissionFile
from app.domain.errors import ConflictError, InvalidInputError, RateLimitedError
from app.domain.people import Actor
from app.domain.permissions import Permission
from app.domain.submissions import Status
from app.domain.text import printable
from app.jobs.queue import FIRST_PRIORITY
from app.services.accounts import users
from app.services.core.context import Context
from app.services.problems import availability, personal_maps, revisions
from app.services.submissions import judgings
from app.services.submissions.drafts import (
    Draft,
    answers_draft,
    files_draft,
    fit_to_rules,
    source_draft,
)

__all__ = ["Draft", "answers_draft", "files_draft", "source_draft", "submit"]

QUOTA_WINDOW = timedelta(minutes=1)

_IS_OWN = Submission.user_id == bindparam("user_id")
_NTH_NEWEST = (
    select(Submission.created_at)
    .where(_IS_OWN)
    .order_by(Submission.id.desc())
    .offset(bindparam("skip"))
    .limit(1)
)
_UNFINISHED = (
    select(func.count())
    .select_from(Judging)
    .join(Submission, Submission.current_judging_id == Judging.id)
    .where(Judging.status.in_([Status.QUEUED, Status.JUDGING]), _IS_OWN)
)


def submit(
    context: Context,
    actor: Actor,
    slug: str,
    draft: Draft,
    idempotency_key: str | None = None,
    received_at: datetime | None = None,
) -> int:
    """Returns the submission's id; for a repeated key, the first one's."""
    received_at = received_at or now()
    fingerprint = _fingerprint(slug, draft)
    key = printable(idempotency_key) if idempotency_key else None
    if draft.answered_cases:
        personal_maps.provide(context, actor, slug)
    with context.database.write() as session:
        users.lock_user(session, actor.id)
        revision = revisions.current_revision(
            session, availability.visible_problem(session, actor, slug).id
        )
        if key and (earlier := _earlier_submission(session, actor, key, fingerprint)):
            return earlier
        draft = fit_to_rules(draft, revision.rules, revision.problem.slug)
        _check_cases(revision, actor, draft)
        _check_quota(session, actor, context.settings.submissions_per_minute)
        files = [
            SubmissionFile(position=position, name=name, sha256=blobs.put(session, content))
            for position, (name, content) in enumerate(draft.files.items())
        ]
        submission = Submission(
            user_id=actor.id,
            problem_id=revision.problem_id,
            kind=draft.kind,
            language=draft.language,
            created_at=received_at,
            idempotency_key=key,
            content_sha256=fingerprint,
            files=files,
        )
        session.add(submission)
        session.flush()
        # Each student's first job goes ahead of anybody's second.
        priority = FIRST_PRIORITY + session.scalars(_UNFINISHED, {"user_id": actor.id}).one()
        judging = judgings.schedule(context, session, submission.id, revision.id, priority)
        submission.current_judging_id = judging.id
    context.queue.wake()
    return submission.id


def _fingerprint(slug: str, draft: Draft) -> str:
    # A retry of one file may well come under another name.
    names = list(draft.files) if len(draft.files) > 1 else []
    hashes = [hashlib.sha256(content).hexdigest() for content in draft.files.values()]
    described = [slug, draft.kind, draft.language, draft.entry_point, names, hashes]
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()


def _earlier_submission(session: Session, actor: Actor, key: str, fingerprint: str) -> int | None:
    earlier = session.scalar(select(Submission).filter_by(user_id=actor.id, idempotency_key=key))
    if earlier and earlier.content_sha256 != fingerprint:
        raise InvalidInputError(
            f"This Idempotency-Key was used for submission {earlier.id}, which is different."
        )
    return earlier.id if earlier else None


def _check_cases(revision: Revision, actor: Actor, draft: Draft) -> None:
    slug = revision.problem.slug
    if not availability.case_counts(revision, actor.id):
        raise ConflictError(f"{slug} has no test case, so nothing can be judged.")
    if not draft.answered_cases:
        return
    open_ids = {entry.case_id for entry in availability.open_entries(revision, actor.id)}
    if strays := draft.answered_cases - open_ids:
        listed = ", ".join(map(str, sorted(open_ids)[:20])) or "none"
        raise InvalidInputError(
            f"Case {min(strays)} is not an open case of {slug}. Its open cases: {listed}."
        )


def _check_quota(session: Session, actor: Actor, per_minute: int) -> None:
    if actor.may(Permission.EXCEED_QUOTA) or not per_minute:
        return
    oldest_counted = session.scalar(_NTH_NEWEST, {"user_id": actor.id, "skip": per_minute - 1})
    if oldest_counted and (wait := oldest_counted + QUOTA_WINDOW - now()) > timedelta():
        seconds = math.ceil(wait.total_seconds())
        raise RateLimitedError(
            f"You may submit {per_minute} times a minute. Try again in {seconds} s.",
            seconds=seconds,
        )
