"""A problem made from a statement and a zip of tests."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from pydantic import BaseModel, Field

from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.limits import KIB, Limits
from app.domain.permissions import Actor, Permission
from app.domain.text import printable, quoted, shown
from app.domain.wording import Wording, say
from app.files.names import listing
from app.files.uploads import Upload
from app.languages.catalog import all_languages
from app.languages.sources import prepare_source
from app.packages import bounds, composing, statements
from app.packages.cases import PackageCase
from app.packages.examples import ACCEPTED
from app.packages.file_naming import is_sample, resembles_sample
from app.packages.files import File, Spool, is_portable
from app.packages.package import read_package
from app.packages.pairing import Pair, checker_warnings, read_pairs
from app.packages.validator_roles import ValidatorRole, with_validators
from app.services.core.context import Context
from app.services.importing import (
    attachments,
    case_uploads,
    package_import,
    package_versions,
    plain_versions,
    validator_uploads,
)
from app.services.importing.function_exercises import ExerciseField
from app.services.importing.package_import import ImportView
from app.services.importing.plain_versions import Earlier
from app.services.importing.validator_uploads import NONE_SENT, SentValidators
from app.services.problems import file_roles, package_store
from app.services.problems.catalog import (
    HIDDEN,
    MemoryLimit,
    OutputLimit,
    Statement,
    TimeLimit,
    Title,
)
from app.services.problems.consequences import CONFIRM
from app.services.problems.file_roles import FileRole
from app.services.workers import languages

MOST_SAMPLES_NAMED = 20


class NewProblem(BaseModel, extra="forbid"):
    slug: str = Field(examples=["two-sums"])
    title: Title
    statement: Statement
    statement_language: str = Field(default="en", pattern=f"^{statements.LANGUAGE_CODE}$")
    time_limit_ms: TimeLimit = 1000
    memory_limit_mb: MemoryLimit = 256
    output_limit_kb: OutputLimit = 8 * KIB
    samples: str = Field(
        default="",
        description="Names of tests, with commas. Default: those named with the word `sample`.",
    )
    comparison: str = Field(
        default="case_sensitive",
        max_length=200,
        description="Flags of the default validator, such as `float_tolerance 1e-6`.",
    )
    language: str | None = Field(
        default=None, description="Of the reference program, if its name does not tell."
    )
    exercise: ExerciseField = Field(
        default=None, description="Starter code and drivers, as JSON. A new version keeps its own."
    )
    replace: bool = Field(default=False, description="Allows a new version of a problem.")
    rejudge: bool = False
    hidden: bool = Field(default=False, description=HIDDEN)
    confirm: bool | None = Field(default=None, description=CONFIRM)


def create_problem(
    context: Context,
    actor: Actor,
    new: NewProblem,
    tests: Upload,
    reference: Upload | None = None,
    public_files: Sequence[Upload] = (),
    sent_validators: SentValidators = NONE_SENT,
) -> ImportView:
    """Returns once the problem can be submitted to, which may take minutes."""
    actor.require(Permission.ADD_PROBLEMS)
    slug = package_import.choose_slug(context, actor, new.slug)
    with context.database.read() as session:
        exists = package_versions.replaceable_problem(context, session, slug) is not None
    if exists and not new.replace:
        raise package_import.slug_taken(slug)
    notes: list[Wording] = []
    with package_store.open_spool(context) as spool:
        earlier = plain_versions.read_earlier(context, slug, spool) if exists else Earlier()
        left_out = {
            key: earlier.settings[key] for key in earlier.settings.keys() - new.model_fields_set
        }
        new = new.model_copy(update=left_out)
        programs, their_languages = earlier.programs, earlier.languages
        if reference:
            path, file, language = _reference(context, new, reference, spool, notes)
            programs, their_languages = {path: file}, {path: language}
        received = validator_uploads.receive(sent_validators, earlier.testlib, spool, notes)
        validators = {**earlier.validators, **received.programs}
        can_solve = any(path.startswith(f"submissions/{ACCEPTED}/") for path in programs)
        can_solve |= ValidatorRole.INTERACTOR in validators
        found = read_pairs(
            tests.file, tests.label, spool, notes, tests.decoding, can_solve=can_solve
        )
        cases = _cases(found.pairs, new.samples, earlier, notes)
        titles = earlier.wordings.titles | {new.statement_language: new.title}
        texts = earlier.wordings.statements | {new.statement_language: new.statement}
        sent = attachments.spooled(public_files, texts.values(), spool)
        kept = earlier.files_besides(sent)
        notes += plain_versions.kept_notes(
            texts.keys() - {new.statement_language},
            [
                *kept,
                *([] if reference else programs),
                *earlier.included,
                *earlier.validator_files_besides(received.programs),
            ],
        )
        base = composing.plain_files(
            titles, texts, new.comparison.split(), spool, their_languages, earlier.allowed_languages
        )
        base |= earlier.included
        base |= new.exercise.as_files(spool) if new.exercise else earlier.exercise
        if earlier.exercise and not new.exercise:
            notes.append(say("Kept from the earlier version: the starter code and drivers."))
        limits = Limits(new.time_limit_ms, new.memory_limit_mb, new.output_limit_kb)
        files = composing.with_cases({**programs, **kept, **sent, **base}, cases, limits, spool)
        files = with_validators(files | received.kept, earlier.validators, validators, spool)
        view = package_import.store_problem(
            context,
            actor,
            slug,
            read_package(files, notes, may_lack_answers=True),
            notes,
            may_replace=new.replace,
            rejudge=new.rejudge,
            hidden=new.hidden,
            confirm=new.confirm,
        )
    # The package is of our making, so these name the files that were sent instead.
    view.file_roles = case_uploads.roles_of(found, cases, actor.language)
    view.file_roles += _other_roles(reference, sent)
    view.file_roles += [FileRole(file=each, role="validator") for each in sent_validators.labels]
    warnings = received.warnings
    if not validators.keys() - {ValidatorRole.INPUT_VALIDATOR}:
        warnings += checker_warnings([*found.skipped, *map(attachments.name_of, sent)])
    view.warnings += shown(warnings, actor.language)
    return view


def _other_roles(reference: Upload | None, public_paths: Iterable[str]) -> list[FileRole]:
    roles = [FileRole(file=reference.label, role="program")] if reference else []
    for path in public_paths:
        role: file_roles.Role = "attachment" if path.startswith("attachments/") else "statement"
        roles.append(FileRole(file=attachments.name_of(path), role=role, public=True))
    return roles


def _reference(
    context: Context, new: NewProblem, upload: Upload, spool: Spool, notes: list[Wording]
) -> tuple[str, File, str]:
    """Its path in the package, its file, and its language."""
    language = all_languages()[languages.choose_language(context, new.language, upload.name)]
    source = upload.file.read(bounds.MAX_CODE_KB * KIB + 1)
    if len(source) > bounds.MAX_CODE_KB * KIB:
        cause = say("{name} is past the limit of {limit} KiB.")
        raise TooLargeError("too-large", cause, name=upload.label, limit=bounds.MAX_CODE_KB)
    file = validator_uploads.source_file(source, upload, spool, notes)
    stem = composing.portable(PurePosixPath(upload.name).stem) or "reference"
    name = stem + PurePosixPath(language.source_name).suffix
    # Other judges need a Java file to have the name of its class.
    if language.source_rules == "java" and is_portable(
        own := prepare_source(language, file.read()).name
    ):
        name = own
    path = f"submissions/{ACCEPTED}/{name}"
    return path, file, language.id


def _cases(
    pairs: Sequence[Pair], samples: str, earlier: Earlier, notes: list[Wording]
) -> list[PackageCase]:
    named = _named_samples([pair.name for pair in pairs], samples)

    def visibility_of(pair: Pair) -> Visibility:
        known = earlier.visibility_of(pair)
        if pair.name in named or (not named and not known and is_sample(pair.name)):
            return Visibility.SAMPLE
        return Visibility.HIDDEN if not known or (named and known is Visibility.SAMPLE) else known

    cases = [
        PackageCase(each.name, visibility_of(each), each.input, each.answer, place=each.name)
        for each in pairs
    ]
    if public := [each.name for each in cases if each.visibility is Visibility.SAMPLE]:
        note = say("Public as samples, with their answers: {names}.")
        notes.append(note.format(names=listing(public, MOST_SAMPLES_NAMED)))
    hidden = [each.name for each in cases if each.visibility is Visibility.HIDDEN]
    if not named and (doubtful := list(filter(resembles_sample, hidden))):
        notes.append(say("Hidden, and not taken for samples: {names}.", names=listing(doubtful)))
    return cases


def _named_samples(names: Sequence[str], samples: str) -> set[str]:
    wanted = filter(None, map(str.strip, re.split("[,，\n]", printable(samples))))
    chosen = {each if each in names else each.removesuffix(".in") for each in wanted}
    if unknown := sorted(chosen - set(names)):
        cause = say("No test is named {name}, so it cannot be a sample. The tests are {names}.")
        raise InvalidInputError("no-case", cause, name=quoted(unknown[0]), names=listing(names))
    return chosen
