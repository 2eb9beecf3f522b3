"""How far a user has got with each problem, whatever the assignments."""

from dataclasses import dataclass

from sqlalchemy import func, select

from app.db.models import Problem, Submission
from app.domain.permissions import Actor
from app.domain.verdicts import Verdict
from app.services.core.context import Context


@dataclass(frozen=True)
class Standing:
    attempts: int
    best_score: float | None
    accepted: bool


def own_standings(context: Context, actor: Actor) -> dict[str, Standing]:
    """By slug, for the problems that the actor has submitted to."""
    accepted = func.count().filter(Submission.verdict == Verdict.AC)
    query = (
        select(Problem.slug, func.count(), func.max(Submission.score), accepted)
        .select_from(Submission)
        .join(Problem, Problem.id == Submission.problem_id)
        .where(Submission.user_id == actor.id)
        .group_by(Problem.slug)
    )
    with context.database.read() as session:
        return {
            slug: Standing(attempts, best, passes > 0)
            for slug, attempts, best, passes in session.execute(query)
        }
