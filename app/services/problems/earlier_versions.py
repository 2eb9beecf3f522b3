"""Numbers the versions of a package, and brings back one that was replaced."""

from collections.abc import Mapping
from datetime import datetime
from typing import cast

from pydantic import BaseModel, Field
from sqlalchemy import BigInteger, func, insert, literal, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.db.base import now
from app.db.models import Case, Problem, Revision, RevisionCase
from app.db.models.packages import PackageFile, StoredPackage
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.wording import Wording, say
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.problems import (
    consequences,
    input_models,
    package_store,
    problem_files,
    revisions,
)


class _LastState(BaseModel):
    """What a problem had besides its files, when a version was replaced."""

    at: datetime
    revision_id: int
    titles: dict[str, str]
    statements: dict[str, str]


class EarlierVersion(BaseModel):
    number: int
    replaced_at: datetime
    revision: int = Field(description="The problem's revision at that time.")
    cases: int


def make_current(session: Session, problem: Problem, package_id: int) -> None:
    """Call it before the problem's wording or revision changes: it records them."""
    if earlier := package_store.current_package(session, problem.id):
        earlier.last_state = _LastState(
            at=now(),
            revision_id=revisions.current_revision(session, problem.id).id,
            titles=problem.titles,
            statements=problem.statements,
        ).model_dump(mode="json")
    stored = session.get_one(StoredPackage, package_id, with_for_update=True)
    stored.problem_id, stored.version = problem.id, ((earlier and earlier.version) or 0) + 1


def copy_as_current(
    session: Session, problem: Problem, source_id: int, changes: Mapping[str, str | None]
) -> int:
    """A version with these files changed: each path's SHA-256, or None. Returns its id."""
    package_id = package_store.begin(session)
    make_current(session, problem, package_id)
    columns = (PackageFile.path, PackageFile.sha256, PackageFile.public_name)
    kept = select(literal(package_id, BigInteger), *columns).where(
        PackageFile.package_id == source_id, PackageFile.path.not_in(changes)
    )
    session.execute(insert(PackageFile).from_select([PackageFile.package_id, *columns], kept))
    session.add_all(
        PackageFile(package_id=package_id, path=path, sha256=sha256)
        for path, sha256 in changes.items()
        if sha256
    )
    session.flush()
    return package_id


def list_versions(
    context: Context, actor: Actor, slug: str, page: PageRequest
) -> Page[EarlierVersion]:
    """Those that can be restored, the newest first."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.read() as session:

        def present(package: StoredPackage) -> EarlierVersion:
            state = _LastState.model_validate(package.last_state)
            count = select(func.count()).where(RevisionCase.revision_id == state.revision_id)
            return EarlierVersion(
                number=package.version,
                replaced_at=state.at,
                revision=session.get_one(Revision, state.revision_id).number,
                cases=session.scalar(count),
            )

        own = select(StoredPackage).filter_by(problem_id=revisions.find_problem(session, slug).id)
        query = own.where(StoredPackage.last_state.is_not(None))
        number = cast(InstrumentedAttribute[int], StoredPackage.version)
        return page_of_query(session, query, number, page, present, newest_first=True)


def restore_version(
    context: Context, actor: Actor, slug: str, number: int, confirm: bool | None = None
) -> list[Wording]:
    """Its files, wording, limits, rules and cases become the next version. Returns warnings."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        own = session.scalars(select(StoredPackage).filter_by(problem_id=problem.id))
        earlier = next((each for each in own if each.version == number), None)
        if earlier is None or earlier.last_state is None:
            cause = say("{slug} has no earlier version {number} that can be restored.")
            raise NotFoundError("no-version", cause, slug=slug, number=number)
        state = _LastState.model_validate(earlier.last_state)
        before = revisions.current_revision(session, problem.id)
        package_id = copy_as_current(session, problem, earlier.id, {})
        problem.titles, problem.statements = state.titles, state.statements
        problem_files.publish(session, package_id, problem)
        after = before
        if state.revision_id != before.id:
            after = _repeat_revision(
                session, actor, before, session.get_one(Revision, state.revision_id)
            )
        input_models.learn_again(context, session, problem.id, is_awaited=False)
        return consequences.of_change(session, before, after).accepted(confirm)


def _repeat_revision(
    session: Session, actor: Actor, current: Revision, wanted: Revision
) -> Revision:
    was, cases = revisions.case_list(current), revisions.case_list(wanted)
    for ids, retired_at in ((was.keys() - cases, now()), (cases.keys() - was, None)):
        session.execute(update(Case).where(Case.id.in_(ids)).values(retired_at=retired_at))
    paths = {entry.case_id: entry.path for entry in wanted.entries}
    return revisions.next_revision(
        session, actor, current, limits=wanted.limits, cases=cases, rules=wanted.rules, paths=paths
    )
