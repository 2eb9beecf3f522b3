"""How a problem is judged, as plain data. A revision stores it; docs/judging-rules.md explains it.

Files are named by their SHA-256, and groups and cases by their path below a package's `data/`:
"" is the root, then "sample", "secret", "secret/small" and "secret/small/01".
"""

import math
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.domain.errors import InvalidValueError
from app.domain.wording import say
from app.judge.checking import TokenChecker

SAMPLE, SECRET = "sample", "secret"
EVERY_LANGUAGE = "default"
# The language of some input validators, and of no submission.
CHECKTESTDATA = "checktestdata"
MAX_ARGUMENTS = 200
MAX_ARGUMENT_BYTES = 16 * 1024
VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
SCORE_MODES = ("sum", "avg", "min", "max")
GRADER_FLAGS = (*VERDICT_MODES, *SCORE_MODES, "ignore_sample", "accept_if_any_accepted")

# The hash of each file, by its relative path.
Files = dict[str, str]


class Plain(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Convention(StrEnum):
    """How a validator is called, and how it gives its verdict. docs/checkers.md has each."""

    KATTIS = "kattis"
    TESTLIB = "testlib"
    # As in Polygon: `quitp` gives the case's points, and not a share of them.
    TESTLIB_POINTS = "testlib-points"
    TESTLIB_INTERACTOR = "testlib-interactor"
    HUSTOJ = "hustoj"
    QDUOJ = "qduoj"
    SYZOJ = "syzoj"
    LEMON = "lemon"


# The exit code of an input validator for a valid input.
VALID_INPUT = {Convention.KATTIS: 42, Convention.TESTLIB: 0}


class PackageProgram(Plain):
    """A validator or a grader."""

    name: str
    files: Files
    # One of our language ids or `CHECKTESTDATA`; None if `files` has a `build` or a `run` script.
    language: str | None = None
    entry_point: str | None = None
    convention: Convention = Convention.KATTIS


class ProgramLimits(Plain):
    """None stands for the judge's own limit."""

    code_kb: int | None = None
    compilation_seconds: int | None = None
    compilation_memory_mb: int | None = None
    validation_seconds: int = 60
    validation_memory_mb: int = 2048
    validation_output_mb: int = 8


class CaseRules(Plain):
    # Takes the place of the problem's, so it is the whole list, with all that is inherited.
    validator_args: tuple[str, ...] | None = None
    # The submission's command line, and what lies in its working directory.
    args: tuple[str, ...] = ()
    files: Files = {}


_USUAL_CASE = CaseRules()


class ShareOfCases(Plain):
    """Each case that is not a sample is worth the same."""

    kind: Literal["share"] = "share"


class PassFail(Plain):
    """All or nothing."""

    kind: Literal["pass-fail"] = "pass-fail"


class LegacyGroup(Plain):
    on_reject: Literal["break", "continue"] = "break"
    custom_grader: bool = False
    grader_flags: tuple[str, ...] = ()
    accept_score: float = 1
    reject_score: float = 0
    # The two ends of `range`; None is infinite.
    lowest: float | None = None
    highest: float | None = None


class LegacyScoring(Plain):
    """The tree of groups of the legacy format, which pass-fail problems have too."""

    kind: Literal["legacy"] = "legacy"
    # Every folder, with what it inherits filled in. One that is left out has the defaults.
    groups: dict[str, LegacyGroup] = {}
    scored: bool = False
    validator_scores: bool = False
    # As in DOMjudge: a rejected group still passes on what its parts earned.
    keeps_points: bool = False
    objective: Literal["max", "min"] = "max"
    grader: PackageProgram | None = None
    # The points that count as 100, where the groups set no bound.
    full_score: float | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, group in self.groups.items():
            if group.custom_grader and self.grader is None:
                cause = say("data/{name} has `grading: custom`, but there is no grader.")
                raise InvalidValueError("grader-missing", cause, name=name)
            strays = [flag for flag in group.grader_flags if flag not in GRADER_FLAGS]
            if strays and not group.custom_grader:
                cause = say("data/{name}: the default grader has no flag {flag}.")
                raise InvalidValueError("grader-flag", cause, name=name, flag=strays[0][:200])
            _check_arguments(group.grader_flags)
        root = self.groups.get("", LegacyGroup())
        has_scale = self.full_score is not None or None not in (root.lowest, root.highest)
        if self.scored and self.objective == "min" and not has_scale:
            cause = say("`objective: min` needs a finite `range` in data/testdata.yaml.")
            raise InvalidValueError("score-range", cause)
        return self


class ScoreGroup(Plain):
    # None is `unbounded`.
    max_score: float | None = None
    aggregation: Literal["pass-fail", "sum", "min"] = "pass-fail"
    require_pass: tuple[str, ...] = ()


class GroupScoring(Plain):
    """A scoring problem of the 2025-09 format."""

    kind: Literal["groups"] = "groups"
    # "secret", and each group below it.
    groups: dict[str, ScoreGroup] = {SECRET: ScoreGroup(max_score=100, aggregation="sum")}
    # The points that count as 100, if "secret" is unbounded.
    full_score: float | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if SECRET not in self.groups:
            raise InvalidValueError("group-missing", "The groups lack data/secret.")
        for name, group in self.groups.items():
            is_bounded = self.groups[SECRET].max_score is not None
            if group.max_score is None and (is_bounded or group.aggregation == "pass-fail"):
                raise InvalidValueError("max-score", "data/{name} needs a `max_score`.", name=name)
            for needed in group.require_pass:
                is_earlier = needed in self.groups and needed.split("/") < name.split("/")
                if needed != SAMPLE and (not is_earlier or name.startswith(f"{needed}/")):
                    cause = say("data/{name} requires {other}, which is no earlier group.")
                    raise InvalidValueError("group-order", cause, name=name, other=needed[:200])
            parts = [
                each.max_score or 0
                for path, each in self.groups.items()
                if path.rpartition("/")[0] == name
            ]
            bound = math.inf if group.max_score is None else group.max_score
            if group.aggregation == "sum" and sum(parts) > bound + 1e-6:
                cause = say("The groups in data/{name} add up to more than its `max_score`.")
                raise InvalidValueError("max-score", cause, name=name)
        return self


Scoring = ShareOfCases | PassFail | LegacyScoring | GroupScoring


class Rules(Plain):
    """Rules that cannot be honoured raise a `ValidationError` whose message says why."""

    # For the default validator, or for each of `validators`.
    validator_args: tuple[str, ...] = ()
    # All must accept. Without any, the default validator decides. An interactor comes first.
    validators: tuple[PackageProgram, ...] = ()
    interactive: bool = False
    scoring: Annotated[Scoring, Field(discriminator="kind")] = ShareOfCases()
    # By case name.
    cases: dict[str, CaseRules] = {}
    # By language id. `EVERY_LANGUAGE` serves those that have no entry.
    included: dict[str, Files] = {}
    # By language id: the hashes of what is compiled `before` and `after` a student's text.
    drivers: dict[str, Files] = {}
    # Language ids; None allows all.
    languages: tuple[str, ...] | None = None
    limits: ProgramLimits = ProgramLimits()
    # Whether a right Python program is known to meet the time limit only under PyPy.
    needs_pypy: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_token_settings(cls, stored: Any) -> Any:
        """The first schema stored nothing but how tokens are compared."""
        if isinstance(stored, dict) and stored.get("kind") == "tokens":
            return {"validator_args": ["case_sensitive"] if stored["case_sensitive"] else []}
        return stored

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_interactor()
        for arguments in self.all_validator_args:
            _check_arguments(arguments)
            if not self.validators:
                TokenChecker.from_arguments(arguments)
        for case in self.cases.values():
            _check_arguments(case.args)
        return self

    def _check_interactor(self) -> None:
        conventions = [each.convention for each in self.validators]
        if Convention.TESTLIB_INTERACTOR in conventions[1 if self.interactive else 0 :]:
            cause = say("Only an interactive problem has an interactor, and only one.")
            raise InvalidValueError("validator-count", cause)
        if not self.interactive or Convention.TESTLIB_INTERACTOR in conventions:
            return
        if len(conventions) != 1:
            cause = say("An interactive problem needs exactly one output validator.")
            raise InvalidValueError("validator-count", cause)
        if conventions != [Convention.KATTIS]:
            cause = say("A {convention} checker cannot talk to a program. Add an interactor.")
            raise InvalidValueError("interactor-missing", cause, convention=conventions[0].value)

    @property
    def gives_points(self) -> bool:
        """Whether the package's groups or validator do."""
        if isinstance(self.scoring, LegacyScoring):
            return self.scoring.scored
        return isinstance(self.scoring, GroupScoring)

    @property
    def all_validator_args(self) -> set[tuple[str, ...]]:
        return {self.validator_args, *map(self.validator_args_of, self.cases)}

    @property
    def takes_answers(self) -> bool:
        """Typed answers are tidied first, so only tokens can be compared."""
        checkers = map(TokenChecker.from_arguments, self.all_validator_args)
        return not self.validators and not any(each.minds_spacing for each in checkers)

    def of_case(self, name: str) -> CaseRules:
        return self.cases.get(name, _USUAL_CASE)

    def validator_args_of(self, name: str) -> tuple[str, ...]:
        own = self.of_case(name).validator_args
        return self.validator_args if own is None else own

    def included_for(self, language: str) -> Files:
        return self.included.get(language, self.included.get(EVERY_LANGUAGE, {}))

    def hashes_to_compile(self, language: str) -> list[str]:
        """Of all that the problem adds to a program in this language."""
        return [*self.included_for(language).values(), *self.drivers.get(language, {}).values()]


def _check_arguments(arguments: tuple[str, ...]) -> None:
    text = "".join(arguments)
    if len(arguments) > MAX_ARGUMENTS or len(text.encode()) > MAX_ARGUMENT_BYTES or "\0" in text:
        cause = say(
            "A program takes at most {most} arguments of {size:,} bytes in all, and none with a "
            "NUL character."
        )
        raise InvalidValueError("arguments", cause, most=MAX_ARGUMENTS, size=MAX_ARGUMENT_BYTES)


GRID_RULES = Rules(validator_args=("case_sensitive",))
