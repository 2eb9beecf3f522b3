"""Imports a package as a new problem, or as the next version of one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.banks.finding import Conversion
from app.banks.single import read_one
from app.db.models import Problem, ProblemKind
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.permissions import MANAGES_PROBLEM, Actor, CourseRole, Permission
from app.domain.text import quoted, shown
from app.domain.wording import Wording, say
from app.files.uploads import Upload
from app.packages import bounds
from app.packages.checkers import testlib_in
from app.packages.domjudge_scoring import all_or_nothing_warnings
from app.packages.exercises import is_starter
from app.packages.files import File, Files
from app.packages.package import Package, read_package
from app.packages.pairing import checker_warnings
from app.packages.sources import spooled
from app.packages.statements import Wordings, public_names, read_wordings, statement_files
from app.packages.strays import strays_in
from app.packages.tags import tags_of
from app.packages.trying_out import has_something_to_try
from app.packages.unpacking import unpack_zip
from app.services.core import audit
from app.services.core.context import Context
from app.services.importing import package_versions, preparations
from app.services.importing.preparations import Preparer
from app.services.problems import catalog, file_roles, package_store
from app.services.problems.catalog import ProblemView
from app.services.problems.consequences import Consequences
from app.services.problems.file_roles import FileRole, Role
from app.services.submissions import rejudge_reports, rejudging
from app.services.submissions.rejudging import RejudgeView
from app.statements.from_latex import latex_to_markdown
from app.statements.notes import statement_notes

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
# They are words in the paths of routes and pages.
RESERVED_SLUGS = ("import", "new")


class ImportView(ProblemView):
    created: bool = Field(description="False for a new version of a problem.")
    notes: list[str] = Field(description="What was tidied, skipped or derived.")
    file_roles: list[FileRole] = Field(description="What became of each file.")
    cases_added: int
    cases_kept: int = Field(description="Unchanged since the last version; they keep their ids.")
    cases_retired: int
    rejudgeable: int = Field(description="Submissions whose verdict is from an older revision.")
    rejudge: RejudgeView | None = Field(default=None, description="Set if one was started.")


@dataclass(frozen=True)
class Installed:
    problem_id: int
    package_id: int
    is_new: bool
    roles: list[FileRole]
    changes: package_versions.CaseChanges
    warnings: list[Wording]


def choose_slug(context: Context, actor: Actor, slug: str | None, file_name: str = "") -> str:
    """Without one, the file's name. Refuses a slug that cannot be imported to."""
    if not slug:
        slug = re.sub("[^a-z0-9_]+", "-", PurePosixPath(file_name).stem.lower()).strip("-_")
    if not slug:
        raise InvalidInputError("slug-invalid", "Give the problem a `slug`, such as two-sums.")
    if not SLUG.fullmatch(slug) or slug in RESERVED_SLUGS:
        cause = say(
            "{slug} cannot be a slug. Use up to 64 of a-z, 0-9, - and _, and not import or new."
        )
        raise InvalidInputError("slug-invalid", cause, slug=quoted(slug))
    with context.database.read() as session:
        _replaceable(context, session, actor, slug)
    return slug


def import_package(
    context: Context,
    actor: Actor,
    slug: str | None,
    upload: Upload,
    *,
    testlib: Upload | None = None,
    rejudge: bool = False,
    hidden: bool = False,
    confirm: bool | None = None,
) -> ImportView:
    """Returns once the problem can be submitted to, which may take minutes."""
    actor.require(Permission.ADD_PROBLEMS)
    slug = choose_slug(context, actor, slug, upload.name)
    with package_store.open_spool(context) as spool:
        package, read = read_one(
            partial(unpack_zip, upload.file, upload.label, spool, decoding=upload.decoding),
            lambda: spooled(upload, spool, bounds.MAX_ZIP_BYTES).locate(),
            upload.name,
            spool,
            upload.decoding,
            spooled(testlib, spool, bounds.MAX_PROGRAM_BYTES)
            if testlib
            else _own_testlib(context, slug),
        )
        return store_problem(
            context,
            actor,
            slug,
            package,
            read.notes,
            warnings=accepted_warnings(read, confirm),
            rejudge=rejudge,
            hidden=hidden or read.is_hidden,
            confirm=confirm,
        )


def _own_testlib(context: Context, slug: str) -> File | None:
    """A new version keeps the header that the problem has."""
    with context.database.read() as session:
        problem_id = session.scalar(select(Problem.id).filter_by(slug=slug))
        stored = package_store.current_package(session, problem_id) if problem_id else None
        return testlib_in(package_store.files_of(context, session, stored.id)) if stored else None


def accepted_warnings(converted: Conversion, confirm: bool | None) -> list[Wording]:
    """A problem that would not be judged as in its own judge needs confirming."""
    doubts = Consequences(converted.doubts, lowers_score=bool(converted.doubts))
    return doubts.accepted(confirm) + converted.warnings


def store_problem(
    context: Context,
    actor: Actor,
    slug: str,
    package: Package,
    notes: list[Wording],
    *,
    warnings: Sequence[Wording] = (),
    may_replace: bool = True,
    rejudge: bool = False,
    hidden: bool = False,
    confirm: bool | None = None,
    preparer: Preparer | None = None,
) -> ImportView:
    """Installs it, and describes the result."""
    done = install_problem(
        context,
        actor,
        slug,
        package,
        notes,
        may_replace=may_replace,
        hidden=hidden,
        confirm=confirm,
        preparer=preparer,
    )
    actor = replace(actor, on_problems=dict.fromkeys((done.problem_id, slug), MANAGES_PROBLEM))
    stale = rejudge_reports.count_outdated(context, actor, slug)
    problem_view = catalog.get_problem(context, actor, slug)
    problem_view.warnings = shown([*warnings, *done.warnings], actor.language)
    return ImportView(
        **dict(problem_view),
        created=done.is_new,
        notes=shown(notes, actor.language),
        file_roles=done.roles,
        cases_added=len(done.changes.added),
        cases_kept=done.changes.kept,
        cases_retired=done.changes.retired,
        rejudgeable=stale,
        rejudge=rejudging.rejudge_problem(context, actor, slug) if rejudge and stale else None,
    )


