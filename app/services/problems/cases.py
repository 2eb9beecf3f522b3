"""Reading, changing and retiring test cases."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Case, Revision, RevisionCase
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import SOME_PROBLEM, Actor, Permission
from app.domain.text import printable, shown
from app.domain.wording import Wording, say
from app.services.accounts import users
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.stored_bytes import Download, download
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.problems import (
    availability,
    case_selection,
    case_timings,
    consequences,
    personal_maps,
    revisions,
)
from app.services.problems.consequences import CONFIRM


class CaseView(BaseModel):
    id: int
    name: str = Field(examples=["week-3"])
    visibility: Visibility
    maps: int | None = Field(description="How many maps the input holds.", examples=[2])
    created_at: datetime
    warnings: list[str] | None = Field(
        default=None,
        description="From timing the accepted examples on it. Null until then, and for students. "
        "In the answer to a change: its consequences.",
    )
    version: str = Field(default="", description="Changes with the name and the visibility.")


class CaseChange(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"visibility": "open"}]}
    )

    name: str | None = Field(default=None, max_length=100)
    visibility: Visibility | None = None
    version: str | None = Field(default=None, description=VERSION_HELP)
    confirm: bool | None = Field(default=None, description=CONFIRM)


def case_view(case: Case, visibility: Visibility) -> CaseView:
    return CaseView(
        id=case.id,
        name=case.name,
        visibility=visibility,
        maps=case.map_count,
        created_at=case.created_at,
        version=version_of(case.name, visibility),
    )


def list_cases(context: Context, actor: Actor, slug: str, page: PageRequest) -> Page[CaseView]:
    """A student gets the samples, and the open cases that they may answer now."""
    if not actor.may(Permission.VIEW_TEST_DATA, slug):
        personal_maps.provide(context, actor, slug)
    with context.database.read() as session:
        revision = revisions.current_revision(
            session, availability.visible_problem(session, actor, slug).id
        )
        listed = revisions.case_list(revision)
        if not actor.may(Permission.VIEW_TEST_DATA, slug):
            entries = case_selection.program_cases(revision, actor.id)
            entries = [each for each in entries if each.visibility is Visibility.SAMPLE]
            entries += case_selection.answerable_cases(revision, actor.id)
            listed = {each.case_id: each.visibility for each in entries}

        def present(case: Case) -> CaseView:
            view = case_view(case, listed[case.id])
            if actor.may(Permission.VIEW_TEST_DATA, slug):
                view.warnings = case_timings.current_warnings(session, case.id, actor.language)
            return view

        query = select(Case).where(Case.id.in_(listed))
        return page_of_query(session, query, Case.id, page, present)


def list_retired_cases(
    context: Context, actor: Actor, slug: str, page: PageRequest
) -> Page[CaseView]:
    """The newest first, each with the visibility that restoring it gives it."""
    actor.require(Permission.VIEW_TEST_DATA, slug)
    with context.database.read() as session:

        def present(case: Case) -> CaseView:
            return case_view(case, revisions.last_visibility(session, case.id))

        problem = revisions.find_problem(session, slug)
        shared = select(Case).filter_by(problem_id=problem.id, owner_id=None)
        query = shared.where(Case.retired_at.is_not(None))
        return page_of_query(session, query, Case.id, page, present, newest_first=True)


def list_personal_cases(
    context: Context, actor: Actor, slug: str, username: str, page: PageRequest
) -> Page[CaseView]:
    """Those that have been made for a student so far."""
    actor.require(Permission.VIEW_TEST_DATA, slug)
    with context.database.read() as session:
        query = select(Case).filter_by(
            problem_id=revisions.find_problem(session, slug).id,
            owner_id=users.visible_user(session, actor, username).id,
        )
        return page_of_query(
            session, query, Case.id, page, lambda case: case_view(case, Visibility.OPEN)
        )


def download_input(context: Context, actor: Actor, case_id: int) -> Download:
    with context.database.read() as session:
        case, _ = visible_case(session, actor, case_id)
    return download(context.database, case.input_sha256)


def download_expected(context: Context, actor: Actor, case_id: int) -> Download:
    with context.database.read() as session:
        case, may_see_answer = visible_case(session, actor, case_id)
    if not may_see_answer:
        cause = say("The expected output of case {id} is not public.")
        raise NotFoundError("answer-secret", cause, id=case_id)
    return download(context.database, case.expected_sha256)


def visible_case(session: Session, actor: Actor, case_id: int) -> tuple[Case, bool]:
    """A case whose input the actor may read, and whether they may read its answer too."""
    case = session.get(Case, case_id)
    if case and actor.may(Permission.VIEW_TEST_DATA, case.problem_id):
        return case, True
    is_theirs = case and case.owner_id in (None, actor.id)
    if case and is_theirs and availability.may_see(session, actor, case.problem_id):
        if case.owner_id is not None:
            return case, False
        revision = revisions.current_revision(session, case.problem_id)
        entry = session.get(RevisionCase, (revision.id, case_id))
        if entry and entry.visibility is not Visibility.HIDDEN:
            return case, entry.visibility is Visibility.SAMPLE
        revealed = availability.revealed_cases(session, actor.id, case.problem_id)
        if any(each.case_id == case_id for each in revealed):
            return case, True
    raise NotFoundError("no-case", "There is no case {id}.", id=case_id)


def change_case(context: Context, actor: Actor, case_id: int, change: CaseChange) -> CaseView:
    actor.require(Permission.MANAGE_PROBLEMS, SOME_PROBLEM)
    with context.database.write() as session:
        case, revision = _case_to_change(session, actor, case_id)
        cases = revisions.case_list(revision)
        require_unchanged(change.version, version_of(case.name, cases[case_id]))
        warnings = []
        if change.name is not None:
            case.name = " ".join(printable(change.name).split())
            if not case.name:
                raise InvalidInputError("name-empty", "A case's name cannot be empty.")
        if change.visibility and change.visibility is not cases[case_id]:
            cases[case_id] = change.visibility
            after = revisions.next_revision(session, actor, revision, cases=cases)
            found = consequences.of_change(session, revision, after, case_id)
            warnings = found.accepted(change.confirm)
        view = case_view(case, cases[case_id])
    view.warnings = shown(warnings, actor.language) or None
    return view


def retire_case(
    context: Context, actor: Actor, case_id: int, confirm: bool | None = None
) -> list[Wording]:
    """Returns warnings. See `CONFIRM`."""
    actor.require(Permission.MANAGE_PROBLEMS, SOME_PROBLEM)
    with context.database.write() as session:
        case, revision = _case_to_change(session, actor, case_id)
        cases = revisions.case_list(revision)
        del cases[case_id]
        case.retired_at = now()
        after = revisions.next_revision(session, actor, revision, cases=cases)
        return consequences.of_change(session, revision, after).accepted(confirm)


def _case_to_change(session: Session, actor: Actor, case_id: int) -> tuple[Case, Revision]:
    if case := session.get(Case, case_id):
        actor.require(Permission.MANAGE_PROBLEMS, case.problem_id)
        problem = revisions.find_problem(session, case.problem.slug, to_change=True)
        revision = revisions.current_revision(session, problem.id)
        if case_id in revisions.case_list(revision):
            return case, revision
    raise NotFoundError("no-case", "There is no case {id}, or it was deleted.", id=case_id)
