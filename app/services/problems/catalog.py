"""Reading problems, and changing their limits and wording."""

from collections.abc import Collection, Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Blob, Case, Problem, Revision
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, InvalidValueError
from app.domain.limits import KIB, Limits, describe_size
from app.domain.permissions import Actor, Permission
from app.domain.text import printable, shown
from app.domain.wording import say
from app.packages import bounds
from app.packages.statements import DEFAULT_LANGUAGE, LANGUAGE_CODE, one_line
from app.packages.tags import MAX_TAG_LENGTH, MAX_TAGS, tidy_tags
from app.services.accounts.memberships import find_course
from app.services.core import audit
from app.services.core.context import Context
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.courses import enrolment
from app.services.problems import (
    availability,
    case_selection,
    case_timings,
    comparison,
    consequences,
    kinds,
    package_store,
    problem_files,
    revisions,
    starters,
)
from app.services.problems.consequences import CONFIRM
from app.services.problems.problem_files import FileView

HIDDEN = "A student sees it only once an assignment of theirs that has it has opened."
TAGS_HELP = "A student gets none while the problem gives them no hints."


def _title(text: str) -> str:
    if not one_line(text):
        raise InvalidValueError("title-empty", "It cannot be empty")
    return one_line(text)


def _statement(text: str) -> str:
    tidied = printable(text.replace("\r\n", "\n").removeprefix("\ufeff"))
    if len(tidied.encode()) > bounds.MAX_STATEMENT_BYTES:
        limit = describe_size(bounds.MAX_STATEMENT_BYTES)
        raise InvalidValueError("too-large", "It is past the limit of {limit}", limit=limit)
    return tidied


def _tags(texts: list[str]) -> list[str]:
    tags = tidy_tags(texts)
    if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in tags):
        cause = say("A problem has up to {count} tags of {length} characters")
        raise InvalidValueError("too-many", cause, count=MAX_TAGS, length=MAX_TAG_LENGTH)
    return tags


Tags = Annotated[list[str], AfterValidator(_tags)]
Title = Annotated[str, Field(max_length=bounds.MAX_TITLE_LENGTH), AfterValidator(_title)]
Statement = Annotated[str, Field(description="Markdown."), AfterValidator(_statement)]
TimeLimit = Annotated[int, Field(ge=bounds.MIN_TIME_MS, le=bounds.MAX_TIME_MS)]
MemoryLimit = Annotated[int, Field(ge=bounds.MIN_MEMORY_MB, le=bounds.MAX_MEMORY_MB)]
OutputLimit = Annotated[int, Field(ge=1, le=bounds.MAX_OUTPUT_KB)]


class ProblemView(BaseModel):
    slug: str = Field(examples=["battle-city"])
    title: str = Field(examples=["Battle City"])
    statement: str = Field(description="Markdown.")
    statement_languages: list[str] = Field(examples=[["en", "zh"]])
    tags: list[str] = Field(description=TAGS_HELP, examples=[["graphs"]])
    time_limit_ms: int = Field(examples=[1000])
    memory_limit_mb: int = Field(examples=[64])
    output_limit_kb: int = Field(examples=[1024])
    explanations: bool = Field(description="Whether students get counterexamples and hints.")
    hidden: bool = Field(description=HIDDEN)
    revision: int = Field(description="Goes up whenever the limits or the cases change.")
    case_counts: dict[Visibility, int] = Field(examples=[{"sample": 2, "open": 4, "hidden": 14}])
    kind: Literal["grid", "package"] = Field(description="Only grid problems have maps.")
    interactive: bool
    scoring: bool = Field(description="Whether the package's groups or validator give points.")
    languages: list[str] | None = Field(description="The ids of those allowed; null for all.")
    needs_pypy: bool = Field(description="Whether a right Python program may need PyPy's speed.")
    starters: dict[str, str] = Field(description="The code to start from, by language id.")
    drivers: list[str] = Field(description="The ids of languages in which hidden code is added.")
    files: list[FileView] = Field(description="Each is at /problems/{slug}/files/{name}.")
    comparison: str | None = Field(
        description="A plain problem's flags of the default validator. Null for any other."
    )
    version: str | None = Field(description="Changes with all that PATCH sets. For instructors.")
    course: str | None = Field(description="For instructors: the course that owns it, if any.")
    warnings: list[str] = Field(default=[], description="Only in the answer to a change.")


