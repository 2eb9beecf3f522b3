"""Tries accepted programs on fresh inputs. adoption.py makes cases of those that break them."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.database import ITEMS_PER_WRITE
from app.db.models import Problem, StressRun, StressTrial, Submission
from app.domain.errors import ConflictError, NotFoundError
from app.domain.permissions import SOME_PROBLEM, Actor, Permission
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain.stress import Weakness
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.problems import kinds, revisions
from app.services.reports import model_review
from app.services.submissions import explanation_jobs
from app.services.submissions.explanations import CounterexampleView, counterexample_view


class StressSummary(BaseModel):
    id: int
    problem: str
    created_at: datetime
    done: bool
    submissions: int
    finished: int
    failed: int
    not_tried: int = Field(
        description="Programs that the judge could not run again, or had no input model for."
    )


class WeaknessView(BaseModel):
    submission_id: int
    user: str
    counterexample: CounterexampleView = Field(description="Shrunk, for reading.")
    adopted_case_id: int | None = Field(description="The case made of the input as it was found.")


class StressView(StressSummary):
    failures: list[WeaknessView]


def start(context: Context, actor: Actor, slug: str) -> StressView:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    _check_has_inputs(context, actor, slug)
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

        def enqueue_batch(session: Session, batch: Sequence[int]) -> None:
            for submission_id in batch:
                job = StressTrial(
                    run_id=run.id, submission_id=submission_id, revision_id=revision_id
                )
                jobs.enqueue(context, session, job)

        # With the run itself, which would otherwise look finished for a moment.
        enqueue_batch(session, submission_ids[:ITEMS_PER_WRITE])
    context.database.write_in_batches(submission_ids[ITEMS_PER_WRITE:], enqueue_batch)
    return get_run(context, actor, run.id)


def _check_has_inputs(context: Context, actor: Actor, slug: str) -> None:
    if not kinds.capabilities_by_slug(context, slug).learns_inputs:
        kinds.map_solver(context, slug)
    elif (model := model_review.get_model(context, actor, slug)).state != "ready":
        why = model.reason or say("It is still being learned.")
        cause = say("A stress run needs an input model that is ready. {why}")
        raise ConflictError("no-input-model", cause, why=why)


def record(
    session: Session, trial: StressTrial, weakness: Weakness | None, origin: str | None = None
) -> None:
    if weakness:
        trial.origin_sha256 = origin
        trial.input_sha256 = blobs.put(session, weakness.whole.input.encode())
        trial.expected_sha256 = blobs.put(session, weakness.whole.expected.encode())
        trial.map_count, trial.like_case = weakness.map_count, weakness.like_case
        _, trial.smallest = explanation_jobs.pack_example(session, weakness.smallest)


def list_runs(context: Context, actor: Actor, slug: str, page: PageRequest) -> Page[StressSummary]:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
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
    actor.require(Permission.MANAGE_PROBLEMS, SOME_PROBLEM)
    with context.database.read() as session:
        run = find_run(session, actor, run_id)
        summary = _summary(session, run)
        problem = kinds.capabilities(context, session.get_one(Problem, run.problem_id)).drawing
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
            for trial in trials_of(session, run)
            if trial.smallest
        ]
    return StressView(**dict(summary), failures=failures)


def find_run(session: Session, actor: Actor, run_id: int) -> StressRun:
    if run := session.get(StressRun, run_id):
        actor.require(Permission.MANAGE_PROBLEMS, run.problem_id)
        return run
    raise NotFoundError("no-stress-run", "There is no stress run {id}.", id=run_id)


def trials_of(session: Session, run: StressRun) -> list[StressTrial]:
    return list(
        session.scalars(select(StressTrial).filter_by(run_id=run.id).order_by(StressTrial.id))
    )


def _summary(session: Session, run: StressRun) -> StressSummary:
    trials = trials_of(session, run)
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
