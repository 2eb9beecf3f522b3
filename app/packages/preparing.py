"""Finds out what only running a package's programs can tell."""

from app.domain.errors import InvalidFileError, InvalidInputError
from app.domain.limits import describe_size
from app.domain.text import counted, excerpt
from app.files.names import shown_name
from app.judge.failures import diagnose
from app.judge.package_programs import PackageProgramError
from app.judge.running import open_program
from app.packages import bounds, calibrating
from app.packages.examples import Example
from app.packages.files import File, Spool
from app.packages.package import Package, read_package
from app.packages.tidying import tidy
from app.packages.workbench import NotRunnableError, Workbench

SHOWN_BYTES = 2000


def prepare(package: Package, bench: Workbench, spool: Spool, notes: list[str]) -> dict[str, File]:
    """The files to add or replace: missing answers, and a supplement with the findings."""
    supplement = package.supplement
    for program in package.judges:
        try:
            built = bench.build(package, program)
        except PackageProgramError as error:
            cause = f"it cannot be built. {str(error)[:SHOWN_BYTES]}"
            raise InvalidFileError(cause, file=shown_name(program.path)) from error
        if built.language != program.language:
            supplement = supplement.but(
                languages={**supplement.languages, program.path: built.language}
            )
    found = _answers(package, bench, spool, notes) | supplement.as_files(spool)
    package = read_package({**package.files, **found}, [])
    return found | calibrating.calibrated(package, bench, notes).as_files(spool)


def _answers(package: Package, bench: Workbench, spool: Spool, notes: list[str]) -> dict[str, File]:
    if not package.unanswered:
        return {}
    reference, limits = min(package.accepted, key=_is_foreign), package.limits
    label = shown_name(reference.program.name)
    try:
        compilation = bench.compile(reference, package.task(limits))
    except NotRunnableError as error:
        raise InvalidFileError(f"the reference program cannot run: {error}", file=label) from error
    if compilation.build is None:
        cause = compilation.message.en if compilation.message else ""
        raise InvalidFileError(f"{cause}\n{compilation.output[:SHOWN_BYTES]}".strip(), file=label)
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
                said = excerpt(run.stderr, SHOWN_BYTES)
                raise InvalidInputError(
                    f"The reference program gets {failure.verdict} on {shown_name(case.name)}. "
                    f"{failure.message.en}\n{said}".strip()
                )
            if (room := room - len(run.stdout)) < 0:
                limit = describe_size(bounds.MAX_UNPACKED_BYTES)
                raise InvalidInputError(f"The answers together are past the limit of {limit}.")
            answers[f"data/{path}.ans"], _ = tidy(spool.add([run.stdout]), spool)
    if not any(answer.size for answer in answers.values()):
        raise InvalidFileError("the reference program prints nothing on any input.", file=label)
    notes.append(f"{label} made {counted(len(answers), 'answer')}.")
    return answers


def _is_foreign(example: Example) -> bool:
    return example.program.language is None
