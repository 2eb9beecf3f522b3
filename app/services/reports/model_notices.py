"""What an instructor should know of a problem's input model, without opening it."""

from dataclasses import dataclass

from app.domain.permissions import Actor, Permission
from app.services.core.context import Context
from app.services.problems import input_models, revisions


@dataclass(frozen=True)
class ModelNotice:
    is_learning: bool = False
    needs_approval: bool = False
    is_unavailable: bool = False
    disagreements: int = 0


def get_notice(context: Context, actor: Actor, slug: str) -> ModelNotice:
    """Only reads, so it has nothing to say of a model that nobody has asked for."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.read() as session:
        model = input_models.current(session, revisions.find_problem(session, slug).id)
        if model is None:
            return ModelNotice()
        if model.finished_at is None:
            return ModelNotice(is_learning=True)
        return ModelNotice(
            needs_approval=model.setup is not None and not model.is_ready,
            is_unavailable=model.setup is None,
            disagreements=len(model.disagreements),
        )
