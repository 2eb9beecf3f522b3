"""Turns an instructor's map files into test cases."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from app.db.models import Problem
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.limits import KIB
from app.domain.people import Actor
from app.domain.permissions import Permission
from app.domain.text import counted, shown
from app.packages.bounds import MAX_CASES
from app.problems.child import in_child
from app.problems.folder import GridProblem
from app.problems.solving import SolvedFile, solve_upload
from app.services.core.context import Context
from app.services.problems import case_timings, revisions
from app.services.problems.cases import CaseView, case_view
from app.services.submissions import explanation_jobs


class NewCaseView(CaseView):
    expected_output: str = Field(description="From the reference solver.", examples=["8\n-1\n"])


class UploadView(BaseModel):
    items: list[NewCaseView]
    notes: list[str] = Field(
        description="What was tidied or skipped.",
        examples=[["week-3.txt: the end mark was missing, and was added."]],
    )
    warnings: list[str] = Field(
        default=[], description="Cases on which an accepted example lacks time to spare."
    )


def grid_problem(context: Context, slug: str) -> GridProblem:
    with context.database.read() as session:
        revisions.find_problem(session, slug)
    if slug not in context.grid_problems:
        raise InvalidInputError(f"{slug} has no folder here with a reference solver for maps.")
    return context.grid_problems[slug]


def upload_cases(
    context: Context, actor: Actor, slug: str, data: bytes, file_name: str, visibility: Visibility
) -> UploadView:
    actor.require(Permission.MANAGE_PROBLEMS)
    problem = grid_problem(context, slug)
    solved = in_child(solve_upload, data, file_name, problem.slug, context.grid_problems)
    return add_cases(context, slug, solved.files, visibility, shown(solved.notes, actor.language))


def add_cases(
    context: Context,
    slug: str,
    files: Sequence[SolvedFile],
    visibility: Visibility,
    notes: Sequence[str] = (),
) -> UploadView:
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        result = store_cases(context, session, problem, files, visibility)
    context.queue.wake()
    result.notes[:0] = notes
    return result


def store_cases(
    context: Context,
    session: Session,
    problem: Problem,
    files: Sequence[SolvedFile],
    visibility: Visibility,
) -> UploadView:
    """All of them in one new revision, or none."""
    result = UploadView(items=[], notes=[])
    revision = revisions.current_revision(session, problem.id)
    cases = revisions.case_list(revision)
    if len(cases) + len(files) > MAX_CASES:
        raise TooLargeError(f"A problem can have at most {MAX_CASES:,} cases.")
    by_input = {entry.case.input_sha256: entry.case for entry in reversed(revision.entries)}
    for file in files:
        if len(file.expected) > revision.output_limit_kb * KIB:
            raise InvalidInputError(
                f"{file.name}: its expected output is longer than the problem's output limit "
                f"of {revision.output_limit_kb} KiB, so no program could pass."
            )
        texts = (file.input, file.expected)
        case = revisions.store_case(session, problem, file.name, texts, file.map_count)
        cases[case.id] = visibility
        earlier = by_input.setdefault(case.input_sha256, case)
        if earlier is not case:
            result.notes.append(
                f"{file.name}: repeats the maps of the {cases[earlier.id]} case "
                f"{earlier.id} ({earlier.name})."
            )
        if visibility is Visibility.HIDDEN and explanation_jobs.was_shown(
            session, case.input_sha256
        ):
            result.notes.append(f"{file.name}: a student has had this input as a counterexample.")
        view = case_view(case, visibility).model_dump()
        result.items.append(NewCaseView(**view, expected_output=file.expected))
    if files:
        revision = revisions.next_revision(session, revision, cases=cases)
        case_timings.schedule(context, session, revision, [item.id for item in result.items])
    return result


async def with_warnings(context: Context, upload: UploadView) -> UploadView:
    """Waits a bounded time for the example programs to be timed on the new cases."""
    found = await case_timings.wait_for_warnings(context, [item.id for item in upload.items])
    for item in upload.items:
        item.warnings = found.get(item.id)
        upload.warnings += [f"{item.name}: {warning}" for warning in item.warnings or ()]
    if waiting := len(upload.items) - len(found):
        upload.warnings.append(
            f"The example programs have yet to be timed on {counted(waiting, 'case')}. "
            "Look for `warnings` in the list of cases."
        )
    return upload
