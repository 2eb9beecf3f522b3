"""Runs everything in a package that can show a fault in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from app.domain.cases import Visibility
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import plural
from app.files.names import listing
from app.judge.package_programs import PackageProgramError, open_package_program
from app.judge.rules import CaseRules
from app.judge.task import Case, Task
from app.judge.validating import open_validators
from app.packages import expectations
from app.packages.examples import ACCEPTED, Example
from app.packages.files import File, under
from app.packages.package import Package
from app.packages.programs import Program, input_validators
from app.packages.pypy import under_pypy
from app.packages.workbench import NotRunnableError, Workbench

SHOWN_BYTES = 300


class Status(StrEnum):
    PASSED = "ok"
    FAILED = "FAILED"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Status
    expected: str = ""
    actual: str = ""
    details: Sequence[str] = ()


def verify(package: Package, bench: Workbench) -> Iterator[Finding]:
    """The package must be prepared."""
    yield from _check_inputs(package, bench)
    yield from _check_outputs(package, bench)
    has_run_accepted = False
    for example in package.examples:
        finding = _check_example(package, bench, example)
        has_run_accepted |= example.folder == ACCEPTED and finding.status is not Status.NOT_RUN
        yield finding
    if not has_run_accepted:
        yield Finding(f"submissions/{ACCEPTED}", Status.FAILED, "a program that runs", "none")


def _judged(subject: str, expected: str, actual: str, faults: Sequence[str]) -> Finding:
    return Finding(subject, Status.FAILED if faults else Status.PASSED, expected, actual, faults)


def _data_files(package: Package, folders: str, ending: str) -> dict[str, File]:
    """By their path below data/, without the ending."""
    pattern = re.compile(rf"data/((?:{folders})s?/(?!.*\.files/).+)\.{ending}")
    matches = filter(None, map(pattern.fullmatch, sorted(package.files)))
    return {match[1]: package.files[match[0]] for match in matches}


def _check_inputs(package: Package, bench: Workbench) -> Iterator[Finding]:
    valid = _data_files(package, "sample|secret|valid_output|invalid_output", "in")
    invalid = _data_files(package, "invalid_input|bad", "in")
    validators = input_validators(package.files, package.supplement)
    if not validators:
        yield Finding("input_validators", Status.NOT_RUN, details=["The package has none."])
    unrefused, ran_all = set(invalid), bool(validators)
    for validator in validators:
        if validator.obstacle:
            ran_all = False
            yield Finding(validator.path, Status.NOT_RUN, details=[f"{validator.obstacle}."])
            continue
        try:
            refused = refused_inputs(package, bench, validator, valid | invalid)
        except PackageProgramError as error:
            ran_all = False
            yield _judged(validator.path, "a program", "cannot be built", [str(error)])
            continue
        unrefused -= refused.keys()
        faults = [f"It refuses {path}.in. {refused[path]}" for path in valid if path in refused]
        expected, actual = (f"{count} valid" for count in (len(valid), len(valid) - len(faults)))
        yield _judged(validator.path, expected, actual, faults)
    if unrefused and not ran_all:
        details = [f"Only a validator that was not run could refuse {listing(sorted(unrefused))}."]
        yield Finding("data/invalid_input", Status.NOT_RUN, details=details)
    elif invalid:
        faults = [f"No validator refuses {path}.in." for path in sorted(unrefused)]
        actual = f"{len(invalid) - len(faults)} invalid"
        yield _judged("data/invalid_input", f"{len(invalid)} invalid", actual, faults)


def refused_inputs(
    package: Package, bench: Workbench, validator: Program, inputs: Mapping[str, File]
) -> dict[str, str]:
    """With what the validator said about each."""
    program, refused = bench.build(package, validator).for_judging(), {}
    with open_package_program(
        bench.host, program, package.fetch, package.rules.limits, among_its_files=True
    ) as opened:
        for number, (path, file) in enumerate(inputs.items(), start=1):
            bench.on_step(f"Running {validator.path}: {number} of {len(inputs)}")
            settings = package.groups.of_case(path)
            own_files = under(package.files, f"data/{path}.files")
            run = opened.run(
                file.locate(),
                settings.arguments_for(validator.name) + settings.args,
                {name: each.locate() for name, each in own_files.items()},
            )
            if not opened.found_valid(run):
                refused[path] = excerpt(
                    (run.stderr + run.stdout).strip()[-SHOWN_BYTES:], SHOWN_BYTES
                )
    return refused


def _check_outputs(package: Package, bench: Workbench) -> Iterator[Finding]:
    if package.rules.interactive:
        return
    samples = {
        path: case.answer
        for path, case in package.cases.items()
        if case.visibility is Visibility.SAMPLE and case.answer
    }
    for folder, wanted in (
        ("sample", Verdict.AC),
        ("valid_output", Verdict.AC),
        ("invalid_output", Verdict.WA),
    ):
        outputs = (samples if folder == "sample" else {}) | _data_files(package, folder, "out")
        if outputs:
            bench.on_step(f"Checking the outputs in data/{folder}")
            got = _rulings(package, bench, outputs)
            faults = [f"{path} gets {got[path]}." for path in got if got[path] != wanted]
            amount = plural("{count:,} output", "{count:,} outputs", len(outputs))
            expected, actual = f"{wanted} for {amount}", f"{wanted} for {len(got) - len(faults)}"
            yield _judged(f"data/{folder}", expected, actual, faults)


def _rulings(package: Package, bench: Workbench, outputs: Mapping[str, File]) -> dict[str, str]:
    flags = package.metadata.validator_flags
    own_rules = {
        path: CaseRules(validator_args=flags + package.groups.of_case(path).output_validator_args)
        for path in outputs
    }
    rules = package.rules.model_copy(update={"cases": own_rules})
    rulings = dict.fromkeys(outputs, "no verdict, since it lacks its .in or .ans")
    with open_validators(bench.host, Task.of(package.limits, rules, [], package.fetch)) as checker:
        for path, output in outputs.items():
            given, answer = (package.files.get(f"data/{path}.{end}") for end in ("in", "ans"))
            if given and answer:
                case = Case(0, Visibility.HIDDEN, given.locate, answer.locate, path)
                rulings[path] = checker.check(case, output.read()).verdict
    return rulings


def _check_example(package: Package, bench: Workbench, example: Example) -> Finding:
    expected = expectations.expectation(example)
    if not expected:
        details = ["Neither its folder nor submissions.yaml says what it should get."]
        return Finding(example.name, Status.NOT_RUN, details=details)
    try:
        _, judgement = bench.judge(package, example, package.limits, run_all=not example.is_lenient)
    except NotRunnableError as error:
        return Finding(example.name, Status.NOT_RUN, expected, details=[str(error)])
    actual = [judgement.verdict.value]
    if judgement.points is not None:
        actual.append(f"{judgement.points:g} points")
    if judgement.time_ms is not None:
        actual.append(f"{judgement.time_ms} ms")
    faults = expectations.unmet(package, example, judgement)
    is_too_slow = faults and any(case.verdict is Verdict.TLE for case in judgement.cases)
    if is_too_slow and (faster := under_pypy(example)):
        second = _check_example(package, bench, faster)
        if second.status is Status.PASSED:
            return replace(second, actual=f"{second.actual}, but only under PyPy")
    return _judged(example.name, expected, ", ".join(actual), faults)
