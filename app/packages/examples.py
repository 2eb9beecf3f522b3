"""A package's example programs, and what each is expected to get."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import islice
from typing import Any, Literal

from app.packages import yaml_files
from app.packages.files import Files, PackageFileError, under
from app.packages.metadata import FINAL, Metadata
from app.packages.programs import Program, our_ids, programs_in, unsupported
from app.packages.supplement import Supplement
from app.packages.yaml_files import Keys

SETTINGS_FILE = "submissions/submissions.yaml"
ACCEPTED = "accepted"
MAX_ALTERNATIVES = 100
MAX_BRACES = 20

# The format knows only these verdicts.
Outcome = Literal["AC", "WA", "TLE", "RTE"]
ANY: tuple[Outcome, ...] = ("AC", "WA", "TLE", "RTE")


class Requirement(Keys):
    permitted: tuple[Outcome, ...] = ANY
    required: tuple[Outcome, ...] = ANY
    score: float | tuple[float, float] | None = None
    message: str = ""
    use_for_time_limit: bool | Literal["lower", "upper"] | None = None
    language: str | None = None
    entrypoint: str | None = None
    authors: Any = None
    model_solution: bool = False


BY_FOLDER: Mapping[str, Mapping[str, Any]] = {
    ACCEPTED: {"permitted": ["AC"]},
    "rejected": {"required": ["WA", "TLE", "RTE"]},
    "wrong_answer": {"permitted": ["AC", "WA"], "required": ["WA"]},
    "time_limit_exceeded": {"permitted": ["AC", "TLE"], "required": ["TLE"]},
    "run_time_error": {"permitted": ["AC", "RTE"], "required": ["RTE"]},
    "brute_force": {"permitted": ["AC", "TLE", "RTE"], "required": ["TLE", "RTE"]},
}
# Before 2025-09, such programs may also be wrong on other cases.
LOOSER: Mapping[str, Mapping[str, Any]] = {
    "time_limit_exceeded": {"permitted": ["AC", "WA", "TLE"], "required": ["TLE"]},
    "run_time_error": {"required": ["RTE"]},
}

# These come last in a folder, since the first accepted example makes and checks the answers.
RARELY_INSTALLED = ("csharp", "haskell", "kotlin", "pascal", "php", "ruby")


@dataclass(frozen=True)
class Example:
    program: Program
    # Each with the pattern of the cases that it is about; "" for all.
    requirements: tuple[tuple[str, Requirement], ...]
    # If so, it is enough that the verdict as a whole is the one that its folder names.
    is_lenient: bool
    entry_point: str | None = None

    @property
    def name(self) -> str:
        return self.program.path.removeprefix("submissions/")

    @property
    def folder(self) -> str:
        return self.name.partition("/")[0]


def read_examples(files: Files, metadata: Metadata, supplement: Supplement) -> list[Example]:
    stated = yaml_files.load(yaml_files.text_of(files, SETTINGS_FILE), SETTINGS_FILE)
    defaults = BY_FOLDER if metadata.version == FINAL else {**BY_FOLDER, **LOOSER}
    by_pattern = {
        pattern: _requirements(defaults.get(pattern, {}), stated.get(pattern, {}))
        for pattern in {**defaults, **stated}
    }
    submissions = {
        f"submissions/{path}": file for path, file in under(files, "submissions").items()
    }
    examples = []
    for folder in sorted({"/".join(path.split("/")[:2]) for path in submissions}):
        programs = programs_in(submissions, folder, supplement.languages, scripts=False)
        for program in sorted(programs, key=lambda each: each.language in RARELY_INSTALLED):
            name = program.path.removeprefix("submissions/")
            patterns = [pattern for pattern in by_pattern if matches(pattern, name)]
            own = tuple(each for pattern in patterns for each in by_pattern[pattern])
            is_lenient = metadata.version != FINAL and not stated.keys() & set(patterns)
            for code in filter(None, (each.language for _, each in own)):
                ids = our_ids(code)
                # The supplement may have chosen one of them, such as PyPy.
                language = program.language if program.language in ids else next(iter(ids), None)
                obstacle = None if language else unsupported(code[:40])
                program = replace(program, language=language, obstacle=obstacle)
            entry_point = next(filter(None, (each.entrypoint for _, each in own)), None)
            examples.append(Example(program, own, is_lenient, entry_point))
    return examples


def matches(pattern: str, path: str) -> bool:
    """Also if the pattern matches a folder above the path."""
    parts = path.split("/")
    for alternative in islice(_without_braces(pattern), MAX_ALTERNATIVES):
        wanted = re.sub(r"[\[?]", r"[\g<0>]", alternative).rstrip("/").split("/")
        if len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted)):
            return True
    return False


def _without_braces(pattern: str) -> Iterator[str]:
    if pattern.count("{") <= MAX_BRACES and (braces := re.search(r"\{([^{}]*)\}", pattern)):
        for choice in braces[1].split(","):
            yield from _without_braces(pattern[: braces.start()] + choice + pattern[braces.end() :])
    else:
        yield pattern


def _requirements(defaults: Mapping[str, Any], stated: object) -> list[tuple[str, Requirement]]:
    if not isinstance(stated, dict):
        raise PackageFileError("yaml-shape", "each pattern must have keys below it.", SETTINGS_FILE)
    on_cases = {
        key: value
        for key, value in stated.items()
        if key not in Requirement.model_fields and isinstance(value, dict)
    }
    on_all = {**defaults, **{key: stated[key] for key in stated.keys() - on_cases.keys()}}
    return [
        (cases, yaml_files.parse(Requirement, values, SETTINGS_FILE))
        for cases, values in {"": on_all, **on_cases}.items()
    ]
