"""Reading problems, and changing their limits."""

from collections import Counter
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.db.models import Blob, Case, Problem, Revision
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError
from app.domain.limits import KIB
from app.domain.people import Actor
from app.services import availability, revisions, timings
from app.services.context import Context
from app.services.paging import Page, PageRequest, page_of_query

DEFAULT_LANGUAGE = "en"


class ProblemView(BaseModel):
    slug: str = Field(examples=["battle-city"])
    title: str = Field(examples=["Battle City"])
    statement: str = Field(description="Markdown.")
    statement_languages: list[str] = Field(examples=[["en", "zh"]])
    time_limit_ms: int = Field(examples=[1000])
    memory_limit_mb: int = Field(examples=[64])
    output_limit_kb: int = Field(examples=[1024])
    explanations: bool = Field(description="Whether students get counterexamples and hints.")
    revision: int = Field(description="Goes up whenever the limits or the cases change.")
    case_counts: dict[Visibility, int] = Field(examples=[{"sample": 2, "open": 4, "hidden": 14}])


class ProblemChange(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"time_limit_ms": 2000}]}
    )

    time_limit_ms: int | None = Field(default=None, ge=100, le=60_000)
    memory_limit_mb: int | None = Field(default=None, ge=16, le=4096)
    output_limit_kb: int | None = Field(default=None, ge=1, le=64 * KIB)
    explanations: bool | None = None


def list_problems(context: Context, actor: Actor, page: PageRequest) -> Page[ProblemView]:
    with context.database.read() as session:

        def present(problem: Problem) -> ProblemView:
            return _view(revisions.current_revision(session, problem.id), actor)

        return page_of_query(
            session,
            select(Problem).where(availability.is_visible_to(actor)),
            Problem.id,
            page,
            present,
        )


def get_problem(context: Context, actor: Actor, slug: str) -> ProblemView:
    with context.database.read() as session:
        problem = availability.visible_problem(session, actor, slug)
        return _view(revisions.current_revision(session, problem.id), actor)


def change_problem(context: Context, actor: Actor, slug: str, change: ProblemChange) -> ProblemView:
    actor.require_instructor("change a problem")
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        revision = revisions.current_revision(session, problem.id)
        limits = replace(
            revision.limits,
            time_ms=change.time_limit_ms or revision.time_limit_ms,
            memory_mb=change.memory_limit_mb or revision.memory_limit_mb,
            output_kb=change.output_limit_kb or revision.output_limit_kb,
        )
        if (longest := _longest_answer(session, problem)) > limits.output_kb * KIB:
            raise InvalidInputError(
                f"A case's expected output has {longest:,} bytes, more than that output limit."
            )
        if limits != revision.limits:
            revision = revisions.next_revision(session, revision, limits=limits)
            timings.schedule(context, session, revision, revisions.case_list(revision))
        if change.explanations is not None:
            problem.explanations = change.explanations
        return _view(revision, actor)


def _longest_answer(session: Session, problem: Problem) -> int:
    longest = (
        select(func.max(Blob.size))
        .join(Case, Case.expected_sha256 == Blob.sha256)
        .where(Case.problem_id == problem.id, Case.retired_at.is_(None))
    )
    return session.scalar(longest) or 0


def _view(revision: Revision, actor: Actor) -> ProblemView:
    problem = revision.problem
    counts = Counter(entry.visibility for entry in availability.entries_for(revision, actor.id))
    return ProblemView(
        slug=problem.slug,
        title=_translation(problem.titles, actor.language) or problem.slug,
        statement=_translation(problem.statements, actor.language),
        statement_languages=sorted(problem.statements),
        time_limit_ms=revision.time_limit_ms,
        memory_limit_mb=revision.memory_limit_mb,
        output_limit_kb=revision.output_limit_kb,
        explanations=problem.explanations,
        revision=revision.number,
        case_counts={visibility: counts[visibility] for visibility in Visibility},
    )


def _translation(texts: dict[str, str], language: str) -> str:
    return texts.get(language) or texts.get(DEFAULT_LANGUAGE) or next(iter(texts.values()), "")
