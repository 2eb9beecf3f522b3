"""Makes a staged package a problem's current version, in one transaction."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Case, Problem, Revision
from app.domain.cases import Visibility
from app.domain.errors import ConflictError
from app.domain.permissions import Actor
from app.domain.wording import Wording, joined, say
from app.packages.cases import PackageCase
from app.packages.package import Package
from app.packages.statements import Wordings
from app.services.core.context import Context
from app.services.problems import (
    consequences,
    earlier_versions,
    input_models,
    kinds,
    package_store,
    problem_files,
    revisions,
)
from app.services.problems.consequences import Consequences

MOST_NAMED = 20


@dataclass
class CaseChanges:
    added: dict[Case, Visibility] = field(default_factory=dict)
    kept: int = 0
    retired: int = 0
    consequences: Consequences = field(default_factory=Consequences)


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
    context: Context,
    actor: Actor,
    session: Session,
    problem: Problem,
    package_id: int,
    package: Package,
    wordings: Wordings | None = None,
    restored: Mapping[str, int] | None = None,
    *,
    learns_inputs: bool = True,
) -> CaseChanges:
    """Without `wordings`, the problem keeps its own. `restored` holds retired cases, by place."""
    earlier = package_store.current_package(session, problem.id)
    previous = revisions.current_revision(session, problem.id) if earlier else None
    had = _what_students_have(session, problem, earlier.id) if earlier else []
    earlier_versions.make_current(session, problem, package_id)
    if wordings:
        problem.titles, problem.statements = wordings.titles, wordings.statements
    problem_files.publish(session, package_id, problem)
    listed, changes = _store_cases(session, problem, previous, package, restored or {})
    cases = {case_id: each.visibility for case_id, each in listed.items()}
    paths = {case_id: each.place for case_id, each in listed.items()}
    limits, rules = package.limits, package.rules
    if previous is None:
        first = revisions.first_revision(session, problem, limits, rules, cases, paths)
        changes.consequences.warnings += consequences.of_new_problem(first)
    elif _differs(previous, package, cases):
        after = revisions.next_revision(
            session, actor, previous, limits=limits, cases=cases, rules=rules, paths=paths
        )
        changes.consequences = consequences.of_change(session, previous, after)
    has = set(_what_students_have(session, problem, package_id))
    if lost := [each for each in had if each not in has]:
        warning = say("The new version lacks {names}.", names=joined(lost[:MOST_NAMED], ", "))
        changes.consequences.warnings.append(warning)
    if learns_inputs or earlier:
        input_models.learn_again(context, session, problem.id, is_awaited=False)
    return changes


def _what_students_have(session: Session, problem: Problem, package_id: int) -> list[Wording | str]:
    texts = [say("the statement in {language}", language=each) for each in problem.statements]
    return [*texts, *(file.name for file in problem_files.listed(session, package_id))]


def _differs(revision: Revision, package: Package, cases: dict[int, Visibility]) -> bool:
    in_order = sorted(cases.items(), key=lambda entry: entry[1].secrecy)
    before = (revision.limits, revision.rules, list(revisions.case_list(revision).items()))
    return (package.limits, package.rules, in_order) != before


def _store_cases(
    session: Session,
    problem: Problem,
    previous: Revision | None,
    package: Package,
    restored: Mapping[str, int],
) -> tuple[dict[int, PackageCase], CaseChanges]:
    """A case with the same place and data keeps its id, and so its history."""
    unclaimed: defaultdict[tuple[str, str, str], list[Case]] = defaultdict(list)
    for entry in previous.entries if previous else ():
        case = entry.case
        place = case.name if package.supplement.equal_shares else entry.path
        unclaimed[place, case.input_sha256, case.expected_sha256].append(case)
    for place, case_id in restored.items():
        case = session.get_one(Case, case_id)
        case.retired_at = None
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
