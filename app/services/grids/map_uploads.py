"""Turns an instructor's map files into test cases."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from app.db.models import Problem
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, SizeLimitError, TooLargeError
from app.domain.limits import KIB, UploadLimits
from app.domain.permissions import Actor, Permission
from app.domain.text import shown
from app.domain.wording import Wording, plural, say
from app.files.uploads import Upload
from app.packages.bounds import MAX_CASES
from app.problems.child import in_child
from app.problems.solving import SolvedFile, solve_upload
from app.services.core.context import Context
from app.services.problems import case_timings, file_roles, kinds, revisions
from app.services.problems.cases import CaseView, case_view
from app.services.problems.file_roles import FileRole
from app.services.submissions import explanation_jobs

VISIBILITIES = {"sample": say("sample"), "open": say("open"), "hidden": say("hidden")}


class NewCaseView(CaseView):
    expected_output: str = Field(description="From the reference solver.", examples=["8\n-1\n"])


class UploadView(BaseModel):
    items: list[NewCaseView]
    notes: list[str] = Field(
        description="What was tidied or skipped.",
        examples=[["week-3.txt: the end mark was missing, and was added."]],
    )
    warnings: list[str] = Field(
        default=[],
        description="Such as cases on which an accepted example fails, or lacks time to spare.",
    )
    file_roles: list[FileRole] = Field(default=[], description="What became of each file.")


def upload_maps(
    context: Context,
    actor: Actor,
    slug: str,
    upload: Upload,
    visibility: Visibility,
    name: str | None = None,
) -> UploadView:
    """`name` is for an upload of one case."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    most = UploadLimits().max_bytes
    if len(data := upload.file.read(most + 1)) > most:
        raise SizeLimitError("too-large", "The upload is past the limit of {limit}.", most)
    kinds.map_solver(context, slug)
    solved = in_child(solve_upload, data, upload.name, slug, context.grid_problems, upload.decoding)
    files = solved.files
    if name:
        require_one_case(len(files))
        files = (replace(files[0], name=name),)
    added = add_cases(context, actor, slug, files, visibility, solved.notes)
    for file, source in zip(files, solved.sources, strict=True):
        added.file_roles += file_roles.of_case(file.name, visibility, source)
    added.file_roles += file_roles.of_skipped(solved.skipped, actor.language)
    return added


def require_one_case(count: int) -> None:
    if count > 1:
        cause = say("A typed name or answer is for one case, and the files hold {count:,}.")
        raise InvalidInputError("several-cases", cause, count=count)


def add_cases(
    context: Context,
    actor: Actor,
    slug: str,
    files: Sequence[SolvedFile],
    visibility: Visibility,
    notes: Sequence[Wording] = (),
) -> UploadView:
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        items, more = store_cases(context, actor, session, problem, files, visibility)
    return UploadView(items=items, notes=shown([*notes, *more], actor.language))


def store_cases(
    context: Context,
    actor: Actor,
    session: Session,
    problem: Problem,
    files: Sequence[SolvedFile],
    visibility: Visibility,
) -> tuple[list[NewCaseView], list[Wording]]:
    """Stores all of them in one new revision, or none. Returns them, and notes on them."""
    items, notes = [], []
    revision = revisions.current_revision(session, problem.id)
    cases = revisions.case_list(revision)
    if len(cases) + len(files) > MAX_CASES:
        cause = say("A problem can have at most {limit:,} cases.")
        raise TooLargeError("too-many-cases", cause, limit=MAX_CASES)
    by_input = {entry.case.input_sha256: entry.case for entry in reversed(revision.entries)}
    for file in files:
        if len(file.expected) > revision.output_limit_kb * KIB:
            raise InvalidInputError(
                "answer-too-long",
                "{name}: its expected output is longer than the problem's output limit of {limit} "
                "KiB, so no program could pass.",
                name=file.name,
                limit=revision.output_limit_kb,
            )
    stored = revisions.store_cases(session, problem, files)
    seen = explanation_jobs.shown_among(session, [case.input_sha256 for case in stored])
    for file, case in zip(files, stored, strict=True):
        cases[case.id] = visibility
        earlier = by_input.setdefault(case.input_sha256, case)
        if earlier is not case:
            note = say("{name}: repeats the maps of the {kind} case {id} ({other}).")
            kind = VISIBILITIES[cases[earlier.id]]
            notes.append(note.format(name=file.name, kind=kind, id=earlier.id, other=earlier.name))
        if visibility is Visibility.HIDDEN and case.input_sha256 in seen:
            notes.append(
                say("{name}: a student has had this input as a counterexample.", name=file.name)
            )
        view = case_view(case, visibility).model_dump()
        items.append(NewCaseView(**view, expected_output=file.expected))
    if files:
        revision = revisions.next_revision(session, actor, revision, cases=cases)
        case_timings.schedule(context, session, revision, [item.id for item in items])
    return items, notes


async def with_warnings(context: Context, actor: Actor, upload: UploadView) -> UploadView:
    """Waits a bounded time for the example programs to be timed on the new cases."""
    found = await case_timings.wait_for_warnings(
        context, [item.id for item in upload.items], actor.language
    )
    for item in upload.items:
        item.warnings = found.get(item.id)
        upload.warnings += [f"{item.name}: {warning}" for warning in item.warnings or ()]
    if waiting := len(upload.items) - len(found):
        warning = say(
            "The example programs have yet to be timed on {cases}. "
            "Look for `warnings` in the list of cases.",
            cases=plural("{count:,} case", "{count:,} cases", waiting),
        )
        upload.warnings.append(warning.in_language(actor.language))
    return upload
