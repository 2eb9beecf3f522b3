"""Finds a problem's current revision, and makes the next one."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Case, Problem, Revision, RevisionCase
from app.domain.cases import Visibility
from app.domain.errors import NotFoundError
from app.domain.limits import Limits
from app.domain.permissions import Actor
from app.domain.text import printable, quoted
from app.judge.rules import Rules
from app.problems.solving import SolvedFile
from app.services.core import audit
from app.services.core.versions import version_of

# Case ids in their order, each with its visibility.
CaseList = Mapping[int, Visibility]

_PROBLEM = select(Problem).filter_by(slug=bindparam("slug"))
_NEWEST = (
    select(Revision)
    .filter_by(problem_id=bindparam("problem_id"))
    .order_by(Revision.number.desc())
    .limit(1)
)
_NEWEST_CASES = select(RevisionCase.case_id, RevisionCase.visibility).where(
    RevisionCase.revision_id == _NEWEST.with_only_columns(Revision.id).scalar_subquery()
)


def find_problem(session: Session, slug: str, *, to_change: bool = False) -> Problem:
    query = _PROBLEM.with_for_update() if to_change else _PROBLEM
    problem = session.scalar(query, {"slug": printable(slug)})
    if problem is None:
        raise no_such_problem(slug)
    return problem


def no_such_problem(slug: str) -> NotFoundError:
    return NotFoundError("no-problem", "There is no problem {slug}.", slug=quoted(slug))


def current_revision(session: Session, problem_id: int) -> Revision:
    return session.scalars(_NEWEST, {"problem_id": problem_id}).one()


def case_list(revision: Revision) -> dict[int, Visibility]:
    return {entry.case_id: entry.visibility for entry in revision.entries}


def current_visibilities(session: Session, problem_id: int) -> dict[int, Visibility]:
    """Unordered, and much cheaper than loading the revision's entries."""
    return dict(session.connection().execute(_NEWEST_CASES, {"problem_id": problem_id}).all())


def last_visibility(session: Session, case_id: int) -> Visibility:
    """For a retired case, what it was when it was retired."""
    listings = select(RevisionCase.visibility).filter_by(case_id=case_id)
    return session.scalars(listings.order_by(RevisionCase.revision_id.desc()).limit(1)).one()


def store_cases(session: Session, problem: Problem, files: Sequence[SolvedFile]) -> list[Case]:
    """A case counts once a revision lists it."""
    texts = [file.input for file in files] + [file.expected for file in files]
    hashes = blobs.put_all(session, [text.encode() for text in texts])
    cases = [
        Case(
            problem_id=problem.id,
            name=file.name,
            input_sha256=given,
            expected_sha256=expected,
            map_count=file.map_count,
        )
        for file, given, expected in zip(files, hashes, hashes[len(files) :], strict=False)
    ]
    session.add_all(cases)
    session.flush()
    return cases


def first_revision(
    session: Session,
    problem: Problem,
    limits: Limits,
    rules: Rules,
    cases: CaseList,
    paths: Mapping[int, str] | None = None,
) -> Revision:
    revision = Revision(problem_id=problem.id, number=1, checker=rules.model_dump(mode="json"))
    return _store(session, revision, limits, cases, paths or {})


def next_revision(
    session: Session,
    actor: Actor,
    previous: Revision,
    *,
    limits: Limits | None = None,
    cases: CaseList | None = None,
    rules: Rules | None = None,
    paths: Mapping[int, str] | None = None,
) -> Revision:
    """`paths` are the names by which the rules know the cases."""
    checker = previous.checker if rules is None else rules.model_dump(mode="json")
    revision = _store(
        session,
        Revision(problem_id=previous.problem_id, number=previous.number + 1, checker=checker),
        limits or previous.limits,
        case_list(previous) if cases is None else cases,
        paths or {entry.case_id: entry.path for entry in previous.entries},
    )
    _record(session, actor, previous, revision)
    return revision


def _record(session: Session, actor: Actor, before: Revision, after: Revision) -> None:
    lists = case_list(before), case_list(after)
    changed = {case_id for case_id, _ in lists[0].items() ^ lists[1].items()}
    states = (
        {"revision": each.number, **asdict(each.limits), "rules": version_of(each.checker)}
        | {"cases": {case_id: cases[case_id] for case_id in sorted(changed & cases.keys())}}
        for each, cases in zip((before, after), lists, strict=True)
    )
    audit.record(
        session,
        actor,
        "problem.revised",
        *states,
        course_id=before.problem.course_id,
        problem=before.problem.slug,
    )


def _store(
    session: Session, revision: Revision, limits: Limits, cases: CaseList, paths: Mapping[int, str]
) -> Revision:
    revision.time_limit_ms = limits.time_ms
    revision.memory_limit_mb = limits.memory_mb
    revision.output_limit_kb = limits.output_kb
    names = dict(
        session.execute(select(Case.id, Case.name).filter_by(problem_id=revision.problem_id)).all()
    )
    in_running_order = sorted(cases, key=lambda case_id: cases[case_id].secrecy)
    revision.entries = [
        RevisionCase(
            case_id=case_id,
            position=position,
            visibility=cases[case_id],
            path=paths.get(case_id) or names[case_id],
        )
        for position, case_id in enumerate(in_running_order)
    ]
    session.add(revision)
    session.flush()
    return revision
