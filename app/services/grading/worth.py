"""What a right submission to a problem would be worth to the caller now."""

from datetime import datetime

from pydantic import BaseModel, Field

from app.db.base import now
from app.domain.deadlines import AssignmentState
from app.domain.permissions import Actor
from app.domain.submissions import SubmissionKind
from app.domain.text import shown
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined, say
from app.languages.catalog import all_languages, language_named
from app.services.core.context import Context
from app.services.grading import credit
from app.services.grading.credit import Ledger, Sent
from app.services.grading.score_queries import FULL_MARKS
from app.services.problems import availability
from app.services.submissions import attempt_limits
from app.services.submissions.submission_views import Credit


class Deadline(BaseModel):
    """One of the caller's assignments with the problem, with their own times."""

    course: str
    slug: str
    title: str
    state: AssignmentState
    opens_at: datetime
    due_at: datetime
    closes_at: datetime
    partial_credit: bool
    attempts_left: int | None = Field(description="If it limits them.")
    languages: list[str] = Field(description="The names of those that count. With none, all.")


class Worth(BaseModel):
    counts_for: list[Credit] = Field(description="For a score of 100.")
    message: str | None = Field(
        description="The same in a sentence. Null if the problem is in none of their assignments."
    )
    deadlines: list[Deadline] = Field(description="Of those that have not closed.")


def worth_now(
    context: Context,
    actor: Actor,
    slug: str,
    kind: SubmissionKind = SubmissionKind.SOURCE,
    language: str | None = None,
) -> Worth:
    known, moment = language_named(language or ""), now()
    with context.database.read() as session:
        problem = availability.visible_problem(session, actor, slug)
        sent = Sent(
            0,
            actor.id,
            problem.id,
            kind,
            known.id if known else language,
            moment,
            FULL_MARKS,
            Verdict.AC,
        )
        ledger = Ledger(context, session, actor, [sent])
        found = ledger.crediting(sent)
        message = joined(map(_sentence, found.credits)) if found.credits else None
        if found.why_not:
            message = say("A submission now counts for no assignment: {why}", why=found.why_not)
        deadlines = [
            Deadline(
                course=assignment.course.slug,
                slug=assignment.slug,
                title=assignment.title,
                state=member.window.state(moment),
                **vars(member.window),
                partial_credit=assignment.partial_credit,
                attempts_left=attempt_limits.left(session, assignment, member, problem.id),
                languages=[all_languages()[each].name for each in assignment.languages],
            )
            for assignment, member in ledger.running(sent)
        ]
    return Worth(
        counts_for=found.credits,
        message=shown([message], actor.language)[0] if message else None,
        deadlines=deadlines,
    )


def _sentence(offer: Credit) -> Wording:
    head = say(
        "A right answer now earns {points:g} of {most:g} in {title}",
        points=offer.points,
        most=offer.max_points,
        title=offer.title,
    )
    return say("{sentence}.", sentence=joined([head, *credit.remarks(offer)], " · "))
