"""Makes a staged package a problem's current version, in one transaction."""

from collections import defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Case, Problem, Revision
from app.db.models.packages import StoredPackage
from app.domain.cases import Visibility
from app.domain.errors import ConflictError
from app.domain.wording import say
from app.packages.cases import PackageCase
from app.packages.package import Package
from app.services.core.context import Context
from app.services.problems import input_models, kinds, package_store, problem_files, revisions


@dataclass
class CaseChanges:
    added: dict[Case, Visibility] = field(default_factory=dict)
    kept: int = 0
    retired: int = 0


def replaceable_problem(context: Context, session: Session, slug: str) -> Problem | None:
    """None if the slug is free."""
    problem = session.scalar(select(Problem).filter_by(slug=slug).with_for_update())
    # A folder's slug is taken even before a server has installed it.
    is_grid = slug in context.grid_problems
    if problem:
        is_grid = not kinds.capabilities(context, problem).editable
    if is_grid:
        cause = say("{slug} is a grid problem, which cannot be replaced. Use another slug.")
        raise ConflictError("slug-taken", cause, slug=slug)
    return problem


def install(
    context: Context, session: Session, problem: Problem, package_id: int, package: Package
) -> CaseChanges:
    earlier = package_store.current_package(session, problem.id)
    previous = revisions.current_revision(session, problem.id) if earlier else None
    stored = session.get_one(StoredPackage, package_id, with_for_update=True)
    stored.problem_id, stored.version = problem.id, ((earlier and earlier.version) or 0) + 1
    problem_files.publish(session, package_id, problem)
    listed, changes = _store_cases(session, problem, previous, package)
    cases = {case_id: each.visibility for case_id, each in listed.items()}
    paths = {case_id: each.place for case_id, each in listed.items()}
    if previous is None:
        revisions.first_revision(session, problem, package.limits, package.rules, cases, paths)
    elif _differs(previous, package, cases):
        revisions.next_revision(
            session, previous, limits=package.limits, cases=cases, rules=package.rules, paths=paths
        )
    input_models.learn_again(context, session, problem.id, is_awaited=False)
    return changes


def _differs(revision: Revision, package: Package, cases: dict[int, Visibility]) -> bool:
    in_order = sorted(cases.items(), key=lambda entry: entry[1].secrecy)
    before = (revision.limits, revision.rules, list(revisions.case_list(revision).items()))
    return (package.limits, package.rules, in_order) != before


def _store_cases(
    session: Session, problem: Problem, previous: Revision | None, package: Package
) -> tuple[dict[int, PackageCase], CaseChanges]:
    """A case with the same place and data keeps its id, and so its history."""
    unclaimed: defaultdict[tuple[str, str, str], list[Case]] = defaultdict(list)
    for entry in previous.entries if previous else ():
        case = entry.case
        place = case.name if package.supplement.equal_shares else entry.path
        unclaimed[place, case.input_sha256, case.expected_sha256].append(case)
    changes, listed = CaseChanges(), []
    for each in package.cases.values():
        _, given, expected = key = each.place, each.input.sha256, each.known_answer.sha256
        if unclaimed[key]:
            case = unclaimed[key].pop(0)
            changes.kept += 1
        else:
            case = Case(
                problem_id=problem.id, name=each.name, input_sha256=given, expected_sha256=expected
            )
            changes.added[case] = each.visibility
        listed.append((case, each))
    for case in (case for cases in unclaimed.values() for case in cases):
        case.retired_at = now()
        changes.retired += 1
    session.add_all(changes.added)
    session.flush()
    return {case.id: each for case, each in listed}, changes
