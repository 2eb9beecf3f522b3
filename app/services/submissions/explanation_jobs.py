"""When a submission gets an explanation, and how one is stored."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Revision, StoredExplanation, StoredHint, Submission
from app.domain.cases import Visibility
from app.domain.grid import MapFormat
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.explain.explanation import Counterexample, Explanation
from app.explain.withheld import Withheld, input_sha256
from app.services.core import jobs
from app.services.core.context import Context
from app.services.problems import case_selection, input_models, kinds, revisions

RUN_FAILURES = (Verdict.WA, Verdict.RE, Verdict.TLE, Verdict.MLE, Verdict.OLE)


def failure_of(submission: Submission) -> Verdict | None:
    """The verdict to explain. For an AC with part of the points, the first failed case's."""
    if submission.verdict is not Verdict.AC or submission.score == 100:
        return submission.verdict
    failed = (each.verdict for each in submission.current_judging.outcomes)
    return next((each for each in failed if each in RUN_FAILURES), Verdict.AC)


def can_be_explained(context: Context, submission: Submission) -> bool:
    if submission.kind is not SubmissionKind.SOURCE:
        return False
    if failure_of(submission) not in RUN_FAILURES:
        return submission.verdict is Verdict.CE
    can = kinds.capabilities(context, submission.problem)
    if can.learns_inputs:
        return not submission.current_judging.revision.rules.interactive
    return can.input_space is not None


def needs_model(context: Context, submission: Submission) -> bool:
    is_package = kinds.capabilities(context, submission.problem).learns_inputs
    return is_package and failure_of(submission) in RUN_FAILURES


def is_outdated(context: Context, session: Session, stored: StoredExplanation) -> bool:
    """Whether the input model has changed since, so that its result may no longer be true."""
    if stored.finding is None or not needs_model(context, stored.submission):
        return False
    model = input_models.ready(session, stored.submission.problem_id)
    return stored.model_id != (model.id if model else None)


def latest(session: Session, submission: Submission) -> StoredExplanation | None:
    """Of the submission's present verdict."""
    query = select(StoredExplanation).filter_by(
        submission_id=submission.id, verdict=failure_of(submission)
    )
    return session.scalar(query.order_by(StoredExplanation.id.desc()).limit(1))


def schedule(
    context: Context,
    session: Session,
    submission: Submission,
    revision_id: int,
    *,
    is_withheld: bool = False,
) -> None:
    """Unless there is one already that has not been given up and is not outdated."""
    if needs_model(context, submission):
        input_models.ask_for(context, session, submission.problem_id)
    earlier = latest(session, submission)
    if earlier and not earlier.gave_up and not is_outdated(context, session, earlier):
        earlier.is_withheld &= is_withheld
        return
    waiting = (
        select(func.count())
        .select_from(StoredExplanation)
        .join(Submission)
        .where(StoredExplanation.finished_at.is_(None), Submission.user_id == submission.user_id)
    )
    job = StoredExplanation(
        submission_id=submission.id,
        verdict=failure_of(submission),
        revision_id=revision_id,
        is_withheld=is_withheld,
    )
    jobs.enqueue(context, session, job, 1 + session.execute(waiting).scalar_one())


def withheld(session: Session, judged: Revision, user_id: int, map_format: MapFormat) -> Withheld:
    """From the cases that the submission was judged on, and from today's."""
    today = revisions.current_revision(session, judged.problem_id)
    entries = [
        *case_selection.program_cases(judged, user_id),
        *case_selection.program_cases(today, user_id),
        *case_selection.personal_cases(today, user_id),
    ]

    def inputs(visibility: Visibility) -> frozenset[str]:
        return frozenset(
            entry.case.input_sha256 for entry in entries if entry.visibility is visibility
        )

    open_maps = (
        input_sha256(map_format, [grid])
        for sha256 in inputs(Visibility.OPEN)
        for grid in map_format.read(blobs.get(session, sha256).decode())
    )
    return Withheld(inputs(Visibility.HIDDEN), frozenset(open_maps))


def shown_among(session: Session, hashes: Collection[str]) -> set[str]:
    """The inputs that somebody has had as a counterexample."""
    shown = select(StoredExplanation.input_sha256).where(StoredExplanation.input_sha256.in_(hashes))
    return set(filter(None, session.scalars(shown.distinct())))


def record(
    session: Session, job: StoredExplanation, explanation: Explanation, model_id: int | None = None
) -> None:
    job.finding, job.model_id = explanation.finding, model_id
    input_models.note_disagreements(session, model_id, explanation.disagreements)
    job.hints = [
        StoredHint(position=position, **vars(hint))
        for position, hint in enumerate(explanation.hints)
    ]
    if explanation.counterexample:
        job.input_sha256, job.counterexample = pack_example(session, explanation.counterexample)


def pack_example(session: Session, example: Counterexample) -> tuple[str, dict[str, Any]]:
    """The input can be large, so it becomes a blob, which the rest names."""
    sha256 = blobs.put(session, example.input.encode())
    return sha256, asdict(example) | {"input": sha256}


def unpack_example(session: Session, stored: dict[str, Any]) -> Counterexample:
    return Counterexample(
        input=blobs.get(session, stored["input"]).decode(),
        expected=stored["expected"],
        output=stored["output"],
        stderr=stored["stderr"],
        verdict=Verdict(stored["verdict"]),
        message=stored["message"] and Wording(**stored["message"]),
    )
