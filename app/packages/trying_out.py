"""Checks that a right answer is accepted, before a problem or its new tests are stored."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache

from app.domain.errors import InvalidInputError
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined, say
from app.files.names import listing, shown_name
from app.judge.compiling import Compilation
from app.judge.grading import judge_program, score_cases
from app.judge.package_programs import PackageProgramError
from app.judge.results import CaseResult, with_output
from app.judge.scoring.totals import GivenRulings
from app.judge.scoring.tree import ScoringError
from app.judge.task import Case, Task
from app.judge.validating import Ruling, open_validators
from app.packages.causes import process_causes
from app.packages.examples import Example
from app.packages.package import Package
from app.packages.workbench import NotRunnableError, Workbench

# For the reference program, and again for the answer files.
MOST_SECONDS = 60
MOST_PROGRAMS_COMPILED = 5
MOST_CASES_NAMED = 20
SHOWN_LENGTH = 2000


class _OutOfTimeError(Exception):
    pass


def has_something_to_try(package: Package) -> bool:
    return bool(package.judges or package.accepted or package.supplement.checks_inputs)


def try_out(package: Package, bench: Workbench, paths: Collection[str]) -> list[Wording]:
    """Warnings on the cases at these paths. Refuses a problem that cannot judge a right answer."""
    task = package.task_on(set(paths), package.limits)
    if not task.cases:
        return []
    names = [case.name for case in package.cases.values()]
    warnings: list[Wording] = []
    results = [
        result
        for examples in _one_for_each_driver(package) or [package.accepted]
        for result in _judge_reference(package, examples, bench, task, names, warnings)
    ]
    verdicts = {result.verdict for result in results}
    if not package.judges or Verdict.AC in verdicts:
        return warnings
    if package.rules.interactive:
        return [*warnings, say("The output validator has not been seen to accept any program.")]
    # What a validator wants in an answer file need not be what a program prints.
    rulings = _judge_answer_files(bench, task, names)
    if rulings and all(each.verdict is Verdict.WA for each in rulings.values()):
        case_id, ruling = next(iter(rulings.items()))
        cause = say("The output validator rejects the answer files themselves.")
        if verdicts == {Verdict.WA} and len(task.cases) == len(names):
            said = with_output(cause, ruling.judge_message)
            raise _cannot_judge(said, names[case_id])
        warnings.append(cause)
    return warnings


def accepts_answer_files(package: Package, bench: Workbench) -> bool:
    """Whether the output validator does, which shows that it works without compiling an example."""
    if package.rules.interactive:
        return False
    task = package.task(package.limits)
    try:
        rulings = _judge_answer_files(bench, task, [case.name for case in package.cases.values()])
    except InvalidInputError:
        return False
    return bool(rulings) and all(each.verdict is Verdict.AC for each in rulings.values())


def choose_reference(
    package: Package, examples: Sequence[Example], bench: Workbench
) -> tuple[Example, Compilation] | None:
    """The first that works here. Failing that, the first that compiles, or else the first.

    A bank's solutions were written for other compilers: `void main`, `gets`, Python 2. Only a
    crash on the first known test passes one over, so that a bad new test is still found out.
    """
    answered = (path for path, case in package.cases.items() if case.answer)
    task = package.task_on({next(answered, min(package.cases))}, package.limits)
    runnable = [each for each in examples if each.program.language][:MOST_PROGRAMS_COMPILED]
    failed = []
    for example in runnable:
        with suppress(NotRunnableError):
            compilation = bench.compile(example, task)
            if compilation.build and (
                len(runnable) == 1
                or judge_program(bench.host, compilation, task).verdict is not Verdict.RE
            ):
                return example, compilation
            failed.append((example, compilation))
    return min(failed, key=lambda each: each[1].build is None, default=None)


def _one_for_each_driver(package: Package) -> list[list[Example]]:
    first: dict[str, list[Example]] = {}
    for example in package.accepted:
        if driver := package.rules.drivers.get(example.program.language or ""):
            first.setdefault(repr(driver), [example])
    return list(first.values())


def _judge_reference(
    package: Package,
    examples: Sequence[Example],
    bench: Workbench,
    task: Task,
    names: Sequence[str],
    warnings: list[Wording],
) -> Sequence[CaseResult]:
    example, compilation = choose_reference(package, examples, bench) or (None, None)
    if not (example and compilation and compilation.build):
        if example and compilation and example.program.language in task.rules.drivers:
            warning = say("The reference program {name} does not compile with its driver.")
            warning = warning.format(name=shown_name(example.program.name))
            warnings.append(with_output(warning, compilation.output[:SHOWN_LENGTH]))
        elif examples:
            warnings.append(say("The answers are not checked: no reference program compiles here."))
        return []
    label, results = shown_name(example.program.name), list[CaseResult]()
    deadline = time.monotonic() + MOST_SECONDS

    def report(so_far: Sequence[CaseResult]) -> None:
        results[:] = so_far
        bench.on_step(f"Running {example.name}: {len(so_far)} of {len(task.cases)}")
        if time.monotonic() > deadline and len(so_far) < len(task.cases):
            raise _OutOfTimeError

    try:
        judgement = judge_program(bench.host, compilation, task, report, run_all=True)
    except _OutOfTimeError:
        warning = say("In {seconds} s, {name} was tried on only {done:,} of {count:,} cases.")
        counts = {"done": len(results), "count": len(task.cases)}
        warnings.append(warning.format(seconds=MOST_SECONDS, name=label, **counts))
    else:
        for result in judgement.cases:
            if result.fault:
                raise _cannot_judge(result.fault, names[result.case_id])
    if disagreements := _disagreements(label, results, names):
        warnings += disagreements + process_causes(package, example)
    return results


def _disagreements(
    program: str, results: Sequence[CaseResult], names: Sequence[str]
) -> list[Wording]:
    failed = defaultdict(list)
    for result in results:
        if result.verdict is not Verdict.AC:
            failed[result.verdict].append(result)
    warnings = []
    for verdict, (first, *others) in failed.items():
        warning = say("The reference program {name} gets {verdict} on {cases}.")
        if verdict is Verdict.WA:
            warning = say("The reference program {name} disagrees with the answer of {cases}.")
        cases = listing([names[each.case_id] for each in (first, *others)], MOST_CASES_NAMED)
        parts = [warning.format(name=program, verdict=verdict, cases=cases)]
        if first.message:
            place = shown_name(names[first.case_id])
            parts.append(say("{place}: {cause}", place=place, cause=first.message))
        warnings.append(joined(parts))
    return warnings


def _judge_answer_files(bench: Workbench, task: Task, names: Sequence[str]) -> dict[int, Ruling]:
    """As if a program had printed them. By case id."""
    rulings: dict[int, Ruling] = {}
    deadline = time.monotonic() + MOST_SECONDS
    try:
        with open_validators(bench.host, task) as validators, suppress(_OutOfTimeError):

            @cache
            def rule(case: Case) -> Ruling:
                bench.on_step(f"Checking the answer of {names[case.id]}")
                if time.monotonic() > deadline:
                    raise _OutOfTimeError
                if not (answer := case.read_expected()).strip():
                    return Ruling(Verdict.WA)
                ruling = rulings[case.id] = validators.check(case, answer)
                if ruling.fault:
                    fault = with_output(ruling.fault, ruling.judge_message)
                    raise _cannot_judge(fault, names[case.id])
                return ruling

            score_cases(bench.host, task, list(task.cases), GivenRulings(rule))
    except (PackageProgramError, ScoringError) as fault:
        blamed = fault.case if isinstance(fault, ScoringError) else None
        raise _cannot_judge(fault.message, names[(blamed or task.cases[0]).id]) from fault
    return rulings


def _cannot_judge(fault: Wording, case_name: str) -> InvalidInputError:
    cause = say("The problem cannot judge a right answer to {case}. {why}")
    return InvalidInputError("cannot-judge", cause, case=shown_name(case_name), why=fault)
