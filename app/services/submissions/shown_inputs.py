"""The inputs that a problem's students have had as counterexamples."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import StoredExplanation, Submission
from app.explain.withheld import tokens_sha256


def hashes(session: Session, problem_id: int) -> set[str]:
    shown = select(StoredExplanation.input_sha256).join(StoredExplanation.submission).distinct()
    return set(filter(None, session.scalars(shown.where(Submission.problem_id == problem_id))))


def digests(session: Session, problem_id: int) -> set[str]:
    """The `tokens_sha256` of each, which ignores spacing."""
    return {tokens_sha256(blobs.get(session, each)) for each in hashes(session, problem_id)}
