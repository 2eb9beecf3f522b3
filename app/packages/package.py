"""A package, read and checked as far as that is possible without running anything."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from app.domain.errors import InvalidInputError
from app.domain.limits import KIB, Limits, describe_size
from app.domain.validation import finding
from app.domain.wording import Wording, say
from app.files.names import listing
from app.judge.rules import Convention, GroupScoring, LegacyScoring, PassFail, Rules
from app.judge.task import Case, Task
from app.packages import judging_rules, yaml_files
from app.packages.cases import PackageCase, read_cases
from app.packages.examples import ACCEPTED, Example, read_examples
from app.packages.files import File, Files, PackageFileError
from app.packages.groups import Groups
from app.packages.metadata import PROBLEM_FILE, Metadata, read_metadata
from app.packages.programs import Program
from app.packages.strays import note_strays
from app.packages.supplement import OwnLimits, Supplement, read_supplement

# A file in the place of one of these would be passed over, and the problem judged without it.
FOLDER = re.compile(
    r"data(/sample|/secret)?|(problem_)?statement|(in|out)put_validators?|graders|include"
    r"|submissions(/accepted)?|exercise|gridjudge"
)


@dataclass(frozen=True)
class Package:
    files: Files
    metadata: Metadata
    supplement: Supplement
    groups: Groups
    # By their path below data/.
    cases: Mapping[str, PackageCase]
    # The output validators and the grader.
    judges: list[Program]
    rules: Rules
    # None if it must be derived.
    time_limit_ms: int | None
    memory_limit_mb: int
    output_limit_kb: int

    @cached_property
    def examples(self) -> list[Example]:
        return read_examples(self.files, self.metadata, self.supplement)

    @property
    def accepted(self) -> list[Example]:
        return [example for example in self.examples if example.folder == ACCEPTED]

    @property
    def unanswered(self) -> list[str]:
        return [path for path, case in self.cases.items() if case.answer is None]

    @property
    def can_make_answers(self) -> bool:
        """What a package's Kattis validator wants in an answer file need not be any output."""
        has_own_format = not self.supplement.equal_shares and any(
            each.convention is Convention.KATTIS for each in self.rules.validators
        )
        return not has_own_format and (self.rules.interactive or bool(self.accepted))

    @property
    def lacks_full_score(self) -> bool:
        """Whether only the accepted examples can tell which points count as 100."""
        scoring = self.rules.scoring
        if self.supplement.full_score is not None:
            return False
        if isinstance(scoring, GroupScoring):
            return scoring.groups["secret"].max_score is None
        return isinstance(scoring, LegacyScoring) and judging_rules.is_unbounded(scoring)

    @property
    def needs_preparing(self) -> bool:
        return bool(
            self.judges or self.unanswered or self.time_limit_ms is None or self.lacks_full_score
        )

    @property
    def limits(self) -> Limits:
        if self.time_limit_ms is None:
            raise LookupError("The time limit has yet to be derived.")
        return self.limits_with(self.time_limit_ms)

    def limits_with(self, time_ms: int) -> Limits:
        return Limits(time_ms, self.memory_limit_mb, self.output_limit_kb)

    def task(self, limits: Limits) -> Task:
        """A case's id is its place in `cases`."""
        cases = [
            Case(
                number,
                case.visibility,
                case.input.locate,
                case.answer.locate if case.answer else bytes,
                case.place,
            )
            for number, case in enumerate(self.cases.values())
        ]
        return Task.of(limits, self.rules, cases, self.fetch)

    def task_on(self, paths: Collection[str], limits: Limits) -> Task:
        """With only the cases at these paths."""
        task = self.task(limits)
        cases = [case for case, path in zip(task.cases, self.cases, strict=True) if path in paths]
        if len(cases) == len(task.cases):
            return task
        # The points of a few cases need not lie in any range.
        rules = task.rules.model_copy(update={"scoring": PassFail()})
        return replace(task, cases=cases, rules=rules)

    def fetch(self, sha256: str) -> Path:
        return self._by_hash[sha256].locate()

    @cached_property
    def _by_hash(self) -> dict[str, File]:
        return {file.sha256: file for file in self.files.values()}


def read_package(files: Files, notes: list[Wording], *, may_lack_answers: bool = False) -> Package:
    if misplaced := sorted(filter(FOLDER.fullmatch, files)):
        cause = say("this must be a folder. A link that was copied on Windows becomes such a file.")
        raise PackageFileError("folder-expected", cause, misplaced[0])
    yaml_files.check_total_size(files)
    metadata, supplement = read_metadata(files), read_supplement(files)
    if any(path.startswith("static_validator") for path in files):
        cause = say("static validators are not supported.")
        raise PackageFileError("static-validator", cause, "static_validator")
    groups = Groups(files, metadata)
    cases = read_cases(files, metadata, supplement, notes)
    note_strays(files, cases, notes)
    try:
        rules, judges = judging_rules.read_rules(files, metadata, supplement, groups, cases, notes)
    except ValidationError as error:
        fault = error.errors()[0]
        if isinstance(own := fault.get("ctx", {}).get("error"), InvalidInputError):
            raise own from None
        raise InvalidInputError("rules-invalid", finding(fault)) from error
    stated = stated_limits(metadata)
    own = _limits_that_apply(stated, supplement)
    package = Package(
        files,
        metadata,
        supplement,
        groups,
        cases,
        judges,
        rules,
        own.time_ms or stated.time_ms,
        own.memory_mb or metadata.limits.memory,
        own.output_kb or metadata.limits.output * KIB,
    )
    _check_answers(package, may_lack_answers)
    if not package.accepted and package.time_limit_ms is None:
        raise InvalidInputError(
            "time-limit-missing",
            "The package states no time limit, and has no program in submissions/accepted to "
            "derive one from.",
        )
    unused = {PROBLEM_FILE: metadata.unused_keys, **groups.unused_keys}
    if keys := [f"{path}: {key}" for path, own in unused.items() for key in own]:
        note = say("Not used, since this version of the format has no such keys: {names}.")
        notes.append(note.format(names=listing(keys)))
    if embargo := metadata.values.get("embargo_until"):
        note = say("The package is under embargo until {date}, which is not enforced.")
        notes.append(note.format(date=embargo))
    return package


def stated_limits(metadata: Metadata) -> OwnLimits:
    return OwnLimits(
        time_ms=metadata.time_limit_ms,
        memory_mb=metadata.limits.memory,
        output_kb=metadata.limits.output * KIB,
    )


def _limits_that_apply(stated: OwnLimits, supplement: Supplement) -> OwnLimits:
    written = dict(supplement.written_limits or stated)
    edited = [name for name, value in stated if value != written[name]]
    return supplement.limits.model_copy(update=dict.fromkeys(edited))


def _check_answers(package: Package, may_lack_answers: bool) -> None:
    if package.unanswered and not may_lack_answers:
        cause = say("this input has no answer file (.ans) beside it.")
        raise PackageFileError("answer-missing", cause, f"data/{package.unanswered[0]}.in")
    # A validator's answer file need not be anything that a program prints.
    for case in () if package.rules.validators else package.cases.values():
        if case.answer and case.answer.size > package.output_limit_kb * KIB:
            cause = say(
                "its answer has {size:,} bytes, more than the output limit of {limit}, so no "
                "program could pass. Raise the limit."
            )
            size, limit = case.answer.size, describe_size(package.output_limit_kb * KIB)
            raise PackageFileError("answer-size", cause, case.name, size=size, limit=limit)
