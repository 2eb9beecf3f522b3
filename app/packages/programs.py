"""Finds a package's programs, and the language of each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from app.domain.errors import TooLargeError
from app.domain.limits import describe_size
from app.domain.wording import Wording, say
from app.judge.rules import CHECKTESTDATA, EVERY_LANGUAGE, VALID_INPUT, Convention, PackageProgram
from app.languages.catalog import all_languages, language_of_file
from app.packages import bounds
from app.packages.files import File, Files, PackageFileError, under
from app.packages.supplement import Supplement

# The format's language codes, where they are not simply one of our ids.
OUR_IDS = {"cpp": ("cpp", "cpp20", "cpp98"), "python3": ("python", "pypy")}
SCRIPTS = ("build", "run")
DOMJUDGE_INPUT_VALIDATORS = "input_validator"
OTHER_LANGUAGES = {
    ".ctd": "Checktestdata",
    ".viva": "VIVA",
    ".py2": "Python 2",
    ".ml": "OCaml",
    ".scala": "Scala",
    ".sh": "shell",
}
# Lie beside programs without being one.
NOT_A_PROGRAM = re.compile(r"readme.*|.*\.(h|hh|hpp|md|txt|yaml)", re.IGNORECASE)


@dataclass(frozen=True)
class Program:
    # In the package.
    path: str
    files: Files
    # Our id, or `CHECKTESTDATA`. None for scripts, and if there is an `obstacle`.
    language: str | None = None
    # Why it cannot be run on any of our machines.
    obstacle: Wording | None = None
    convention: Convention = Convention.KATTIS

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def sources(self) -> dict[str, bytes]:
        return {name: file.read() for name, file in self.files.items()}

    def for_judging(self) -> PackageProgram:
        if self.obstacle:
            raise PackageFileError("program-unsupported", "{why}.", self.path, why=self.obstacle)
        return PackageProgram(
            name=self.name,
            files=hashes(self.files),
            language=self.language,
            convention=self.convention,
        )


def hashes(files: Files) -> dict[str, str]:
    return {name: file.sha256 for name, file in files.items()}


def our_ids(code: str) -> tuple[str, ...]:
    return OUR_IDS.get(code) or ((code,) if code in all_languages() else ())


def programs_in(
    files: Files, folder: str, languages: Mapping[str, str], *, scripts: bool = True
) -> list[Program]:
    """Each file or folder in `folder` is one. `languages` holds those that are known, by path."""
    found: defaultdict[str, dict[str, File]] = defaultdict(dict)
    for path, file in sorted(under(files, folder).items()):
        name, _, inner = path.partition("/")
        if inner or not NOT_A_PROGRAM.fullmatch(name):
            found[f"{folder}/{name}"][inner or name] = file
    return [program_of(path, own, languages, scripts=scripts) for path, own in found.items()]


def input_validators(files: Files, supplement: Supplement) -> list[Program]:
    languages = supplement.languages
    folders = ("input_validators", "input_format_validators", DOMJUDGE_INPUT_VALIDATORS)
    found = (program for folder in folders for program in programs_in(files, folder, languages))
    validators = with_conventions((_as_checktestdata(each) or each for each in found), supplement)
    for each in validators:
        if each.convention not in VALID_INPUT:
            cause = say("an input validator's convention is kattis or testlib.")
            raise PackageFileError("convention-invalid", cause, each.path)
    return validators


def with_conventions(programs: Iterable[Program], supplement: Supplement) -> list[Program]:
    known = supplement.conventions
    return [replace(each, convention=known.get(each.path, Convention.KATTIS)) for each in programs]


def _as_checktestdata(program: Program) -> Program | None:
    """Only an input validator can be in that language, and it is one script."""
    scripts = {name: file for name, file in program.files.items() if name.endswith(".ctd")}
    if len(scripts) == 1 and program.obstacle == unsupported(OTHER_LANGUAGES[".ctd"]):
        return Program(program.path, scripts, CHECKTESTDATA)
    return None


def program_of(
    path: str, files: Files, languages: Mapping[str, str], *, scripts: bool = True
) -> Program:
    if obstacle := _too_large(files):
        return Program(path, files, obstacle=obstacle)
    if languages.get(path) in all_languages():
        return Program(path, files, languages[path])
    if scripts and any(name in files for name in SCRIPTS):
        return Program(path, files)
    found = {language.id for name in files if (language := language_of_file(name))}
    if found == {"python"} and any(map(_asks_for_python_2, files.values())):
        return Program(path, files, obstacle=unsupported("Python 2"))
    if len(found) == 1:
        return Program(path, files, found.pop())
    if found:
        names = Wording(" and ".join(sorted(found)), "、".join(sorted(found)))
        return Program(path, files, obstacle=say("it mixes {names}", names=names))
    return Program(path, files, obstacle=_unknown_language(files))


def included_files(files: Files, notes: list[Wording]) -> dict[str, dict[str, str]]:
    """By our language ids."""
    everything = under(files, "include")
    included: dict[str, dict[str, str]] = {}
    for code in sorted({path.partition("/")[0] for path in everything if "/" in path}):
        own = under(everything, code)
        if obstacle := _too_large(own):
            raise TooLargeError("program-size", "include/{code}: {why}.", code=code, why=obstacle)
        ids = (code,) if code == EVERY_LANGUAGE else our_ids(code)
        included |= dict.fromkeys(ids, hashes(own))
        if not ids:
            note = say("include/{code} is not used, since that language is not supported.")
            notes.append(note.format(code=code))
    return included


def _too_large(files: Files) -> Wording | None:
    size = sum(file.size for file in files.values())
    if size > bounds.MAX_PROGRAM_BYTES or len(files) > bounds.MAX_PROGRAM_FILES:
        most, limit = bounds.MAX_PROGRAM_FILES, describe_size(bounds.MAX_PROGRAM_BYTES)
        return say("it is past the limit of {most} files and {limit}", most=most, limit=limit)
    return None


def _asks_for_python_2(file: File) -> bool:
    with file.locate().open("rb") as stream:
        return re.match(rb"#!.*python2", stream.readline(200)) is not None


def unsupported(language: str) -> Wording:
    return say("{language} is not supported", language=language)


def _unknown_language(names: Iterable[str]) -> Wording:
    for name in names:
        if language := OTHER_LANGUAGES.get(PurePosixPath(name).suffix):
            return unsupported(language)
    return say("its file names tell no language that is supported")
