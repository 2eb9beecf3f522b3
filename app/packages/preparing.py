"""Finds out what only running a package's programs can tell."""

from collections.abc import Collection

from app.domain.errors import InvalidInputError
from app.domain.limits import describe_size
from app.domain.text import excerpt
from app.domain.wording import Wording, plural, say
from app.files.names import listing, shown_name
from app.judge.failures import diagnose
from app.judge.package_programs import PackageProgramError
from app.judge.results import with_output
from app.judge.running import open_program
from app.packages import bounds, calibrating
from app.packages.examples import Example
from app.packages.files import File, PackageFileError, Spool
from app.packages.package import Package, read_package
from app.packages.programs import Program, input_validators
from app.packages.pypy import with_pypy_where_needed
from app.packages.tidying import tidy
from app.packages.trying_out import choose_reference, try_out
from app.packages.verifying import refused_inputs
from app.packages.workbench import NotRunnableError, Workbench

SHOWN_BYTES = 2000


def prepare(
    package: Package,
    bench: Workbench,
    spool: Spool,
    notes: list[Wording],
    warnings: list[Wording] | None = None,
) -> dict[str, File]:
    """The files to add or replace: missing answers, and a supplement with the findings.

    Without a list for `warnings`, they go among the notes.
    """
    supplement = package.supplement
    for program in package.judges:
        try:
            built = bench.build(package, program)
        except PackageProgramError as error:
            raise _not_built(program, error) from error
        if built.language != program.language:
            supplement = supplement.but(
                languages={**supplement.languages, program.path: built.language}
            )
    found = _answers(package, bench, spool, notes) | supplement.as_files(spool)
    package = read_package({**package.files, **found}, [])
    warnings = notes if warnings is None else warnings
    return found | calibrating.calibrated(package, bench, notes, warnings).as_files(spool)


def prepare_and_try(
    package: Package,
    bench: Workbench,
    spool: Spool,
    notes: list[Wording],
    warnings: list[Wording],
    paths: Collection[str] | None = None,
) -> dict[str, File]:
    """Also judges a right answer to the cases at these paths, by default to all."""
    made = prepare(package, bench, spool, notes, warnings) if package.needs_preparing else {}
    tried = set(package.cases if paths is None else paths)
    if package.supplement.checks_inputs:
        warnings += _input_warnings(package, bench, tried)
    if not package.judges:
        tried -= set(package.unanswered)
    package = read_package({**package.files, **made}, [])
    doubts = try_out(package, bench, tried)
    # The first accepted example has just passed, unless there are doubts.
    untried = package.accepted[0 if doubts else 1 :] if tried else []
    task = package.task_on(tried, package.limits)
    supplement = with_pypy_where_needed(package.supplement, bench, task, untried, notes)
    if supplement != package.supplement:
        made |= supplement.as_files(spool)
        if doubts:
            doubts = try_out(read_package({**package.files, **made}, []), bench, tried)
    warnings += doubts
    return made


def _not_built(program: Program, error: PackageProgramError) -> PackageFileError:
    why = Wording(error.message.en[:SHOWN_BYTES], error.message.zh[:SHOWN_BYTES])
    return PackageFileError("build-failed", say("it cannot be built. {why}", why=why), program.path)


def _input_warnings(package: Package, bench: Workbench, paths: Collection[str]) -> list[Wording]:
    """Refuses an input validator that cannot be built, or finds none of the tests valid."""
    inputs = {path: case.input for path, case in package.cases.items() if path in paths}
    warnings = []
    for validator in input_validators(package.files, package.supplement):
        try:
            refused = refused_inputs(package, bench, validator, inputs)
        except PackageProgramError as error:
            raise _not_built(validator, error) from error
        if not refused:
            continue
        names = listing([package.cases[path].name for path in refused])
        cause = say("The input validator refuses {names}.", names=names)
        if len(refused) == len(package.cases):
            cause = say("The input validator refuses every test. Is its convention right?")
            raise InvalidInputError(
                "inputs-invalid", with_output(cause, next(iter(refused.values())))
            )
        warnings.append(with_output(cause, next(iter(refused.values()))))
    return warnings


def _answers(
    package: Package, bench: Workbench, spool: Spool, notes: list[Wording]
) -> dict[str, File]:
    if not package.unanswered:
        return {}
    if package.rules.interactive:
        # A dialogue has no output to keep.
        return {f"data/{path}.ans": spool.add_text("") for path in package.unanswered}
    chosen, limits = choose_reference(package, package.accepted, bench), package.limits
    reference = chosen[0] if chosen else min(package.accepted, key=_is_foreign)
    label = shown_name(reference.program.name)
    try:
        compilation = chosen[1] if chosen else bench.compile(reference, package.task(limits))
    except NotRunnableError as error:
        cause = say("the reference program cannot run: {why}", why=error.message)
        raise PackageFileError(error.code, cause, label) from error
    if compilation.build is None:
        raise PackageFileError("build-failed", compilation.why_failed(SHOWN_BYTES), label)
    answers: dict[str, File] = {}
    room = bounds.MAX_UNPACKED_BYTES
    with open_program(bench.host, compilation.build) as program:
        for path in package.unanswered:
            case = package.cases[path]
            bench.on_step(f"Solving {case.name}")
            run = program.run(
                case.input.locate(), limits, args=package.rules.of_case(case.place).args
            )
            if failure := diagnose(run, compilation.build.toolchain.language, limits):
                cause = say("The reference program gets {verdict} on {case}. {why}")
                why = with_output(failure.message, excerpt(run.stderr, SHOWN_BYTES))
                facts = {"verdict": failure.verdict, "case": shown_name(case.name), "why": why}
                raise InvalidInputError("reference-failed", cause, **facts)
            if (room := room - len(run.stdout)) < 0:
                limit = describe_size(bounds.MAX_UNPACKED_BYTES)
                cause = say("The answers together are past the limit of {limit}.", limit=limit)
                raise InvalidInputError("answers-size", cause)
            # What a program prints is in no other encoding: it is UTF-8, or not text.
            answers[f"data/{path}.ans"], _ = tidy(spool.add([run.stdout]), "utf-8", spool)
    if not any(answer.size for answer in answers.values()):
        cause = say("the reference program prints nothing on any input.")
        raise PackageFileError("reference-silent", cause, label)
    note = plural(
        "{name} made {count:,} answer.", "{name} made {count:,} answers.", len(answers), name=label
    )
    notes.append(note)
    return answers


def _is_foreign(example: Example) -> bool:
    return example.program.language is None