class ProblemChange(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"time_limit_ms": 2000}]}
    )

    time_limit_ms: TimeLimit | None = None
    memory_limit_mb: MemoryLimit | None = None
    output_limit_kb: OutputLimit | None = None
    title: Title | None = None
    statement: Statement | None = None
    statement_language: str | None = Field(
        default=None,
        pattern=f"^{LANGUAGE_CODE}$",
        description="Of `title` and `statement`. Default: the one that the caller is shown.",
    )
    tags: Tags | None = Field(default=None, description="Takes the place of all its tags.")
    explanations: bool | None = None
    hidden: bool | None = Field(default=None, description=HIDDEN)
    comparison: str | None = Field(
        default=None, max_length=200, description="For a plain problem: the validator's flags."
    )
    course: str | None = Field(
        default=None, description="For administrators: hands it to a course. Empty for none."
    )
    version: str | None = Field(default=None, description=VERSION_HELP)
    confirm: bool | None = Field(default=None, description=CONFIRM)


def views_of(context: Context, actor: Actor, ids: Collection[int]) -> list[ProblemView]:
    """Of those that the actor may see, the oldest first."""
    with context.database.read() as session:
        query = select(Problem).where(
            Problem.id.in_(ids), availability.is_visible_to(session, actor)
        )
        return [
            _view(session, revisions.current_revision(session, problem.id), actor)
            for problem in session.scalars(query.order_by(Problem.id)).all()
        ]


def titles(context: Context, actor: Actor) -> dict[str, str]:
    """By slug, in the order of `list_problems`."""
    with context.database.read() as session:
        return {
            slug: translation(texts, actor.language) or slug
            for _, slug, texts in availability.visible_problems(session, actor)
        }


def title_of(problem: Problem, language: str) -> str:
    return translation(problem.titles, language) or problem.slug


def get_problem(context: Context, actor: Actor, slug: str) -> ProblemView:
    with context.database.read() as session:
        problem = availability.visible_problem(session, actor, slug)
        return _view(session, revisions.current_revision(session, problem.id), actor)


def change_problem(context: Context, actor: Actor, slug: str, change: ProblemChange) -> ProblemView:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        revision = revisions.current_revision(session, problem.id)
        require_unchanged(change.version, _version(revision))
        limits = Limits(
            time_ms=change.time_limit_ms or revision.time_limit_ms,
            memory_mb=change.memory_limit_mb or revision.memory_limit_mb,
            output_kb=change.output_limit_kb or revision.output_limit_kb,
        )
        # A validator's answer file need not be anything that a program prints.
        longest = 0 if revision.rules.validators else _longest_answer(session, problem)
        if longest > limits.output_kb * KIB:
            cause = say("A case's expected output has {size:,} bytes, more than that output limit.")
            raise InvalidInputError("answer-too-long", cause, size=longest)
        rules, warnings = revision.rules, []
        if change.comparison is not None:
            rules = comparison.change_flags(session, revision, change.comparison)
        if (limits, rules) != (revision.limits, revision.rules):
            before = revision
            revision = revisions.next_revision(session, actor, before, limits=limits, rules=rules)
            warnings = consequences.of_change(session, before, revision).accepted(change.confirm)
            case_timings.schedule(context, session, revision, revisions.case_list(revision))
        before_access = _access(session, problem)
        if change.course is not None:
            actor.require(Permission.ADD_COURSES)
            problem.course_id = find_course(session, change.course).id if change.course else None
        if change.explanations is not None:
            problem.explanations = change.explanations
        if change.tags is not None and change.tags != (problem.tags or []):
            problem.tags = change.tags
        if change.hidden is not None:
            problem.hidden = change.hidden
        audit.record(
            session,
            actor,
            "problem.changed",
            before_access,
            _access(session, problem),
            course_id=problem.course_id,
            problem=slug,
        )
        if change.hidden and (given := session.scalar(_opened_with(problem))):
            note = say(
                "Hiding {slug} does nothing for students who already have it through {other}."
            )
            warnings.append(note.format(slug=slug, other=given))
        if change.title is not None or change.statement is not None:
            _reword(context, session, problem, change, actor)
        view = _view(session, revision, actor)
    view.warnings = shown(warnings, actor.language)
    return view


