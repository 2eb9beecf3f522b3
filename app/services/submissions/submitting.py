"""Takes a submission in. When a function here returns, the row and its job are on disk."""

import hashlib
import json
from datetime import datetime

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.base import now
from app.db.models import Judging, Revision, Submission, SubmissionFile
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.permissions import Actor
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.jobs.queue import FIRST_PRIORITY
from app.services.accounts import users
from app.services.core.context import Context
from app.services.courses import exams
from app.services.problems import availability, case_selection, personal_maps, revisions
from app.services.submissions import attempt_limits, judgings, quota, reach
from app.services.submissions.drafts import (
    Draft,
    fit_to_rules,
)

_UNFINISHED = (
    select(func.count())
    .select_from(Judging)
    .join(Submission, Submission.current_judging_id == Judging.id)
    .where(Judging.is_unfinished(), Submission.user_id == bindparam("user_id"))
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
        # First, for a retry may come when the exam is over and its problem is hidden.
        if key and (earlier := _earlier_submission(session, actor, key, fingerprint)):
            return earlier
        # An exam may have begun or ended since the request did.
        actor = exams.at_moment(session, actor, received_at)
        revision = revisions.current_revision(
            session, availability.visible_problem(session, actor, slug).id
        )
        draft = fit_to_rules(draft, revision.rules, revision.problem.slug)
        _check_cases(revision, actor, draft)
        attempt_limits.check(session, actor, revision.problem_id, received_at)
        quota.check(context, session, actor, Submission)
        files = []
        for position, (name, content) in enumerate(draft.files.items()):
            sha256, encoding = blobs.put(session, content), draft.encodings.get(content)
            if not (draft.named_encoding or content.isascii()):
                encoding = _accepted_encoding(session, actor, revision, sha256) or encoding
            files.append(
                SubmissionFile(position=position, name=name, sha256=sha256, encoding=encoding)
            )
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
    return submission.id


def _fingerprint(slug: str, draft: Draft) -> str:
    # A retry of one file may well come under another name.
    names = list(draft.files) if len(draft.files) > 1 else []
    hashes = [hashlib.sha256(content).hexdigest() for content in draft.files.values()]
    described = [slug, draft.kind, draft.language, draft.entry_point, names, hashes]
    if draft.named_encoding not in (None, "utf-8"):
        described.append(draft.named_encoding)
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()


def _accepted_encoding(
    session: Session, actor: Actor, revision: Revision, sha256: str
) -> str | None:
    """How this file was read when it got AC, so that sending it again gets AC too."""
    same = select(SubmissionFile.encoding).filter_by(sha256=sha256).join(Submission)
    own = same.filter_by(user_id=actor.id, problem_id=revision.problem_id, verdict=Verdict.AC)
    # The note on the encoding would tell a withheld verdict.
    return session.scalar(own.where(~reach.is_withheld(actor)).limit(1))


def _earlier_submission(session: Session, actor: Actor, key: str, fingerprint: str) -> int | None:
    earlier = session.scalar(select(Submission).filter_by(user_id=actor.id, idempotency_key=key))
    if earlier and earlier.content_sha256 != fingerprint:
        cause = say("This Idempotency-Key was used for submission {id}, which is different.")
        raise InvalidInputError("key-reused", cause, id=earlier.id)
    return earlier.id if earlier else None


def _check_cases(revision: Revision, actor: Actor, draft: Draft) -> None:
    slug = revision.problem.slug
    if not case_selection.case_counts(revision, actor.id):
        cause = say("{slug} has no test case, so nothing can be judged.")
        raise ConflictError("no-cases", cause, slug=slug)
    if not draft.answered_cases:
        return
    open_ids = {entry.case_id for entry in case_selection.answerable_cases(revision, actor.id)}
    if strays := draft.answered_cases - open_ids:
        listed = ", ".join(map(str, sorted(open_ids)[:20])) or say("none")
        cause = say("Case {id} is not an open case of {slug}. Its open cases: {ids}.")
        raise InvalidInputError("no-case", cause, id=min(strays), slug=slug, ids=listed)
