"""For instructors: how strong a problem's cases are, and which mistakes the class makes."""

from pydantic import BaseModel, Field
from sqlalchemy import Select, Subquery, distinct, exists, func, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Grouping, MistakeGroup, StoredExplanation, StoredHint, Submission, User
from app.domain.permissions import Actor, Permission, Role
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.explain.strength import StoredCase, measure_strength
from app.problems.child import in_child
from app.services.core.context import Context
from app.services.problems import kinds, revisions
from app.services.submissions.explanation_jobs import RUN_FAILURES
from app.services.submissions.grouping_jobs import TAUGHT_CODE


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
    actor.require(Permission.VIEW_TEST_DATA, slug)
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
    actor.require(Permission.VIEW_REPORTS, slug)
    with context.database.read() as session:
        problem_id = revisions.find_problem(session, slug).id
        rejected = rejected_programs(problem_id).subquery()
        items, with_hint = _found_counts(session, _hints_of(rejected), actor.language)
        taught = _taught_hints_of(rejected, problem_id)
        if taught_items := _taught_counts(session, taught):
            items = sorted(items + taught_items, key=lambda item: -item.submissions)
            has_other_hint = _hints_of(taught).correlate(taught).exists()
            only_taught = select(func.count(taught.c.id)).where(~has_other_hint)
            with_hint += session.execute(only_taught).scalar_one()
        total = session.execute(select(func.count()).select_from(rejected)).scalar_one()
    return MistakesView(rejected=total, without_hint=total - with_hint, items=items)


def _hints_of(programs: Subquery) -> Select[str, int, int, int]:
    """The judge's own hints that the students were shown."""
    return select(
        StoredHint.code, StoredHint.explanation_id, programs.c.id, programs.c.user_id
    ).where(
        StoredHint.explanation_id == StoredExplanation.id,
        StoredExplanation.submission_id == programs.c.id,
        StoredExplanation.verdict == programs.c.verdict,
        ~StoredExplanation.is_withheld,
    )


def _found_counts(
    session: Session, hints: Select[str, int, int, int], language: str
) -> tuple[list[HintCountView], int]:
    """Counts by hint, and how many programs have any. One statement, so that it joins once."""
    hinted = hints.cte()
    submissions = func.count(distinct(hinted.c.id))
    counts = select(
        hinted.c.code,
        submissions,
        func.count(distinct(hinted.c.user_id)),
        func.max(hinted.c.explanation_id),
        select(submissions).correlate(None).scalar_subquery().label("with_any"),
    )
    rows = session.execute(
        counts.group_by(hinted.c.code).order_by(submissions.desc(), hinted.c.code)
    ).all()
    items = []
    for code, times, students, newest, _ in rows:
        example = select(StoredHint.message).filter_by(explanation_id=newest, code=code)
        message = session.scalars(example.limit(1)).one().in_language(language)
        items.append(
            HintCountView(code=code, message=message, submissions=times, students=students)
        )
    return items, rows[0].with_any if rows else 0


def _taught_hints_of(rejected: Subquery, problem_id: int) -> Subquery:
    """An instructor's hints, which reach a student as part of an explanation."""
    is_explained = exists().where(
        StoredExplanation.submission_id == Grouping.submission_id, ~StoredExplanation.is_withheld
    )
    return (
        select(MistakeGroup.hint, rejected)
        .join_from(MistakeGroup, Grouping, Grouping.group_id == MistakeGroup.id)
        .join(rejected, rejected.c.id == Grouping.submission_id)
        .where(MistakeGroup.problem_id == problem_id, MistakeGroup.hint.is_not(None))
        .where(rejected.c.verdict.in_(RUN_FAILURES), is_explained)
        .subquery()
    )


def _taught_counts(session: Session, taught: Subquery) -> list[HintCountView]:
    counts = select(taught.c.hint, func.count(), func.count(distinct(taught.c.user_id)))
    rows = session.execute(counts.group_by(taught.c.hint).order_by(taught.c.hint))
    return [
        HintCountView(code=TAUGHT_CODE, message=hint, submissions=times, students=students)
        for hint, times, students in rows
    ]


def rejected_programs(problem_id: int) -> Select[int, int, Verdict | None]:
    """The students', in terms that the gradebook's index answers alone."""
    return select(Submission.id, Submission.user_id, Submission.verdict).where(
        Submission.problem_id == problem_id,
        Submission.user_id.in_(select(User.id).filter_by(role=Role.STUDENT)),
        Submission.kind == SubmissionKind.SOURCE,
        Submission.verdict.not_in([Verdict.AC, Verdict.JE]),
    )
