"""A function exercise's files in a package: `exercise/<code>/starter.*`, `before.*` and `after.*`.

`<code>` names a language as it does in `include/`. docs/function-exercises.md has the rules.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from app.domain.submissions import MAX_SOURCE_BYTES
from app.domain.wording import Wording, say
from app.languages.catalog import all_languages
from app.languages.drivers import Driver
from app.languages.sources import SourceFile, source_text
from app.packages import yaml_files
from app.packages.files import File, Files, PackageFileError, Spool, read_small
from app.packages.programs import OUR_IDS, Program, our_ids
from app.packages.yaml_files import Keys

FOLDER = "exercise"
SETTINGS_FILE = f"{FOLDER}/exercise.yaml"
STARTER, DRIVER_PARTS = "starter", ("before", "after")
PART = re.compile(rf"{FOLDER}/([^/]+)/(starter|before|after)(?:\.[^/]*)?")

# The path of each part, by its name.
Parts = dict[str, str]


class Settings(Keys):
    # Whether a language that has no driver may send a whole program.
    whole_programs: bool = False

    def as_files(self, spool: Spool) -> dict[str, File]:
        values = self.model_dump(exclude_defaults=True)
        return {SETTINGS_FILE: spool.add_text(yaml_files.dump(values))} if values else {}


def exercise_files(
    code: str, spool: Spool, *, starter: str = "", before: str = "", after: str = ""
) -> dict[str, File]:
    """The files for one language, by their path in a package. A blank text makes no file."""
    texts = {"starter": starter, "before": before, "after": after}
    return {
        f"{FOLDER}/{code}/{part}{ending_of(code)}": spool.add_text(tidied(text))
        for part, text in texts.items()
        if text.strip()
    }


def ending_of(code: str) -> str:
    ids = our_ids(code)
    return PurePosixPath(all_languages()[ids[0]].source_name).suffix if ids else ".txt"


def code_of(language_id: str) -> str:
    return next((code for code, ids in OUR_IDS.items() if language_id in ids), language_id)


def tidied(text: str) -> str:
    """With LF line ends, and one after the last line."""
    return source_text(text.encode(errors="replace")).removesuffix("\n") + "\n"


def own_files(files: Files) -> dict[str, File]:
    return {path: file for path, file in files.items() if path.startswith(f"{FOLDER}/")}


def is_starter(path: str) -> bool:
    return bool((found := PART.fullmatch(path)) and found[2] == STARTER)


def parts_by_code(paths: Iterable[str]) -> dict[str, Parts]:
    parts: dict[str, Parts] = {}
    for found in filter(None, map(PART.fullmatch, sorted(paths))):
        if (other := parts.setdefault(found[1], {}).setdefault(found[2], found[0])) != found[0]:
            cause = say("{other} is the same part. Keep one of them.")
            raise PackageFileError("exercise-part", cause, found[0], other=other)
    return parts


def parts_by_language(paths: Iterable[str]) -> dict[str, Parts]:
    """By our ids. A part for one language, such as cpp20, goes before that for its family."""
    by_code, parts = parts_by_code(paths), dict[str, Parts]()
    for code in sorted(by_code, key=lambda code: -len(our_ids(code))):
        for language in our_ids(code):
            parts.setdefault(language, {}).update(by_code[code])
    return parts


def read_settings(files: Files) -> Settings:
    values = yaml_files.load(yaml_files.text_of(files, SETTINGS_FILE), SETTINGS_FILE)
    return yaml_files.parse(Settings, values, SETTINGS_FILE)


def read_drivers(files: Files, notes: list[Wording]) -> dict[str, dict[str, str]]:
    """By our language ids: the hash of each part. It checks the starters too."""
    own = own_files(files)
    # A misnamed part would leave the problem to be judged without it.
    if strays := sorted(path for path in own if not PART.fullmatch(path) and path != SETTINGS_FILE):
        cause = say(
            "an exercise has only starter, before and after, in a folder for each language."
        )
        raise PackageFileError("exercise-part", cause, strays[0])
    texts = [path for path in own if read_small(own, path, MAX_SOURCE_BYTES).strip()]
    drivers = {
        language: {part: own[parts[part]].sha256 for part in DRIVER_PARTS if part in parts}
        for language, parts in parts_by_language(texts).items()
        if parts.keys() - {STARTER}
    }
    for code, parts in parts_by_code(texts).items():
        if our_ids(code):
            continue
        if not drivers and parts.keys() - {STARTER}:
            cause = say("no driver is in a language that is supported.")
            raise PackageFileError("languages", cause, f"{FOLDER}/{code}")
        note = say("exercise/{code} is not used, since that language is not supported.")
        notes.append(note.format(code=code))
    return drivers


def allowed_languages(
    files: Files, drivers: Mapping[str, object], stated: tuple[str, ...] | None
) -> tuple[str, ...] | None:
    """Where a whole program is another task than the function, it must not earn the grade."""
    if read_settings(files).whole_programs or not drivers:
        return stated
    allowed = tuple(each for each in stated or all_languages() if each in drivers)
    if not allowed:
        cause = say("none of the languages that problem.yaml allows has a driver.")
        raise PackageFileError("languages", cause, FOLDER)
    return allowed


def as_whole_program(files: Files, program: Program) -> SourceFile | None:
    """An example joined with its driver. None if it has none."""
    parts = parts_by_language(own_files(files)).get(program.language or "", {})
    texts = {part: files[parts[part]].read() for part in DRIVER_PARTS if part in parts}
    if not program.language or len(program.files) > 1 or not any(map(bytes.strip, texts.values())):
        return None
    language = all_languages()[program.language]
    return Driver.of(language, texts).around(language, *program.sources().values())


def path_of(files: Files, program: Program) -> str:
    """That of an example's only file, which may lie in a folder of its own."""
    return program.path if program.path in files else f"{program.path}/{min(program.files)}"
