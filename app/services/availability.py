"""Which problems, cases and help a user has at the moment."""

from sqlalchemy import ColumnElement, true
from sqlalchemy.orm import Session

from app.db.models import Problem, Revision, RevisionCase
from app.domain.people import Actor
from app.services import revisions


def visible_problem(session: Session, actor: Actor, slug: str) -> Problem:
    return revisions.find_problem(session, slug)


def is_visible_to(actor: Actor) -> ColumnElement[bool]:
    """A condition on `Problem`."""
    return true()


def explanations_allowed(session: Session, user_id: int, problem: Problem) -> bool:
    return problem.explanations


def entries_for(revision: Revision, user_id: int) -> list[RevisionCase]:
    """The cases that this user is judged on."""
    return [entry for entry in revision.entries if entry.case.owner_id in (None, user_id)]