def install_problem(
    context: Context,
    actor: Actor,
    slug: str,
    package: Package,
    notes: list[Wording],
    *,
    may_replace: bool = True,
    hidden: bool = False,
    confirm: bool | None = None,
    preparer: Preparer | None = None,
    learns_inputs: bool = True,
) -> Installed:
    """All of it, or nothing. A new version of a hidden problem stays hidden."""
    wordings = read_wordings(
        package.files, package.metadata, package.supplement, latex_to_markdown, notes
    )
    notes += statement_notes(wordings.statements.values())
    keywords = package.metadata.values.get("keywords")
    tags = None if keywords is None else tags_of(keywords, notes)
    roles = _roles(package, wordings)
    warnings = [] if package.judges else checker_warnings(strays_in(package.files, package.cases))
    preparer = preparer or preparations.by_a_worker(context, is_required=package.needs_preparing)
    needed = preparer if package.needs_preparing or has_something_to_try(package) else None
    warnings += all_or_nothing_warnings(package.rules.scoring)
    is_limit_derived = package.time_limit_ms is None
    with prepared(context, package, notes, warnings, needed) as (package_id, package):
        if is_limit_derived:
            # A statement may state it.
            wordings = read_wordings(
                package.files, package.metadata, package.supplement, latex_to_markdown, []
            )
        try:
            with context.database.write() as session:
                known = _replaceable(context, session, actor, slug)
                if known and not may_replace:
                    raise slug_taken(slug)
                problem = known or Problem(
                    slug=slug,
                    kind=ProblemKind.PACKAGE,
                    course_id=_owning_course(actor),
                    titles={},
                    statements={},
                )
                before = {"hidden": known.hidden} if known else None
                problem.hidden = hidden or bool(known and known.hidden)
                problem.tags = problem.tags if tags is None else tags
                session.add(problem)
                session.flush()
                action = "problem.changed" if known else "problem.created"
                audit.record(
                    session,
                    actor,
                    action,
                    before,
                    {"hidden": problem.hidden},
                    course_id=problem.course_id,
                    problem=slug,
                )
                changes = package_versions.install(
                    context,
                    actor,
                    session,
                    problem,
                    package_id,
                    package,
                    wordings,
                    learns_inputs=learns_inputs,
                )
                warnings += changes.consequences.accepted(confirm if known else True)
        except IntegrityError as error:
            cause = say("{slug} was imported twice at once. Try again.")
            raise ConflictError("problem-changed", cause, slug=slug) from error
    return Installed(problem.id, package_id, known is None, roles, changes, warnings)


def _replaceable(context: Context, session: Session, actor: Actor, slug: str) -> Problem | None:
    known = package_versions.replaceable_problem(context, session, slug)
    if known and not actor.may(Permission.MANAGE_PROBLEMS, slug):
        cause = say("There is a problem {slug} already, and it is not yours to replace.")
        raise ConflictError("slug-taken", cause, slug=slug)
    return known


def _owning_course(actor: Actor) -> int | None:
    """The one that the request is about if the actor teaches it, or else their newest."""
    taught = {
        slug: post.course_id
        for slug, post in actor.posts.items()
        if post.role is CourseRole.INSTRUCTOR
    }
    return taught.get(actor.course) or max(taught.values(), default=None)


def _roles(package: Package, wordings: Wordings) -> list[FileRole]:
    roles = {
        each.file: each
        for path, case in package.cases.items()
        for each in file_roles.of_case(
            case.name, case.visibility, f"data/{path}.in", f"data/{path}.ans"
        )
    }
    texts = {paths[0] for paths in statement_files(package.files).values()}
    for path in sorted({*texts, *public_names(package.files, wordings.statements)}):
        is_attachment = path.startswith("attachments/")
        roles[path] = FileRole(
            file=path, role="attachment" if is_attachment else "statement", public=True
        )
    for path in filter(is_starter, package.files):
        roles[path] = FileRole(file=path, role="program", public=True)
    judges = tuple(f"{each.path}/" for each in package.judges)
    for path in sorted(package.files.keys() - roles.keys()):
        role: Role = "program" if path.startswith("submissions/") else "other"
        roles[path] = FileRole(
            file=path, role="validator" if f"{path}/".startswith(judges) else role
        )
    return list(roles.values())


def slug_taken(slug: str) -> ConflictError:
    cause = say("There is a problem {slug} already. Use another slug, or `replace`.")
    return ConflictError("slug-taken", cause, slug=slug)


@contextmanager
def prepared(
    context: Context,
    package: Package,
    notes: list[Wording],
    warnings: list[Wording],
    preparer: Preparer | None,
) -> Iterator[tuple[int, Package]]:
    """The stored package's id, and the package complete. Install it before the block ends."""
    with package_store.staged(context.database, package.files) as package_id:
        if preparer:
            made: Files = preparer(package_id, notes, warnings)
            package_store.add_files(context.database, package_id, made)
            package = read_package({**package.files, **made}, [])
        yield package_id, package
