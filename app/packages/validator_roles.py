"""A package's checker, interactor and input validator: which it has, and replacing them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any, TypeVar

from app.judge.rules import VALID_INPUT, Convention
from app.packages import yaml_files
from app.packages.checkers import TESTLIB
from app.packages.files import File, Files, Spool
from app.packages.judging_rules import LEGACY_VALIDATORS_FOLDER, VALIDATOR_FOLDER
from app.packages.metadata import LEGACY, PROBLEM_FILE, Metadata, read_metadata
from app.packages.package import Package
from app.packages.programs import Program, input_validators
from app.packages.supplement import read_supplement


class ValidatorRole(StrEnum):
    CHECKER = "checker"
    INTERACTOR = "interactor"
    INPUT_VALIDATOR = "input_validator"


Value = TypeVar("Value")
Validators = Mapping[ValidatorRole, Sequence[Program]]

CONVENTIONS = {
    ValidatorRole.CHECKER: tuple(
        each for each in Convention if each is not Convention.TESTLIB_INTERACTOR
    ),
    ValidatorRole.INTERACTOR: (Convention.KATTIS, Convention.TESTLIB_INTERACTOR),
    ValidatorRole.INPUT_VALIDATOR: tuple(VALID_INPUT),
}
PATHS = {
    ValidatorRole.CHECKER: f"{LEGACY_VALIDATORS_FOLDER}/checker",
    ValidatorRole.INTERACTOR: f"{LEGACY_VALIDATORS_FOLDER}/interactor",
    ValidatorRole.INPUT_VALIDATOR: "input_validators/validator",
}
OUTPUT_FOLDERS = (VALIDATOR_FOLDER, LEGACY_VALIDATORS_FOLDER)
# It outlasts the programs that include it.
KEPT_TESTLIB = f"gridjudge/{TESTLIB}"


def validators_of(package: Package) -> dict[ValidatorRole, Sequence[Program]]:
    judges = package.judges[: len(package.rules.validators)]
    talking = int(package.rules.interactive)
    return {
        ValidatorRole.CHECKER: judges[talking:],
        ValidatorRole.INTERACTOR: judges[:talking],
        ValidatorRole.INPUT_VALIDATOR: input_validators(package.files, package.supplement),
    }


def with_validators(
    files: Files, had: Validators, changes: Validators, spool: Spool
) -> dict[str, File]:
    """The package with `changes` in place of what it `had` in those roles."""
    result, supplement, placed = dict(files), read_supplement(files), dict(changes)
    cleared: tuple[str, ...] = ()
    if ValidatorRole.INPUT_VALIDATOR in changes:
        cleared += tuple(
            each.path.partition("/")[0] for each in had.get(ValidatorRole.INPUT_VALIDATOR, ())
        )
        supplement = supplement.but(checks_inputs=bool(changes[ValidatorRole.INPUT_VALIDATOR]))
    if changes.keys() - {ValidatorRole.INPUT_VALIDATOR}:
        cleared += OUTPUT_FOLDERS
        placed = {
            role: had.get(role, ()) for role in (ValidatorRole.CHECKER, ValidatorRole.INTERACTOR)
        } | placed
        values = declaring(
            read_metadata(files),
            has_validator=bool(placed[ValidatorRole.CHECKER] or placed[ValidatorRole.INTERACTOR]),
            is_interactive=bool(placed[ValidatorRole.INTERACTOR]),
        )
        result[PROBLEM_FILE] = spool.add_text(yaml_files.dump(values))

    def staying(by_path: Mapping[str, Value]) -> dict[str, Value]:
        return {path: by_path[path] for path in by_path if path.partition("/")[0] not in cleared}

    result = staying(result)
    languages, conventions = staying(supplement.languages), staying(supplement.conventions)
    for role, programs in placed.items():
        for program in _in_place(role, programs):
            result |= {f"{program.path}/{name}": file for name, file in program.files.items()}
            conventions[program.path] = program.convention
            if program.language:
                languages[program.path] = program.language
    return result | supplement.but(languages=languages, conventions=conventions).as_files(spool)


def _in_place(role: ValidatorRole, programs: Sequence[Program]) -> list[Program]:
    return [
        replace(program, path=PATHS[role] + (f"-{number}" if number > 1 else ""))
        for number, program in enumerate(programs, start=1)
    ]


def declaring(metadata: Metadata, *, has_validator: bool, is_interactive: bool) -> dict[str, Any]:
    """The values of problem.yaml, with what it must say about the output validators."""
    values, interactive = dict(metadata.values), ["interactive"] * is_interactive
    if metadata.version == LEGACY:
        words = ["custom", *interactive, *(["score"] * ("score" in metadata.validation))]
        return values | {"validation": " ".join(words) if has_validator else "default"}
    if is_interactive != metadata.interactive:
        values["type"] = ["scoring" if metadata.scored else "pass-fail", *interactive]
    return values
