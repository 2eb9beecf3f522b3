"""Tries accepted programs on fresh maps, and adopts the inputs that break them."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Problem, StressRun, StressTrial, Submission
from app.domain.cases import Visibility
from app.domain.errors import ConflictError, InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.submissions import SubmissionKind
from app.domain.text import shown
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.explain.stress import Weakness
from app.problems.solving import SolvedFile
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.grids import map_uploads
from app.services.grids.map_uploads import UploadView
from app.services.problems import kinds, revisions
from app.services.submissions import explanation_jobs
from app.services.submissions.explanations import CounterexampleView, counterexample_view

BATCH = 100


class StressSummary(BaseModel):
    id: int
    problem: str
    created_at: datetime
    done: bool
    submissions: int
    finished: int
    failed: int
    not_tried: int = Field(description="Programs that the judge could not run again.")


class WeaknessView(BaseModel):
    submission_id: int
    user: str
    counterexample: CounterexampleView = Field(description="Shrunk, for reading.")
    adopted_case_id: int | None = Field(description="The case made of the input as it was found.")


class StressView(StressSummary):
    failures: list[WeaknessView]


class Adoption(BaseModel):
    model_config = ConfigDict(extra="forbid")

    submissions: list[int] | None = Field(default=None, description="By default all that failed.")


def start(context: Context, actor: Actor, slug: str) -> StressView:
    actor.require(Permission.MANAGE_PROBLEMS)
    kinds.map_solver(context, slug)
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        unfinished = select(StressRun.id).join(StressTrial).where(StressTrial.finished_at.is_(None))
        if running := session.scalar(unfinished.where(StressRun.problem_id == problem.id).limit(1)):
            cause = say("Stress run {id} of {slug} has not finished yet.")
            raise ConflictError("stress-running", cause, id=running, slug=slug)
        revision_id = revisions.current_revision(session, problem.id).id
        run = StressRun(problem_id=problem.id)
        session.add(run)
        accepted = select(Submission.id).filter_by(
            problem_id=problem.id, verdict=Verdict.AC, kind=SubmissionKind.SOURCE
        )
        submission_ids = session.scalars(accepted.order_by(Submission.id.desc())).all()

        def enqueue_batch(session: Session, first: int) -> None:
            for submission_id in submission_ids[first : first + BATCH]:
                job = StressTrial(
                    run_id=run.id, submission_id=submission_id, revision_id=revision_id
                )
                jobs.enqueue(context, session, job)

        # With the run itself, which would otherwise look finished for a moment.
        enqueue_batch(session, 0)
    for first in range(BATCH, len(submission_ids), BATCH):
        with context.database.write() as session:
            enqueue_batch(session, first)
    return get_run(context, actor, run.id)


def record(session: Session, trial: StressTrial, weakness: Weakness | None) -> None:
    if weakness:
        trial.input_sha256 = blobs.put(session, weakness.whole.input.encode())
        trial.expected_sha256 = blobs.put(session, weakness.whole.expected.encode())
        trial.map_count, trial.like_case = weakness.map_count, weakness.like_case
        _, trial.smallest = explanation_jobs.pack_example(session, weakness.smallest)


def list_runs(context: Context, actor: Actor, slug: str, page: PageRequest) -> Page[StressSummary]:
    actor.require(Permission.MANAGE_PROBLEMS)
    with context.database.read() as session:
        query = select(StressRun).filter_by(problem_id=revisions.find_problem(session, slug).id)
        return page_of_query(
            session,
            query,
            StressRun.id,
            page,
            lambda run: _summary(session, run),
            newest_first=True,
        )


def get_run(context: Context, actor: Actor, run_id: int) -> StressView:
    actor.require(Permission.MANAGE_PROBLEMS)
    with context.database.read() as session:
        run = _find(session, run_id)
        summary = _summary(session, run)
        problem = kinds.map_solver(context, summary.problem)
        failures = [
            WeaknessView(
                submission_id=trial.submission_id,
                user=trial.submission.user.username,
                counterexample=counterexample_view(
                    problem,
                    explanation_jobs.unpack_example(session, trial.smallest),
                    actor.language,
                ),
                adopted_case_id=trial.adopted_case_id,
            )
            for trial in _trials(session, run)
            if trial.smallest
        ]
    return StressView(**dict(summary), failures=failures)


def adopt(context: Context, actor: Actor, run_id: int, adoption: Adoption) -> UploadView:
    """Makes a hidden case of each failing input that is new, and that no student has seen."""
    actor.require(Permission.MANAGE_PROBLEMS)
    with context.database.write() as session:
        run = _find(session, run_id)
        problem = session.get_one(Problem, run.problem_id, with_for_update=True)
        failed = {trial.submission_id: trial for trial in _trials(session, run) if trial.smallest}
        wanted = failed if adoption.submissions is None else dict.fromkeys(adoption.submissions)
        if strays := wanted.keys() - failed.keys():
            cause = say("Submission {id} did not fail in stress run {run}.")
            raise InvalidInputError("not-failed", cause, id=min(strays), run=run_id)
        reasons = {each: _why_not_adopted(session, failed[each]) for each in wanted}
        trials = [failed[each] for each, reason in reasons.items() if reason is None]
        files = [_as_file(session, trial) for trial in trials]
        items, notes = map_uploads.store_cases(context, session, problem, files, Visibility.HIDDEN)
        for trial, case in zip(trials, items, strict=True):
            trial.adopted_case_id = case.id
    notes += filter(None, reasons.values())
    if not failed:
        notes.append(say("No program has failed in stress run {id}.", id=run_id))
    return UploadView(items=items, notes=shown(notes, actor.language))


def _why_not_adopted(session: Session, trial: StressTrial) -> Wording | None:
    if trial.adopted_case_id is not None:
        why = say("its input is case {id} already.", id=trial.adopted_case_id)
    elif trial.input_sha256 and explanation_jobs.was_shown(session, trial.input_sha256):
        why = say("left out, since a student has had its input as a counterexample.")
    else:
        return None
    return say("Submission {id}: {why}", id=trial.submission_id, why=why)


def _as_file(session: Session, trial: StressTrial) -> SolvedFile:
    assert trial.input_sha256 and trial.expected_sha256 and trial.map_count
    return SolvedFile(
        f"stress-{trial.run_id}-submission-{trial.submission_id}",
        trial.map_count,
        blobs.get(session, trial.input_sha256).decode(),
        blobs.get(session, trial.expected_sha256).decode(),
    )


def _find(session: Session, run_id: int) -> StressRun:
    if run := session.get(StressRun, run_id):
        return run
    raise NotFoundError("no-stress-run", "There is no stress run {id}.", id=run_id)


def _trials(session: Session, run: StressRun) -> list[StressTrial]:
    return list(
        session.scalars(select(StressTrial).filter_by(run_id=run.id).order_by(StressTrial.id))
    )


def _summary(session: Session, run: StressRun) -> StressSummary:
    trials = _trials(session, run)
    finished = sum(trial.finished_at is not None for trial in trials)
    return StressSummary(
        id=run.id,
        problem=session.get_one(Problem, run.problem_id).slug,
        created_at=run.created_at,
        done=finished == len(trials),
        submissions=len(trials),
        finished=finished,
        failed=sum(trial.smallest is not None for trial in trials),
        not_tried=sum(trial.gave_up for trial in trials),
    )
