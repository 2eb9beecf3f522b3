"""Brings a retired case back, with its id, its group and its last visibility."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Case, Revision, RevisionCase
from app.domain.errors import ConflictError, NotFoundError
from app.domain.limits import KIB
from app.domain.permissions import SOME_PROBLEM, Actor, Permission
from app.domain.text import shown
from app.domain.wording import Wording, say
from app.judge.rules import SAMPLE, SECRET, ShareOfCases
from app.packages.cases import PackageCase, check_case_count
from app.services.core.context import Context
from app.services.importing import case_uploads, package_export
from app.services.problems import (
    case_timings,
    consequences,
    kinds,
    package_store,
    revisions,
)
from app.services.problems.cases import CaseView, case_view


def restore_case(context: Context, actor: Actor, case_id: int) -> CaseView:
    actor.require(Permission.MANAGE_PROBLEMS, SOME_PROBLEM)
    with context.database.write() as session:
        entry, current = _retired(session, case_id)
        actor.require(Permission.MANAGE_PROBLEMS, current.problem_id)
        slug, warnings = current.problem.slug, None
        _check_it_fits(session, entry, current)
        is_grid = not kinds.capabilities(context, current.problem).editable
        if is_grid or session.get_one(Revision, entry.revision_id).rules == current.rules:
            warnings = _list_again(context, actor, session, entry, current)
        view = case_view(entry.case, entry.visibility)
    if warnings is None:
        warnings = _pack_again(context, actor, slug, entry, current)
    view.warnings = shown(warnings, actor.language)
    return view


def _retired(session: Session, case_id: int) -> tuple[RevisionCase, Revision]:
    """The case as it was last listed, and its problem's current revision."""
    listings = select(RevisionCase).filter_by(case_id=case_id)
    if entry := session.scalar(listings.order_by(RevisionCase.revision_id.desc()).limit(1)):
        problem = revisions.find_problem(session, entry.case.problem.slug, to_change=True)
        current = revisions.current_revision(session, problem.id)
        if case_id not in revisions.case_list(current):
            return entry, current
    raise NotFoundError("no-case", "There is no retired case {id}.", id=case_id)


def _check_it_fits(session: Session, entry: RevisionCase, current: Revision) -> None:
    case, is_flat = entry.case, isinstance(current.rules.scoring, ShareOfCases)
    check_case_count(len(current.entries) + 1)
    for other in current.entries:
        if _contradict(case, other.case) or (not is_flat and other.path == entry.path):
            cause = say("The case {other} has taken the place of {name}. Retire it first.")
            raise ConflictError("case-replaced", cause, other=other.case.name, name=case.name)
    if not is_flat and entry.path.partition("/")[0] not in (SAMPLE, SECRET):
        cause = say("{name} has no group in this version. Restore the version that it is from.")
        raise ConflictError("no-group", cause, name=case.name)
    size = 0 if current.rules.validators else blobs.size_of(session, case.expected_sha256)
    if size > current.output_limit_kb * KIB:
        cause = say("A case's expected output has {size:,} bytes, more than that output limit.")
        raise ConflictError("answer-too-long", cause, size=size)


def _contradict(one: Case, other: Case) -> bool:
    return one.input_sha256 == other.input_sha256 and one.expected_sha256 != other.expected_sha256


def _list_again(
    context: Context, actor: Actor, session: Session, entry: RevisionCase, current: Revision
) -> list[Wording]:
    entry.case.retired_at = None
    cases = revisions.case_list(current) | {entry.case_id: entry.visibility}
    paths = {each.case_id: each.path for each in (*current.entries, entry)}
    after = revisions.next_revision(session, actor, current, cases=cases, paths=paths)
    case_timings.schedule(context, session, after, [entry.case_id])
    return consequences.of_change(session, current, after).warnings


def _pack_again(
    context: Context, actor: Actor, slug: str, entry: RevisionCase, current: Revision
) -> list[Wording]:
    """The rules have changed since, and may have lost its group. The package still has that."""
    case = entry.case
    with context.database.read() as session:
        given, answer = (
            package_store.stored_file(context, each, blobs.size_of(session, each))
            for each in (case.input_sha256, case.expected_sha256)
        )
    place = case.name if isinstance(current.rules.scoring, ShareOfCases) else entry.path
    new = [PackageCase(case.name, entry.visibility, given, answer, place)]
    warnings: list[Wording] = []
    with package_store.open_spool(context) as spool:
        snapshot = package_export.take(context, slug, spool)
        if snapshot.revision_id != current.id:
            raise case_uploads.changed_meanwhile(slug)
        with case_uploads.appending(
            context, actor, slug, snapshot, spool, new, [], warnings, restored={place: case.id}
        ):
            return warnings
