"""A problem made from a statement and a zip of tests."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from pydantic import BaseModel, Field

from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, SizeLimitError, TooLargeError
from app.domain.limits import KIB, MIB, Limits
from app.domain.permissions import Actor, Permission
from app.domain.text import printable, quoted
from app.domain.wording import Wording, say
from app.files.names import listing, split_path
from app.files.uploads import Upload
from app.languages.catalog import all_languages
from app.languages.sources import as_utf8, check_is_source, prepare_source
from app.packages import bounds, composing, statements
from app.packages.cases import PackageCase
from app.packages.examples import ACCEPTED
from app.packages.files import File, Spool, is_portable
from app.packages.package import read_package
from app.packages.pairing import Pair, read_pairs
from app.packages.tidying import tidy
from app.services.core.context import Context
from app.services.importing import package_import, package_versions
from app.services.importing.package_import import ImportView
from app.services.problems import package_store
from app.services.problems.catalog import (
    HIDDEN,
    MemoryLimit,
    OutputLimit,
    Statement,
    TimeLimit,
    Title,
)
from app.services.submissions.source_files import encoding_notes
from app.services.workers import languages

SAMPLE_NAME = re.compile("sample|example|样例|示例", re.IGNORECASE)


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
        description="Names of tests, with commas. Default: those with `sample` in their name.",
    )
    comparison: str = Field(
        default="case_sensitive",
        max_length=200,
        description="Flags of the default validator, such as `float_tolerance 1e-6`.",
    )
    language: str | None = Field(
        default=None, description="Of the reference program, if its name does not tell."
    )
    replace: bool = Field(default=False, description="Allows a new version of a problem.")
    rejudge: bool = False
    hidden: bool = Field(default=False, description=HIDDEN)


def create_problem(
    context: Context,
    actor: Actor,
    new: NewProblem,
    tests: Upload,
    reference: Upload | None = None,
    attachments: Sequence[Upload] = (),
) -> ImportView:
    """Returns once the problem can be submitted to, which may take minutes."""
    actor.require(Permission.MANAGE_PROBLEMS)
    slug = package_import.choose_slug(context, new.slug)
    with context.database.read() as session:
        if package_versions.replaceable_problem(context, session, slug) and not new.replace:
            raise package_import.slug_taken(slug)
    notes: list[Wording] = []
    with package_store.open_spool(context) as spool:
        programs, their_languages = {}, {}
        if reference:
            path, programs[path], their_languages[path] = _reference(
                context, new, reference, spool, notes
            )
        pairs = read_pairs(
            tests.file, tests.label, spool, notes, tests.decoding, can_solve=bool(reference)
        )
        base = composing.plain_files(
            {new.statement_language: new.title},
            {new.statement_language: new.statement},
            new.comparison.split(),
            spool,
            their_languages,
        )
        base |= programs | _attachments(attachments, new.statement, spool)
        limits = Limits(new.time_limit_ms, new.memory_limit_mb, new.output_limit_kb)
        files = composing.with_cases(base, _cases(pairs, new.samples), limits, spool)
        package = read_package(files, notes, may_lack_answers=True)
        return package_import.store_problem(
            context,
            actor,
            slug,
            package,
            notes,
            may_replace=new.replace,
            rejudge=new.rejudge,
            hidden=new.hidden,
        )


def _reference(
    context: Context, new: NewProblem, upload: Upload, spool: Spool, notes: list[Wording]
) -> tuple[str, File, str]:
    """Its path in the package, its file, and its language."""
    language = all_languages()[languages.choose_language(context, new.language, upload.name)]
    source = upload.file.read(bounds.MAX_CODE_KB * KIB + 1)
    if len(source) > bounds.MAX_CODE_KB * KIB:
        cause = say("{name} is past the limit of {limit} KiB.")
        raise TooLargeError("too-large", cause, name=upload.label, limit=bounds.MAX_CODE_KB)
    codec = upload.decoding.for_other_files().codec_of(source)
    check_is_source(source, upload.label, codec)
    source = as_utf8(source, codec)
    notes += encoding_notes({upload.label: codec})
    stem = composing.portable(PurePosixPath(upload.name).stem) or "reference"
    name = stem + PurePosixPath(language.source_name).suffix
    # Other judges need a Java file to have the name of its class.
    if language.source_rules == "java" and is_portable(
        own := prepare_source(language, source).name
    ):
        name = own
    path = f"submissions/{ACCEPTED}/{name}"
    return path, tidy(spool.add([source]), "utf-8", spool)[0], language.id


def _attachments(uploads: Sequence[Upload], statement: str, spool: Spool) -> dict[str, File]:
    files = {}
    for upload in uploads:
        name = statements.one_line((split_path(upload.name) or ("",))[-1]).lstrip(".") or "file"
        is_picture = statements.PICTURE.fullmatch(name) and statements.is_named_in(statement, name)
        path = f"{'statement' if is_picture else 'attachments'}/{name}"
        if path in files:
            cause = say("Two attachments are named {name}.")
            raise InvalidInputError("name-repeated", cause, name=quoted(name))
        files[path] = spool.add(iter(partial(upload.file.read, MIB), b""))
        if files[path].size > bounds.MAX_FILE_BYTES:
            cause = say("{name} is past the limit of {limit} a file.")
            raise SizeLimitError("too-large", cause, bounds.MAX_FILE_BYTES, name=upload.label)
    return files


def _cases(pairs: Sequence[Pair], samples: str) -> list[PackageCase]:
    names = [pair.name for pair in pairs]
    chosen = {name for name in names if SAMPLE_NAME.search(name)}
    if wanted := [each.strip() for each in re.split("[,，\n]", printable(samples)) if each.strip()]:
        chosen = {each if each in names else each.removesuffix(".in") for each in wanted}
    if unknown := sorted(chosen - set(names)):
        cause = say("No test is named {name}, so it cannot be a sample. The tests are {names}.")
        raise InvalidInputError("no-case", cause, name=quoted(unknown[0]), names=listing(names))
    return [
        PackageCase(
            pair.name,
            Visibility.SAMPLE if pair.name in chosen else Visibility.HIDDEN,
            pair.input,
            pair.answer,
            place=pair.name,
        )
        for pair in pairs
    ]
