"""Finds a slug for one problem of a bank, and stores it there."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Problem
from app.db.models.banks import EntryState
from app.db.models.packages import PackageFile, StoredPackage
from app.domain.errors import InvalidInputError, SetupError
from app.domain.permissions import Actor, Permission
from app.domain.wording import Wording, say
from app.packages.files import Files
from app.packages.package import Package, read_package
from app.packages.preparing import prepare, prepare_and_try
from app.packages.supplement import SUPPLEMENT_FILE, read_supplement
from app.packages.trying_out import accepts_answer_files, try_out
from app.packages.workbench import Workbench
from app.services.core.context import Context
from app.services.importing import package_import
from app.services.importing.bank_options import BankOptions
from app.services.problems import package_store

# Compiling a solution takes many times as long as storing its problem. So in a larger bank the
# solutions are tried afterwards, and inputs are learned only when somebody needs them.
MOST_IN_A_SMALL_BANK = 10
ALREADY_HERE = say("It is here already, so it is left as it is.")

# Raises a `SetupError` if no program can be run here.
BenchSource = Callable[[], Workbench]


@dataclass(frozen=True)
class Placement:
    slug: str
    # CREATED, UPDATED or UNCHANGED.
    outcome: EntryState

    def notes(self, wanted: str) -> list[Wording]:
        if self.outcome is EntryState.UNCHANGED:
            return [ALREADY_HERE]
        if self.outcome is EntryState.UPDATED:
            return [say("It is a new version of {slug}.", slug=self.slug)]
        return [say("The slug {slug} is taken.", slug=wanted)] if self.slug != wanted else []


def placement_notes(wanted: str, slug: str | None) -> list[Wording]:
    """All that a `Placement` at this slug may have said."""
    outcomes = (EntryState.CREATED, EntryState.UPDATED, EntryState.UNCHANGED)
    return [note for each in outcomes for note in Placement(slug or "", each).notes(wanted)]


@dataclass
class Stored:
    package_id: int
    warnings: list[Wording] = field(default_factory=list)
    # Its solution has yet to be tried.
    needs_check: bool = False


def place(
    context: Context,
    actor: Actor,
    options: BankOptions,
    wanted: str,
    title: str,
    files: Files,
    taken: Container[str],
) -> Placement:
    """The first of `wanted`, `wanted-2` and so on that is free, or has this very problem.

    `taken` holds the slugs of the bank's other problems.
    """
    slugs = (f"{wanted}-{copy}" if copy > 1 else wanted for copy in count(1))
    with context.database.read() as session:
        for slug in slugs:
            if slug in taken or slug in (*package_import.RESERVED_SLUGS, *context.grid_problems):
                continue
            known = session.execute(select(Problem.id, Problem.titles).filter_by(slug=slug)).first()
            if known is None:
                return Placement(slug, EntryState.CREATED)
            if not actor.may(Permission.VIEW_TEST_DATA, slug):
                continue
            may_replace = options.replace and actor.may(Permission.MANAGE_PROBLEMS, slug)
            if _has_version(context, session, known.id, files, only_current=may_replace):
                return Placement(slug, EntryState.UNCHANGED)
            if may_replace and title in known.titles.values():
                return Placement(slug, EntryState.UPDATED)
    raise AssertionError("There is no end to the slugs.")


def _has_version(
    context: Context, session: Session, problem_id: int, files: Files, *, only_current: bool
) -> bool:
    """An import adds answers that it made, and what it found out to the supplement."""
    own = {path: file.sha256 for path, file in files.items() if path != SUPPLEMENT_FILE}
    versions = select(StoredPackage.id).filter_by(problem_id=problem_id)
    newest_first = session.scalars(versions.order_by(StoredPackage.version.desc())).all()
    for package_id in newest_first[:1] if only_current else newest_first:
        rows = select(PackageFile.path, PackageFile.sha256).filter_by(package_id=package_id)
        stored = dict(session.execute(rows).all())
        extra = (path for path in stored.keys() - own.keys() if path != SUPPLEMENT_FILE)
        if (
            own.items() <= stored.items()
            and all(path.endswith(".ans") for path in extra)
            and _stated_in(files)
            == _stated_in(package_store.files_of(context, session, package_id))
        ):
            return True
    return False


def _stated_in(files: Files) -> tuple[object, ...]:
    """What only the supplement says of the problem, and an import leaves as it is."""
    supplement = read_supplement(files)
    return supplement.conventions, supplement.equal_shares, supplement.cases


def store(
    context: Context,
    actor: Actor,
    placement: Placement,
    files: Files,
    open_bench: BenchSource,
    notes: list[Wording],
    *,
    hidden: bool,
    is_one_of_many: bool,
) -> Stored:
    """All of the problem, or nothing. `notes` gets only what running its programs shows."""
    package = read_package(files, [], may_lack_answers=True)
    is_tried = False
    with package_store.open_spool(context) as spool:

        def run_programs(_: int, __: list[Wording], warnings: list[Wording]) -> Files:
            nonlocal is_tried
            if not is_one_of_many:
                is_tried = True
                return _unless_optional(
                    package,
                    warnings,
                    lambda: prepare_and_try(package, open_bench(), spool, notes, warnings),
                )
            if not package.needs_preparing:
                return {}
            made = prepare(package, open_bench(), spool, notes, warnings)
            whole = read_package({**package.files, **made}, [])
            # A checker that may be broken must not judge a student meanwhile.
            if whole.judges and not accepts_answer_files(whole, open_bench()):
                is_tried = True
                warnings += try_out(whole, open_bench(), whole.cases)
            return made

        installed = package_import.install_problem(
            context,
            actor,
            placement.slug,
            package,
            [],
            may_replace=placement.outcome is EntryState.UPDATED,
            hidden=hidden,
            preparer=run_programs,
            learns_inputs=not is_one_of_many,
        )
    return Stored(installed.package_id, installed.warnings, bool(package.accepted) and not is_tried)


def _unless_optional(package: Package, warnings: list[Wording], work: Callable[[], Files]) -> Files:
    """A machine without a sandbox can still store a problem whose programs need not run."""
    try:
        return work()
    except SetupError as error:
        if package.needs_preparing:
            raise
        warnings.append(error.message)
        return {}


def check_solution(context: Context, package_id: int, open_bench: BenchSource) -> list[Wording]:
    """Warnings from judging the reference program of a stored problem."""
    with context.database.read() as session:
        files = package_store.files_of(context, session, package_id)
    if not files:  # it has been deleted
        return []
    try:
        package = read_package(files, [])
        return try_out(package, open_bench(), package.cases)
    except (InvalidInputError, SetupError) as error:
        return [error.message]
