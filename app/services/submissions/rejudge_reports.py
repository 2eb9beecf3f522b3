"""How far a problem's rejudge has come, and what it changed."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import and_, func, or_, select
from sqlalchemy.orm import Session, aliased, selectinload

from app.db.models import Judging, Revision, Submission
from app.db.models.assignments import Rejudge, RejudgedSubmission
from app.domain.errors import NotFoundError
from app.domain.permissions import SOME_PROBLEM, Actor, Permission
from app.domain.verdicts import Verdict
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.problems import revisions
from app.services.submissions import archived

Before, After = aliased(Judging), aliased(Judging)
COMPARED = (
    select(RejudgedSubmission)
    .join(Before, Before.id == RejudgedSubmission.before_id)
    .join(After, After.id == RejudgedSubmission.after_id)
)
# JE replaces no result. A judging that is unfinished has nulls, and so has not changed either.
HAS_CHANGED = and_(
    After.verdict != Verdict.JE, or_(After.verdict != Before.verdict, After.score != Before.score)
)


class RejudgeReport(BaseModel):
    id: int
    problem: str = Field(examples=["battle-city"])
    revision: int
    user: str = Field(description="Who asked for it.", examples=["admin"])
    created_at: datetime
    total: int = Field(description="The problem's submissions at that time.")
    queued: int = Field(description="Stays below `total` if the server stopped while queuing.")
    done: int
    changed: int = Field(description="In verdict or score.")
    judge_errors: int = Field(description="Ended as JE, so that the old result stands.")
    finished: bool


class Outcome(BaseModel):
    verdict: Verdict
    score: float
    revision: int


class ChangeView(BaseModel):
    submission_id: int
    user: str = Field(examples=["student1"])
    name: str
    before: Outcome
    after: Outcome


def count_outdated(context: Context, actor: Actor, slug: str) -> int:
    """The submissions whose verdict is from an older revision, and that a rejudge would cover."""
    actor.require(Permission.REJUDGE, slug)
    with context.database.read() as session:
        problem = revisions.find_problem(session, slug)
        current = revisions.current_revision(session, problem.id)
        if archived.assignments_with(session, problem.id):
            is_older = Submission.current_judging.has(Judging.revision_id != current.id)
            return len(archived.rejudgeable(session, problem.id, is_older))
        judged = select(func.count()).join_from(
            Submission, Judging, Submission.current_judging_id == Judging.id
        )
        older = judged.where(Submission.problem_id == problem.id, Judging.revision_id != current.id)
        return session.scalars(older).one()


def list_rejudges(
    context: Context, actor: Actor, slug: str, page: PageRequest
) -> Page[RejudgeReport]:
    actor.require(Permission.REJUDGE, slug)
    with context.database.read() as session:
        problem = revisions.find_problem(session, slug)
        query = select(Rejudge).join(Revision).where(Revision.problem_id == problem.id)
        return page_of_query(
            session, query, Rejudge.id, page, lambda each: _report(session, each), newest_first=True
        )


def get_rejudge(context: Context, actor: Actor, rejudge_id: int) -> RejudgeReport:
    actor.require(Permission.REJUDGE, SOME_PROBLEM)
    with context.database.read() as session:
        return _report(session, _find(session, actor, rejudge_id))


def list_changes(
    context: Context, actor: Actor, rejudge_id: int, page: PageRequest
) -> Page[ChangeView]:
    actor.require(Permission.REJUDGE, SOME_PROBLEM)
    with context.database.read() as session:
        query = COMPARED.where(
            RejudgedSubmission.rejudge_id == _find(session, actor, rejudge_id).id, HAS_CHANGED
        ).options(
            selectinload(RejudgedSubmission.submission).joinedload(Submission.user),
            selectinload(RejudgedSubmission.before),
            selectinload(RejudgedSubmission.after),
        )
        return page_of_query(session, query, RejudgedSubmission.submission_id, page, _change)


def _find(session: Session, actor: Actor, rejudge_id: int) -> Rejudge:
    if (rejudge := session.get(Rejudge, rejudge_id)) is None:
        raise NotFoundError("no-rejudge", "There is no rejudge {id}.", id=rejudge_id)
    actor.require(Permission.REJUDGE, rejudge.revision.problem_id)
    return rejudge


def _report(session: Session, rejudge: Rejudge) -> RejudgeReport:
    counts = COMPARED.where(RejudgedSubmission.rejudge_id == rejudge.id).with_only_columns(
        func.count(),
        func.count(After.verdict),
        func.count().filter(HAS_CHANGED),
        func.count().filter(After.verdict == Verdict.JE),
    )
    queued, done, changed, judge_errors = session.execute(counts).one()
    return RejudgeReport(
        id=rejudge.id,
        problem=rejudge.revision.problem.slug,
        revision=rejudge.revision.number,
        user=rejudge.user.username,
        created_at=rejudge.created_at,
        total=rejudge.submission_count,
        queued=queued,
        done=done,
        changed=changed,
        judge_errors=judge_errors,
        finished=done == rejudge.submission_count,
    )


def _change(item: RejudgedSubmission) -> ChangeView:
    user = item.submission.user
    return ChangeView(
        submission_id=item.submission_id,
        user=user.username,
        name=user.name,
        before=_outcome(item.before),
        after=_outcome(item.after),
    )


def _outcome(judging: Judging) -> Outcome:
    score = round(judging.score or 0, 2)
    return Outcome(verdict=judging.verdict, score=score, revision=judging.revision.number)
