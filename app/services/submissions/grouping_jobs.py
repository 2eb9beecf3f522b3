"""When a wrong program is put into a group, and which taught hint it then gets."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, exists, or_, select
from sqlalchemy.orm import Session

from app.db.models import GroupedProblem, Grouping, MistakeGroup, Submission
from app.explain.common_inputs import CommonInputs
from app.explain.grouping import Candidate, NewGroup, Pattern
from app.services.core import jobs
from app.services.core.context import Context
from app.services.problems import input_models
from app.services.submissions import explanation_jobs

TAUGHT_CODE = "from-instructor"
# Behind every counterexample, and ahead of work that nobody waits for.
AWAITED_PRIORITY = 500


@dataclass(frozen=True)
class Taught:
    hint: str | None = None
    # True while it is unknown whether one applies.
    is_pending: bool = False


def taught_hint(context: Context, submission_id: int) -> Taught:
    """Has the program grouped first, if its problem has hints. Checks no permission."""
    with context.database.read() as session:
        submission = session.get_one(Submission, submission_id)
        if not (_has_hints(session, submission.problem_id) and _can_group(context, submission)):
            return Taught()
        job = _job_of(session, submission)
        if job and job.group_id:
            return Taught(session.get_one(MistakeGroup, job.group_id).hint)
        if job and not _needs_another(session, job, is_awaited=True):
            return Taught(is_pending=not job.finished_at and job.compared_up_to is None)
    with context.database.write() as session:
        schedule(context, session, submission_id)
    return Taught(is_pending=True)


def schedule(
    context: Context, session: Session, submission_id: int, *, in_bulk: bool = False
) -> None:
    """Unless nobody has asked for the problem's groups, or another job would change nothing."""
    problem_id = session.get_one(Submission, submission_id).problem_id
    if session.get(GroupedProblem, problem_id) is None:
        return
    submission = session.get_one(Submission, submission_id, with_for_update=True)
    if not _can_group(context, submission):
        return
    is_awaited = not in_bulk and _has_hints(session, problem_id)
    if earlier := _job_of(session, submission):
        if not ((in_bulk and earlier.gave_up) or _needs_another(session, earlier, is_awaited)):
            return
        session.delete(earlier)
        session.flush()
    job = Grouping(
        submission_id=submission_id,
        revision_id=submission.current_judging.revision_id,
        is_awaited=is_awaited,
    )
    jobs.enqueue(context, session, job, AWAITED_PRIORITY if is_awaited else None)


def is_outdated(session: Session, problem_id: int) -> ColumnElement[bool]:
    """For a `Grouping` that found no group: whether there is a new group or input model to try."""
    model = input_models.ready(session, problem_id)
    newer_group = exists().where(
        MistakeGroup.problem_id == problem_id,
        MistakeGroup.signature == Grouping.signature,
        MistakeGroup.id > Grouping.compared_up_to,
    )
    other_model = Grouping.model_id.is_distinct_from(model.id if model else None)
    return and_(
        Grouping.finished_at.is_not(None),
        Grouping.group_id.is_(None),
        ~Grouping.gave_up,
        or_(newer_group, other_model),
    )


def common_inputs(
    session: Session, problem_id: int, made: CommonInputs | None = None
) -> CommonInputs | None:
    """Stores those that were `made`, unless another worker's came first."""
    grouped = session.get_one(GroupedProblem, problem_id, with_for_update=made is not None)
    if made and made.answers and grouped.common_inputs is None:
        grouped.common_inputs = made.model_dump(mode="json")
    return CommonInputs.model_validate(grouped.common_inputs) if grouped.common_inputs else None


def untried_groups(session: Session, job: Grouping, after: int) -> list[MistakeGroup]:
    """Those of its signature, the taught ones first. No other is made until the commit."""
    problem_id = job.submission.problem_id
    session.get_one(GroupedProblem, problem_id, with_for_update=True)
    query = select(MistakeGroup).filter_by(problem_id=problem_id, signature=job.signature)
    in_order = query.order_by(MistakeGroup.hint.is_(None), MistakeGroup.id)
    return list(session.scalars(in_order.where(MistakeGroup.id > after)))


def as_candidate(group: MistakeGroup, model_id: int | None) -> Candidate:
    return Candidate(group.id, Pattern.model_validate(group.pattern), group.model_id != model_id)


def start_group(session: Session, job: Grouping, new: NewGroup) -> None:
    """In the transaction in which there were no `untried_groups`."""
    sha256, example = explanation_jobs.pack_example(session, new.counterexample)
    group = MistakeGroup(
        problem_id=job.submission.problem_id,
        signature=job.signature,
        pattern=new.pattern.model_dump(mode="json"),
        model_id=job.model_id,
        submission_id=job.submission_id,
        input_sha256=sha256,
        counterexample=example,
    )
    session.add(group)
    session.flush()
    job.group_id = group.id


def _can_group(context: Context, submission: Submission) -> bool:
    has_run = submission.verdict in explanation_jobs.RUN_FAILURES
    return has_run and explanation_jobs.can_be_explained(context, submission)


def _has_hints(session: Session, problem_id: int) -> bool:
    taught = exists().where(MistakeGroup.problem_id == problem_id, MistakeGroup.hint.is_not(None))
    return bool(session.scalar(select(taught)))


def _job_of(session: Session, submission: Submission) -> Grouping | None:
    return session.scalar(select(Grouping).filter_by(submission_id=submission.id))


def _needs_another(session: Session, job: Grouping, is_awaited: bool) -> bool:
    if not job.finished_at:
        # It would wait behind a whole class's programs.
        return is_awaited and not (job.is_awaited or job.attempts)
    outdated = is_outdated(session, job.submission.problem_id)
    return session.scalar(select(Grouping.id).filter_by(id=job.id).where(outdated)) is not None
