"""For instructors: the groups of wrong programs that fail alike, and one hint for each."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from sqlalchemy import ColumnElement, Select, delete, distinct, func, or_, select
from sqlalchemy.orm import Session

from app.db.models import GroupedProblem, Grouping, MistakeGroup, Problem, Submission
from app.domain.errors import ConflictError, InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import printable
from app.domain.wording import say
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.problems import input_models, kinds, revisions
from app.services.reports.mistakes import rejected_programs
from app.services.submissions import explanation_jobs, grouping_jobs
from app.services.submissions.explanations import CounterexampleView, counterexample_view
from app.services.submissions.source_files import read_program

MOST_HINT_CHARACTERS = 2000


class TaughtHint(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_HINT_CHARACTERS)
    ] = Field(description="Plain text, which students get as it is.")


class ProgramView(BaseModel):
    submission_id: int
    user: str
    language: str
    files: dict[str, str] = Field(description="By name, the main one first.")


class GroupView(BaseModel):
    id: int
    students: int
    submissions: int
    hint: str | None
    program: ProgramView = Field(description="The first that failed this way.")
    counterexample: CounterexampleView


class GroupingProgress(BaseModel):
    """Counts of the students' programs that ran and were rejected."""

    started: bool = Field(description="Whether an instructor has asked for the groups.")
    grouped: int
    ungrouped: int = Field(description="Tried, but with no failure that others could share.")
    waiting: int
    untried: int = Field(description="Asking for the groups again tries these.")


class GroupsView(Page[GroupView]):
    progress: GroupingProgress


def start(context: Context, actor: Actor, slug: str) -> GroupingProgress:
    """Groups the programs so far, and from then on each one that is explained."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    _require_inputs(context, slug)
    with context.database.write() as session:
        problem_id = revisions.find_problem(session, slug, to_change=True).id
        if session.get(GroupedProblem, problem_id) is None:
            session.add(GroupedProblem(problem_id=problem_id))
    with context.database.read() as session:
        untried = _programs(problem_id).where(_is_untried(session, problem_id))
        ids = session.scalars(untried.order_by(Submission.id.desc())).all()

    def schedule(session: Session, batch: Sequence[int]) -> None:
        for submission_id in batch:
            grouping_jobs.schedule(context, session, submission_id, in_bulk=True)

    context.database.write_in_batches(ids, schedule)
    with context.database.read() as session:
        return _progress(session, problem_id)


def forget(context: Context, actor: Actor, slug: str) -> None:
    """Drops the groups, their hints and the common inputs, and groups no more programs."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem_id = revisions.find_problem(session, slug, to_change=True).id
        own = select(Submission.id).filter_by(problem_id=problem_id)
        session.execute(delete(Grouping).where(Grouping.submission_id.in_(own)))
        session.execute(delete(MistakeGroup).filter_by(problem_id=problem_id))
        session.execute(delete(GroupedProblem).filter_by(problem_id=problem_id))


def list_groups(context: Context, actor: Actor, slug: str, page: PageRequest) -> GroupsView:
    """The most students first. One that has no student left is listed only if it has a hint."""
    actor.require(Permission.VIEW_REPORTS, slug)
    actor.require(Permission.VIEW_ALL_SUBMISSIONS, slug)
    with context.database.read() as session:
        problem_id = revisions.find_problem(session, slug).id
        sizes = _sizes(session, problem_id)
        query = select(MistakeGroup).filter_by(problem_id=problem_id).order_by(MistakeGroup.id)
        groups = [each for each in session.scalars(query) if each.id in sizes or each.hint]
        groups.sort(key=lambda group: sizes.get(group.id, (0, 0)), reverse=True)
        shown = page_of_list([each.id for each in groups], page)
        items = [
            _view(context, session, actor, session.get_one(MistakeGroup, each), sizes)
            for each in shown.items
        ]
        return GroupsView(
            items=items, next=shown.next, notes=page.notes, progress=_progress(session, problem_id)
        )


