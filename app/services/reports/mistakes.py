"""For instructors: how strong a problem's cases are, and which mistakes the class makes."""

from pydantic import BaseModel, Field
from sqlalchemy import Select, distinct, func, select

from app.db import blobs
from app.db.models import StoredExplanation, StoredHint, Submission, User
from app.domain.permissions import Actor, Permission, Role
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.explain.strength import StoredCase, measure_strength
from app.problems.child import in_child
from app.services.core.context import Context
from app.services.problems import kinds, revisions


class CoverageView(BaseModel):
    code: str = Field(examples=["bricks-cost-one"])
    message: str
    caught: bool = Field(description="Whether every variant of the mistake fails some case.")
    variants: int
    let_through: int = Field(description="Variants that pass every case.")
    caught_only_openly: int = Field(description="Variants that only sample or open cases catch.")
    undecided: int = Field(description="Variants that there was no time to try on every case.")
    case_ids: list[int] = Field(description="The smallest catching case of each variant.")


class StrengthView(BaseModel):
    revision: int
    let_through: list[str] = Field(description="The codes of the mistakes that could be accepted.")
    items: list[CoverageView]


class HintCountView(BaseModel):
    code: str
    message: str = Field(description="As one of the students was told.")
    submissions: int
    students: int


class MistakesView(BaseModel):
    rejected: int = Field(description="Students' programs whose verdict is neither AC nor JE.")
    without_hint: int = Field(description="Of those, how many got no hint, or none yet.")
    items: list[HintCountView] = Field(description="The most common first.")


def strength(context: Context, actor: Actor, slug: str) -> StrengthView:
    actor.require(Permission.VIEW_TEST_DATA)
    problem = kinds.map_solver(context, slug)
    with context.database.read() as session:
        revision = revisions.current_revision(session, revisions.find_problem(session, slug).id)
        cases = [
            StoredCase(
                entry.case_id,
                entry.visibility,
                blobs.get(session, entry.case.input_sha256).decode(),
                blobs.get(session, entry.case.expected_sha256).decode(),
            )
            for entry in revision.entries
            if entry.case.owner_id is None
        ]
    items = [
        CoverageView(
            **vars(each),
            message=problem.mistakes[each.code].hint.in_language(actor.language),
            caught=not (each.let_through or each.undecided),
        )
        for each in in_child(measure_strength, problem, cases)
    ]
    missed = [item.code for item in items if item.let_through]
    return StrengthView(revision=revision.number, let_through=missed, items=items)


def class_mistakes(context: Context, actor: Actor, slug: str) -> MistakesView:
    actor.require(Permission.VIEW_REPORTS)
    with context.database.read() as session:
        rejected = _rejected(revisions.find_problem(session, slug).id).subquery()
        hinted = (
            select(StoredHint.code, StoredHint.explanation_id, StoredHint.position, rejected)
            .join_from(StoredHint, StoredExplanation)
            .join(rejected, rejected.c.id == StoredExplanation.submission_id)
            .where(rejected.c.verdict == StoredExplanation.verdict)
            .subquery()
        )
        submissions = func.count(distinct(hinted.c.id))
        counts = select(
            hinted.c.code,
            submissions,
            func.count(distinct(hinted.c.user_id)),
            func.max(hinted.c.explanation_id),
            # Of a submission's explanations of one verdict, only one has hints.
            func.count().filter(hinted.c.position == 0),
        )
        items, with_hint = [], 0
        for code, times, students, newest, as_first_hint in session.execute(
            counts.group_by(hinted.c.code).order_by(submissions.desc(), hinted.c.code)
        ).all():
            with_hint += as_first_hint
            example = select(StoredHint.message).filter_by(explanation_id=newest, code=code)
            message = session.scalars(example.limit(1)).one().in_language(actor.language)
            items.append(
                HintCountView(code=code, message=message, submissions=times, students=students)
            )
        total = session.execute(select(func.count()).select_from(rejected)).scalar_one()
    return MistakesView(rejected=total, without_hint=total - with_hint, items=items)


def _rejected(problem_id: int) -> Select[int, int, Verdict | None]:
    """In terms that the gradebook's index answers alone."""
    return select(Submission.id, Submission.user_id, Submission.verdict).where(
        Submission.problem_id == problem_id,
        Submission.user_id.in_(select(User.id).filter_by(role=Role.STUDENT)),
        Submission.kind == SubmissionKind.SOURCE,
        Submission.verdict.not_in([Verdict.AC, Verdict.JE]),
    )
