"""Lists, replaces and removes a problem's checker, interactor and input validator."""

from collections.abc import Callable

from pydantic import BaseModel, Field

from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import shown
from app.domain.wording import Wording, say
from app.judge.rules import Convention
from app.packages import checkers
from app.packages.files import Files, Spool
from app.packages.package import Package, read_package
from app.packages.trying_out import has_something_to_try
from app.packages.validator_roles import KEPT_TESTLIB, ValidatorRole, validators_of, with_validators
from app.services.core.context import Context
from app.services.importing import (
    case_uploads,
    package_export,
    package_import,
    package_versions,
    preparations,
    validator_uploads,
)
from app.services.importing.validator_uploads import Received, SentValidators
from app.services.problems import package_store, revisions
from app.services.problems.consequences import Consequences

GRID_PROBLEM = say("A grid problem's folder says how it is judged.")


class ValidatorView(BaseModel):
    role: ValidatorRole
    convention: Convention
    language: str | None = Field(description="Null for scripts, and if it cannot be run.")
    files: list[str]


class ValidatorsView(BaseModel):
    validators: list[ValidatorView]
    has_testlib: bool = Field(description="Whether new programs can do without `testlib`.")
    notes: list[str] = Field(default=[], description="Only in the answer to a change.")
    warnings: list[str] = Field(default=[], description="Only in the answer to a change.")


def get_validators(context: Context, actor: Actor, slug: str) -> ValidatorsView:
    actor.require(Permission.VIEW_TEST_DATA, slug)
    if not (files := stored_files(context, slug)):
        return ValidatorsView(validators=[], has_testlib=False)
    views = [
        ValidatorView(
            role=role, convention=each.convention, language=each.language, files=sorted(each.files)
        )
        for role, programs in validators_of(read_package(files, [])).items()
        for each in programs
    ]
    return ValidatorsView(validators=views, has_testlib=bool(checkers.testlib_in(files)))


def stored_files(context: Context, slug: str) -> Files:
    """Those of the problem's current package. Empty for a grid problem."""
    with context.database.read() as session:
        stored = package_store.current_package(session, revisions.find_problem(session, slug).id)
        return package_store.files_of(context, session, stored.id) if stored else {}


def set_validators(
    context: Context, actor: Actor, slug: str, sent: SentValidators, confirm: bool | None = None
) -> ValidatorsView:
    """Each takes the place of all that the problem has in its role."""

    def read(package: Package, spool: Spool, notes: list[Wording]) -> Received:
        known_testlib = checkers.testlib_in(package.files)
        received = validator_uploads.receive(sent, known_testlib, spool, notes)
        if not received.programs:
            cause = say("Send a `checker`, an `interactor` or an `input_validator`.")
            raise InvalidInputError("file-missing", cause)
        return received

    return _change(context, actor, slug, read, confirm)


def remove_validator(
    context: Context, actor: Actor, slug: str, role: ValidatorRole, confirm: bool | None = None
) -> ValidatorsView:
    def read(package: Package, *_: object) -> Received:
        if not validators_of(package)[role]:
            cause = say("The problem {slug} has no `{role}`.")
            raise NotFoundError("no-validator", cause, slug=slug, role=role.value)
        testlib = checkers.testlib_in(package.files)
        return Received({role: []}, {KEPT_TESTLIB: testlib} if testlib else {}, [])

    return _change(context, actor, slug, read, confirm)


def _change(
    context: Context,
    actor: Actor,
    slug: str,
    read: Callable[[Package, Spool, list[Wording]], Received],
    confirm: bool | None,
) -> ValidatorsView:
    """Makes a new version, so the earlier one can be restored."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    if not stored_files(context, slug):
        raise InvalidInputError("not-editable", GRID_PROBLEM)
    notes: list[Wording] = []
    with package_store.open_spool(context) as spool:
        snapshot = package_export.take(context, slug, spool)
        before = snapshot.package(spool)
        received = read(before, spool, notes)
        files = with_validators(before.files, validators_of(before), received.programs, spool)
        package, doubts = read_package(files | received.kept, []), received.warnings
        preparer = None
        if has_something_to_try(package):
            is_required = any(received.programs.values())
            preparer = preparations.by_a_worker(context, is_required=is_required)
        preparing = package_import.prepared(context, package, notes, doubts, preparer)
        with preparing as (package_id, package), context.database.write() as session:
            problem = case_uploads.unchanged_problem(session, slug, snapshot)
            found = package_versions.install(
                context, actor, session, problem, package_id, package
            ).consequences
            # That output is compared in another way is the point, and needs no confirming.
            may_harm = found.lowers_score or bool(doubts)
            warnings = Consequences([*doubts, *found.warnings], may_harm).accepted(confirm)
    view = get_validators(context, actor, slug)
    view.notes, view.warnings = shown(notes, actor.language), shown(warnings, actor.language)
    return view
