"""problem.yaml in each version of the format, and DOMjudge's files beside it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from app.domain.errors import InvalidFileError, InvalidValueError
from app.domain.limits import KIB
from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.packages import bounds, yaml_files
from app.packages.files import Files, PackageFileError
from app.packages.yaml_files import Keys

PROBLEM_FILE, DOMJUDGE_FILE, TIME_LIMIT_FILE = "problem.yaml", "domjudge-problem.ini", ".timelimit"
LEGACY, DRAFT, FINAL = "legacy", "2023-07-draft", "2025-09"
VERSIONS = {LEGACY: LEGACY, "legacy-icpc": LEGACY, DRAFT: DRAFT, "2023-07": DRAFT, FINAL: FINAL}
UNSUPPORTED_TYPES = ("multi-pass", "submit-answer")
# Other spellings of legacy keys: the specification's, and one that DOMjudge's packages have.
USUAL_KEYS = {"scoring": "grading", "validator_args": "validator_flags"}
# The most that this judge gives, in the format's units.
MOST = {
    "memory": (bounds.MAX_MEMORY_MB, "MiB"),
    "output": (bounds.MAX_OUTPUT_KB // KIB, "MiB"),
    "code": (bounds.MAX_CODE_KB, "KiB"),
    "compilation_time": (bounds.MAX_TOOL_SECONDS, say("seconds")),
    "compilation_memory": (bounds.MAX_MEMORY_MB, "MiB"),
    "validation_time": (bounds.MAX_TOOL_SECONDS, say("seconds")),
    "validation_memory": (bounds.MAX_MEMORY_MB, "MiB"),
    "validation_output": (bounds.MAX_OUTPUT_KB // KIB, "MiB"),
}


def _split(value: object) -> object:
    return str(value).split() if isinstance(value, str | int | float) else value


Words = Annotated[tuple[str, ...], BeforeValidator(_split)]
Amount = Annotated[int, Field(gt=0)]
Factor = Annotated[float, Field(ge=1, le=100)]
Seconds = Annotated[float, Field(ge=0.001, le=1e6)]


def _with_variants(value: object) -> object:
    if isinstance(value, dict) and "value" not in value:
        raise InvalidValueError("value-invalid", "a constant with variants needs a `value`.")
    return value if isinstance(value, dict) else {"value": value}


Constant = Annotated[dict[str, int | float | str], BeforeValidator(_with_variants)]


class _Limits(Keys):
    # Not in the legacy specification, but DOMjudge reads it there.
    time_limit: Seconds | None = None
    memory: Amount = 2048
    output: Amount = 8
    code: Amount | None = None
    compilation_time: Amount | None = None
    compilation_memory: Amount | None = None
    validation_time: Amount = 60
    validation_memory: Amount = 2048
    validation_output: Amount = 8


class _LegacyLimits(_Limits):
    time_multiplier: Factor = 5
    time_safety_margin: Factor = 2


class _Multipliers(Keys):
    ac_to_time_limit: Factor = 2
    time_limit_to_tle: Factor = 1.5


class _NewLimits(_Limits):
    time_multipliers: _Multipliers = _Multipliers()
    time_resolution: Seconds = 1
    validation_passes: int = 2


class Grading(Keys):
    objective: Literal["max", "min"] = "max"
    show_test_data_groups: bool = False
    # Older packages have these here instead of in testdata.yaml.
    accept_score: float | None = None
    reject_score: float | None = None
    range: str | None = None
    on_reject: Literal["first_error", "worst_error", "grade"] | None = None


class _Problem(Keys):
    problem_format_version: str = LEGACY
    type: Words = ()
    name: str | dict[str, str] = ""
    uuid: Any = None
    source: Any = None
    license: Any = None
    rights_owner: Any = None
    keywords: Any = None


class _LegacyProblem(_Problem):
    author: Any = None
    source_url: Any = None
    limits: _LegacyLimits = _LegacyLimits()
    validation: Words = ("default",)
    validator_flags: Words = ()
    grading: Grading = Grading()


class _NewProblem(_Problem):
    version: Any = None
    credits: Any = None
    embargo_until: Any = None
    limits: _NewLimits = _NewLimits()
    languages: Words = ("all",)
    allow_file_writing: bool = False
    constants: dict[str, Constant] = Field(default_factory=dict)


class _DraftGrading(Keys):
    objective: Literal["max", "min"] = "max"
    show_test_data_groups: bool = False


class _DraftProblem(_NewProblem):
    """Early drafts kept this of the legacy format."""

    grading: _DraftGrading = _DraftGrading()


PROBLEM_MODELS: Mapping[str, type[_LegacyProblem | _NewProblem]] = {
    LEGACY: _LegacyProblem,
    DRAFT: _DraftProblem,
    FINAL: _NewProblem,
}


@dataclass(frozen=True)
class Metadata:
    version: str
    # problem.yaml, with each key in its usual spelling.
    values: Mapping[str, Any]
    name: str | Mapping[str, str]
    limits: _Limits
    time_limit_ms: int | None
    # A derived limit is the slowest accepted time by this, rounded up to the resolution.
    time_multiplier: float
    time_resolution_ms: int
    # A program that must run out of time takes at least the limit by this.
    timeout_margin: float
    # They mean nothing in this version, and cannot affect judging.
    unused_keys: tuple[str, ...]
    scored: bool
    interactive: bool
    # The legacy `validation`. Newer versions use a validator if there is one.
    validation: tuple[str, ...] = ()
    validator_flags: tuple[str, ...] = ()
    grading: Grading = Grading()  # noqa: RUF009
    languages: tuple[str, ...] = ("all",)
    # Each with its variants, of which "value" is the plain one.
    constants: Mapping[str, Mapping[str, object]] | None = None


def read_metadata(files: Files) -> Metadata:
    values = yaml_files.load(yaml_files.text_of(files, PROBLEM_FILE), PROBLEM_FILE)
    stated = str(values.get("problem_format_version", LEGACY))
    if stated not in VERSIONS:
        cause = say("the format version {name} is not supported. These are: {known}.")
        known = ", ".join(VERSIONS)
        raise _ProblemYamlError("format-version", cause, name=quoted(stated), known=known)
    version = VERSIONS[stated]
    for kind in UNSUPPORTED_TYPES:
        if kind in f"{values.get('type')} {values.get('validation')}":
            raise _ProblemYamlError("problem-type", "{kind} problems are not supported.", kind=kind)
    if version != FINAL:
        values = _in_usual_spelling(values)
    problem, unused_keys = _parsed(values, version)
    _check_type(problem)
    _check_limits(problem.limits)
    domjudge = _domjudge_settings(files)
    common: dict[str, Any] = {
        "version": version,
        "values": values,
        "name": problem.name or domjudge.get("name", ""),
        "limits": problem.limits,
        "time_limit_ms": _time_limit_ms(files, problem.limits, domjudge),
        "unused_keys": unused_keys,
        "scored": "scoring" in problem.type,
    }
    if isinstance(problem, _NewProblem):
        return Metadata(
            **common,
            time_multiplier=problem.limits.time_multipliers.ac_to_time_limit,
            time_resolution_ms=round(problem.limits.time_resolution * 1000),
            timeout_margin=problem.limits.time_multipliers.time_limit_to_tle,
            interactive="interactive" in problem.type,
            grading=Grading(**dict(problem.grading) if isinstance(problem, _DraftProblem) else {}),
            languages=problem.languages,
            constants=problem.constants,
        )
    for key in ("special_compare", "special_run"):
        if domjudge.get(key) and "custom" not in problem.validation:
            cause = say(
                "`{key}` names a program on a DOMjudge server, which is not in the package."
            )
            raise PackageFileError("validator-missing", cause, DOMJUDGE_FILE, key=key)
    return Metadata(
        **common,
        time_multiplier=problem.limits.time_multiplier,
        time_resolution_ms=1000,
        timeout_margin=problem.limits.time_safety_margin,
        interactive="interactive" in problem.validation,
        validation=problem.validation,
        validator_flags=problem.validator_flags
        or tuple(domjudge.get("special_compare_args", "").split()),
        grading=problem.grading,
    )


class _ProblemYamlError(InvalidFileError):
    def __init__(self, code: str, cause: str | Wording, **values: object) -> None:
        super().__init__(code, say(cause, **values), file=PROBLEM_FILE)


def _parsed(
    values: dict[str, Any], version: str
) -> tuple[_LegacyProblem | _NewProblem, tuple[str, ...]]:
    """Also the keys that were passed over."""
    model = PROBLEM_MODELS[version]
    unused = yaml_files.descriptive_keys(values, model.model_fields)
    values = yaml_files.without(values, unused)
    if isinstance(limits := values.get("limits"), dict):
        known = (_LegacyLimits if version == LEGACY else _NewLimits).model_fields
        inner = yaml_files.descriptive_keys(limits, known)
        values["limits"] = yaml_files.without(limits, inner)
        unused += [f"limits.{key}" for key in inner]
    return yaml_files.parse(model, values, PROBLEM_FILE), tuple(unused)


def _in_usual_spelling(values: dict[str, Any]) -> dict[str, Any]:
    for other, usual in USUAL_KEYS.items():
        if other in values and values.get(usual, values[other]) != values[other]:
            cause = say("`{other}` and `{usual}` mean the same, but their values differ.")
            raise _ProblemYamlError("keys-conflict", cause, other=other, usual=usual)
    return {USUAL_KEYS.get(key, key): value for key, value in values.items()}


def _check_type(problem: _LegacyProblem | _NewProblem) -> None:
    known = ["pass-fail", "scoring", *(["interactive"] if isinstance(problem, _NewProblem) else [])]
    if strays := [kind for kind in problem.type if kind not in known]:
        cause = say("the type {name} is not one of {known}.")
        raise _ProblemYamlError(
            "problem-type", cause, name=quoted(strays[0]), known=", ".join(known)
        )
    if {"pass-fail", "scoring"} <= set(problem.type):
        raise _ProblemYamlError("problem-type", "a problem cannot be both pass-fail and scoring.")
    if isinstance(problem, _LegacyProblem):
        if not re.fullmatch("default|custom( interactive| score)*", " ".join(problem.validation)):
            cause = say("`validation` is `default`, or `custom` with `interactive` or `score`.")
            raise _ProblemYamlError("value-invalid", cause)
        if "score" in problem.validation and "scoring" not in problem.type:
            cause = say("`validation: custom score` needs `type: scoring`.")
            raise _ProblemYamlError("keys-conflict", cause)


def _check_limits(limits: _Limits) -> None:
    for key, (most, unit) in MOST.items():
        if (getattr(limits, key) or 0) > most:
            cause = say("limits.{key} is more than this judge gives, which is {most} {unit}.")
            raise _ProblemYamlError("limit-range", cause, key=key, most=most, unit=unit)
        if key.endswith("memory") and (getattr(limits, key) or most) < bounds.MIN_MEMORY_MB:
            cause = say("limits.{key} must be at least {least} MiB on this judge.")
            raise _ProblemYamlError("limit-range", cause, key=key, least=bounds.MIN_MEMORY_MB)


def _domjudge_settings(files: Files) -> dict[str, str]:
    lines = yaml_files.text_of(files, DOMJUDGE_FILE).splitlines()
    pairs = (line.partition("=") for line in lines if "=" in line)
    return {key.strip().lower(): _ini_value(value.strip()) for key, _, value in pairs}


def _ini_value(text: str) -> str:
    if text[:1] in ("'", '"'):
        return text[1:].rpartition(text[0])[0]
    return text.partition(";")[0].strip()


def _time_limit_ms(files: Files, limits: _Limits, domjudge: Mapping[str, str]) -> int | None:
    places = {
        PROBLEM_FILE: limits.time_limit,
        DOMJUDGE_FILE: domjudge.get("timelimit"),
        TIME_LIMIT_FILE: yaml_files.text_of(files, TIME_LIMIT_FILE).strip(),
    }
    for path, stated in places.items():
        if stated:
            try:
                milliseconds = float(stated) * 1000
            except ValueError:
                milliseconds = math.nan
            if not bounds.MIN_TIME_MS <= milliseconds <= bounds.MAX_TIME_MS:
                cause = say(
                    "the time limit {stated} is not one that this judge gives: {least:g} to "
                    "{most:g} seconds.",
                    stated=quoted(str(stated)),
                    least=bounds.MIN_TIME_MS / 1000,
                    most=bounds.MAX_TIME_MS / 1000,
                )
                raise PackageFileError("limit-range", cause, path)
            return round(milliseconds)
    return None