def _access(session: Session, problem: Problem) -> audit.State:
    owner = session.get_one(Course, problem.course_id).slug if problem.course_id else None
    return {"hidden": problem.hidden, "explanations": problem.explanations, "course": owner}


def _opened_with(problem: Problem) -> Select[str]:
    opened = select(Assignment.slug).where(
        enrolment.has_problem(problem.id), Assignment.opens_at <= now()
    )
    return opened.order_by(Assignment.opens_at.desc()).limit(1)


def _version(revision: Revision) -> str:
    problem = revision.problem
    settings = (
        revision.limits,
        revision.rules.validator_args,
        problem.explanations,
        problem.hidden,
    )
    return version_of(*settings, problem.titles, problem.statements, *(problem.tags or ()))


def _reword(
    context: Context, session: Session, problem: Problem, change: ProblemChange, actor: Actor
) -> None:
    package = package_store.current_package(session, problem.id)
    if not (kinds.capabilities(context, problem).editable and package):
        cause = say("A grid problem's title and statement come from its folder.")
        raise InvalidInputError("not-editable", cause)
    language = change.statement_language or language_for(problem.statements, actor.language)
    if change.title is not None:
        problem.titles = {**problem.titles, language: change.title}
    if change.statement is not None:
        problem.statements = {**problem.statements, language: change.statement}
        if len(problem.statements) > bounds.MAX_STATEMENTS:
            cause = say("A problem can have at most {limit} statements.")
            raise InvalidInputError("too-many", cause, limit=bounds.MAX_STATEMENTS)
        problem_files.publish(session, package.id, problem)


def _longest_answer(session: Session, problem: Problem) -> int:
    longest = (
        select(func.max(Blob.size))
        .join(Case, Case.expected_sha256 == Blob.sha256)
        .where(Case.problem_id == problem.id, Case.retired_at.is_(None))
    )
    return session.scalar(longest) or 0


def _view(session: Session, revision: Revision, actor: Actor) -> ProblemView:
    problem, rules = revision.problem, revision.rules
    package = package_store.current_package(session, problem.id)
    explanations, tags = problem.explanations, problem.tags or []
    if not actor.may(Permission.VIEW_ALL_EXPLANATIONS, problem.id):
        explanations = availability.explanations_allowed(session, actor.id, problem)
        tags = tags if explanations else []
    counts = case_selection.case_counts(revision, actor.id)
    is_told = problem.course_id and actor.may(Permission.VIEW_TEST_DATA, problem.id)
    owner = session.get(Course, problem.course_id) if is_told else None
    return ProblemView(
        slug=problem.slug,
        title=title_of(problem, actor.language),
        statement=translation(problem.statements, actor.language),
        statement_languages=sorted(problem.statements),
        tags=tags,
        time_limit_ms=revision.time_limit_ms,
        memory_limit_mb=revision.memory_limit_mb,
        output_limit_kb=revision.output_limit_kb,
        explanations=explanations,
        hidden=problem.hidden,
        revision=revision.number,
        case_counts={visibility: counts[visibility] for visibility in Visibility},
        kind=problem.kind.value,
        interactive=rules.interactive,
        scoring=rules.gives_points,
        languages=None if rules.languages is None else list(rules.languages),
        needs_pypy=rules.needs_pypy,
        starters=starters.starters_of(session, package.id) if package else {},
        drivers=list(rules.drivers),
        files=problem_files.listed(session, package.id) if package else [],
        comparison=comparison.flags_of(revision),
        version=_version(revision) if actor.may(Permission.MANAGE_PROBLEMS, problem.id) else None,
        course=owner.slug if owner else None,
    )


def translation(texts: Mapping[str, str], language: str) -> str:
    return texts.get(language_for(texts, language), "")


def language_for(texts: Collection[str], wanted: str) -> str:
    """A reader of pt also gets pt-BR."""
    for language in (wanted, DEFAULT_LANGUAGE):
        if found := [each for each in texts if each.partition("-")[0] == language]:
            return min(found)
    return next(iter(texts), DEFAULT_LANGUAGE)
