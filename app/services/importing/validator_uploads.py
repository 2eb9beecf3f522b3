"""Reads the checker, the interactor and the input validator that a form holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from app.domain.errors import InvalidInputError, SizeLimitError
from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.files.names import split_path
from app.files.uploads import Upload
from app.judge.rules import CHECKTESTDATA, Convention
from app.languages.sources import as_utf8, check_is_source
from app.packages import bounds, checkers
from app.packages.files import PAST_LIMIT, File, Files, Spool, is_portable, under
from app.packages.programs import Program, input_validators, program_of
from app.packages.supplement import Supplement
from app.packages.tidying import tidy
from app.packages.validator_roles import CONVENTIONS, KEPT_TESTLIB, PATHS, ValidatorRole
from app.services.submissions.source_files import encoding_notes

TESTLIB_FIELD = "testlib"
FILE_FIELDS = (*map(str, ValidatorRole), TESTLIB_FIELD)
CONVENTION_FIELDS = {role: f"{role}_convention" for role in ValidatorRole}
FIELDS = (*FILE_FIELDS, *CONVENTION_FIELDS.values())


@dataclass(frozen=True)
class SentValidators:
    # By field.
    uploads: Mapping[str, Sequence[Upload]] = field(default_factory=dict)
    conventions: Mapping[ValidatorRole, str | None] = field(default_factory=dict)

    @classmethod
    def in_form(
        cls, files: Callable[[str], Sequence[Upload]], text: Callable[[str], str | None]
    ) -> "SentValidators":
        conventions = {role: text(name) for role, name in CONVENTION_FIELDS.items()}
        return cls({name: files(name) for name in FILE_FIELDS}, conventions)

    @property
    def labels(self) -> list[str]:
        return [upload.label for uploads in self.uploads.values() for upload in uploads]


NONE_SENT = SentValidators()


@dataclass(frozen=True)
class Received:
    programs: dict[ValidatorRole, Sequence[Program]]
    # For the package: the testlib.h that later versions can use.
    kept: dict[str, File]
    warnings: list[Wording]


def receive(
    sent: SentValidators, known_testlib: File | None, spool: Spool, notes: list[Wording]
) -> Received:
    headers = sent.uploads.get(TESTLIB_FIELD, ())
    if len(headers) > 1:
        cause = say("The form has {count} fields named `{field}`. Send one.")
        raise InvalidInputError("field-repeated", cause, count=len(headers), field=TESTLIB_FIELD)
    sources = {role: _files(sent.uploads.get(role, ()), spool, notes) for role in ValidatorRole}
    found = [_file(each, spool, notes) for each in headers]
    found += filter(None, [*map(checkers.testlib_in, sources.values()), known_testlib])
    testlib = found[0] if found else None
    received = Received({}, {KEPT_TESTLIB: testlib} if testlib else {}, [])
    for role, files in sources.items():
        if files:
            named = sent.conventions.get(role)
            received.programs[role] = [_program(role, files, named, testlib, received.warnings)]
    return received


def _program(
    role: ValidatorRole,
    files: Files,
    named: str | None,
    testlib: File | None,
    warnings: list[Wording],
) -> Program:
    label = min(files, key=lambda name: (name.endswith((".h", ".hpp")), name))
    place = f"{PurePosixPath(PATHS[role]).parent}/{label}"
    whole = checkers.with_testlib({f"{place}/{name}": files[name] for name in files}, testlib)
    program = program_of(label, under(whole, place), {})
    if role is ValidatorRole.INPUT_VALIDATOR:
        (program,) = input_validators(whole, Supplement())
    program.for_judging()  # Names the file if its language is not supported.
    if program.language == CHECKTESTDATA:
        return program
    sources = [file.read() for name, file in files.items() if name != checkers.TESTLIB]
    convention = _convention(role, named, label, any(map(checkers.uses_testlib, sources)))
    written_for = set(map(checkers.convention_of_special_judge, sources))
    if convention is Convention.HUSTOJ and Convention.TESTLIB in written_for:
        warning = say(
            "{name} uses testlib. Called as hustoj, it checks the answer file instead of the "
            "program's output."
        )
        warnings.append(warning.format(name=label))
    return replace(program, convention=convention)


def _convention(
    role: ValidatorRole, named: str | None, label: str, uses_testlib: bool
) -> Convention:
    known = CONVENTIONS[role]
    facts = {"field": CONVENTION_FIELDS[role], "known": ", ".join(known)}
    if not named and not uses_testlib:
        cause = say("Say how {name} is called: its convention (`{field}`) is one of {known}.")
        raise InvalidInputError("convention-missing", cause, name=label, **facts)
    named = named or Convention.TESTLIB
    if role is ValidatorRole.INTERACTOR and named == Convention.TESTLIB:
        return Convention.TESTLIB_INTERACTOR
    if named not in known:
        cause = say("`{field}` is one of {known}, and not {name}.")
        raise InvalidInputError("convention-invalid", cause, name=quoted(named), **facts)
    return Convention(named)


def _files(uploads: Sequence[Upload], spool: Spool, notes: list[Wording]) -> dict[str, File]:
    files: dict[str, File] = {}
    for upload in uploads:
        name = (split_path(upload.name) or ("",))[-1]
        if not is_portable(name):
            ending = PurePosixPath(name).suffix.replace("+", "p")
            name = f"program{ending}" if is_portable(f"program{ending}") else "program"
        if name in files:
            raise InvalidInputError(
                "name-repeated", "Two files are named {name}.", name=quoted(name)
            )
        files[name] = _file(upload, spool, notes)
    return files


def _file(upload: Upload, spool: Spool, notes: list[Wording]) -> File:
    source = upload.file.read(bounds.MAX_PROGRAM_BYTES + 1)
    if len(source) > bounds.MAX_PROGRAM_BYTES:
        raise SizeLimitError("too-large", PAST_LIMIT, bounds.MAX_PROGRAM_BYTES, name=upload.label)
    return source_file(source, upload, spool, notes)


def source_file(source: bytes, upload: Upload, spool: Spool, notes: list[Wording]) -> File:
    """What was read from an upload of source code, as tidy UTF-8."""
    codec = upload.decoding.for_other_files().codec_of(source)
    check_is_source(source, upload.label, codec)
    notes += encoding_notes({upload.label: codec})
    return tidy(spool.add([as_utf8(source, codec)]), "utf-8", spool)[0]