def set_hint(
    context: Context, actor: Actor, slug: str, group_id: int, hint: TaughtHint | None
) -> GroupView:
    """Writes or replaces the group's hint. None removes it."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem_id = revisions.find_problem(session, slug).id
        group = session.get(MistakeGroup, group_id, with_for_update=True)
        if group is None or group.problem_id != problem_id:
            cause = say("{slug} has no group of mistakes {id}.")
            raise NotFoundError("no-mistake-group", cause, slug=slug, id=group_id)
        group.hint = printable(hint.text.replace("\r\n", "\n")) if hint else None
        return _view(context, session, actor, group, _sizes(session, problem_id))


def _require_inputs(context: Context, slug: str) -> None:
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug)
        can = kinds.capabilities(context, problem)
        model = input_models.ask_for(context, session, problem.id) if can.learns_inputs else None
        is_learning = model is not None and model.finished_at is None
        is_ready = model.is_ready if model else can.input_space is not None
    if is_learning:
        cause = say("The inputs of {slug} are still being learned. Try again in a moment.")
        raise ConflictError("still-learning", cause, slug=slug)
    if not is_ready:
        cause = say("Grouping needs new inputs for {slug}, and it has no input model in use.")
        raise InvalidInputError("no-inputs", cause, slug=slug)


def _programs(problem_id: int) -> Select[int]:
    """The ids of those that count, each joined to its grouping if it has one."""
    return (
        rejected_programs(problem_id)
        .with_only_columns(Submission.id)
        .where(Submission.verdict.in_(explanation_jobs.RUN_FAILURES))
        .outerjoin(Grouping, Grouping.submission_id == Submission.id)
    )


def _is_untried(session: Session, problem_id: int) -> ColumnElement[bool]:
    outdated = grouping_jobs.is_outdated(session, problem_id)
    return or_(Grouping.id.is_(None), Grouping.gave_up, outdated)


def _progress(session: Session, problem_id: int) -> GroupingProgress:
    counts = _programs(problem_id).with_only_columns(
        func.count(Submission.id),
        func.count().filter(Grouping.group_id.is_not(None), ~Grouping.gave_up),
        func.count(Grouping.id).filter(Grouping.is_unfinished(), Grouping.group_id.is_(None)),
        func.count().filter(_is_untried(session, problem_id)),
    )
    total, grouped, waiting, untried = session.execute(counts).one()
    return GroupingProgress(
        started=session.get(GroupedProblem, problem_id) is not None,
        grouped=grouped,
        ungrouped=total - grouped - waiting - untried,
        waiting=waiting,
        untried=untried,
    )


def _sizes(session: Session, problem_id: int) -> dict[int | None, tuple[int, int]]:
    """Students and submissions, by the group's id."""
    counts = _programs(problem_id).with_only_columns(
        Grouping.group_id, func.count(distinct(Submission.user_id)), func.count()
    )
    rows = session.execute(counts.group_by(Grouping.group_id))
    return {group_id: (students, submissions) for group_id, students, submissions in rows}


def _view(
    context: Context,
    session: Session,
    actor: Actor,
    group: MistakeGroup,
    sizes: dict[int | None, tuple[int, int]],
) -> GroupView:
    students, submissions = sizes.get(group.id, (0, 0))
    first, files = group.submission, read_program(session, group.submission.files)
    drawing = kinds.capabilities(context, session.get_one(Problem, group.problem_id)).drawing
    rules = revisions.current_revision(session, group.problem_id).rules
    example = explanation_jobs.unpack_example(session, group.counterexample)
    return GroupView(
        id=group.id,
        students=students,
        submissions=submissions,
        hint=group.hint,
        program=ProgramView(
            submission_id=first.id,
            user=first.user.username,
            language=first.language or "",
            files={name: printable(data.decode(errors="replace")) for name, data in files.items()},
        ),
        counterexample=counterexample_view(drawing, example, actor.language, rules),
    )
