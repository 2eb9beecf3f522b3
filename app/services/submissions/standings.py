"""How far a user has got with each problem, whatever the assignments."""

from dataclasses import dataclass

from sqlalchemy import func, select

from app.db.models import Problem, Submission
from app.domain.permissions import Actor
from app.domain.verdicts import Verdict
from app.services.core.context import Context
from app.services.submissions import reach


@dataclass(frozen=True)
class Standing:
    attempts: int
    best_score: float | None
    accepted: bool


def own_standings(context: Context, actor: Actor) -> dict[str, Standing]:
    """By slug, for the problems that the actor has submitted to."""
    is_shown = ~reach.is_withheld(actor)
    accepted = func.count().filter(Submission.verdict == Verdict.AC, is_shown)
    query = (
        select(Problem.slug, func.count(), func.max(Submission.score).filter(is_shown), accepted)
        .select_from(Submission)
        .join(Problem, Problem.id == Submission.problem_id)
        .where(Submission.user_id == actor.id, *reach.exam_conditions(actor))
        .group_by(Problem.slug)
    )
    with context.database.read() as session:
        return {
            slug: Standing(attempts, best, passes > 0)
            for slug, attempts, best, passes in session.execute(query)
        }
