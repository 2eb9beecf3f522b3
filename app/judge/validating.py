"""Step four for any problem: the default validator, or a package's own."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from app.domain.limits import KIB
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.judge.checking import read_float
from app.judge.package_programs import OpenPackageProgram, open_package_program
from app.judge.results import KEPT_OUTPUT_BYTES, with_output
from app.judge.task import Case, Task
from app.sandbox import RunResult, SandboxHost, StopReason

ACCEPT, REJECT = 42, 43
VERDICTS = {ACCEPT: Verdict.AC, REJECT: Verdict.WA}
REJECTED = say("The answer is wrong.")
LIMITS = {
    StopReason.CPU: say("cpu"),
    StopReason.WALL: say("wall"),
    StopReason.MEMORY: say("memory"),
    StopReason.STDOUT: say("stdout"),
    StopReason.STDERR: say("stderr"),
    StopReason.FILES: say("files"),
    StopReason.TASKS: say("tasks"),
}


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    # As secret as the case's expected output.
    message: Wording | None = None
    # What the validator wrote for the student. As secret as the case's input.
    team_message: Wording | None = None
    judge_message: str | None = None
    # From score.txt and score_multiplier.txt.
    score: float | None = None
    multiplier: float | None = None
    # Why the verdict is JE.
    fault: Wording | None = None

    def as_fault(self, cause: Wording) -> "Ruling":
        return Ruling(Verdict.JE, judge_message=self.judge_message, fault=cause)


@dataclass(frozen=True)
class Validators:
    task: Task
    programs: Sequence[OpenPackageProgram]

    def check(self, case: Case, output: bytes) -> Ruling:
        if not self.programs:
            mismatch = self.task.checker_for(case).mismatch(output, case.read_expected())
            return Ruling(Verdict.WA if mismatch else Verdict.AC, mismatch)
        ruling = Ruling(Verdict.AC)
        for validator in self.programs:
            run = validator.run(output, self.arguments(validator, case))
            ruling = _combined(ruling, ruling_of(validator, run))
            if ruling.verdict is not Verdict.AC:
                break
        return ruling

    def arguments(self, validator: OpenPackageProgram, case: Case) -> list[str]:
        """Also puts the case's two files where the arguments say."""
        sandbox = validator.program.sandbox
        folder = sandbox.lend({"case.in": case.input(), "case.ans": case.expected()})
        paths = (folder / "case.in", folder / "case.ans", f"{sandbox.scratch_dir}/")
        return [*map(str, paths), *self.task.rules.validator_args_of(case.name)]


@contextmanager
def open_validators(host: SandboxHost, task: Task) -> Iterator[Validators]:
    """Raises `PackageProgramError` if one cannot be built."""
    with ExitStack() as stack:
        programs = [
            stack.enter_context(open_package_program(host, each, task.fetch, task.rules.limits))
            for each in task.rules.validators
        ]
        yield Validators(task, programs)


def ruling_of(validator: OpenPackageProgram, run: RunResult) -> Ruling:
    sandbox = validator.program.sandbox

    def text(name: str) -> str | None:
        data = sandbox.read_left(name, KEPT_OUTPUT_BYTES + 1) or b""
        return excerpt(data, KEPT_OUTPUT_BYTES).strip() or None

    for_team = text("teammessage.txt")
    team_message = Wording(for_team, for_team) if for_team else None
    verdict = None if run.stopped_for or run.signal else VERDICTS.get(run.exit_code)
    ruling = Ruling(
        verdict or Verdict.JE,
        team_message or (REJECTED if verdict is Verdict.WA else None),
        team_message,
        text("judgemessage.txt"),
    )
    if verdict is None:
        wanted = say("{first} or {second}", first=ACCEPT, second=REJECT)
        return ruling.as_fault(describe_fault(validator.name, run, wanted))
    numbers = []
    for name in ("score.txt", "score_multiplier.txt"):
        data = sandbox.read_left(name, KIB)
        numbers.append(None if data is None else read_float(data.strip()))
        if data is not None and numbers[-1] is None:
            cause = say("{name} wrote a {file} that is not one number.")
            return ruling.as_fault(cause.format(name=validator.name, file=name))
    return replace(ruling, score=numbers[0], multiplier=numbers[1])


def describe_fault(name: str, run: RunResult, wanted_code: int | Wording) -> Wording:
    if run.stopped_for:
        cause = say("{name} passed its {limit} limit.", name=name, limit=LIMITS[run.stopped_for])
    elif run.signal:
        cause = say("{name} was ended by signal {signal}.", name=name, signal=run.signal)
    else:
        cause = say("{name} exited with code {code}, not {wanted}.")
        cause = cause.format(name=name, code=run.exit_code, wanted=wanted_code)
    return with_output(cause, excerpt(run.stderr[-KIB:], KIB))


def _combined(earlier: Ruling, later: Ruling) -> Ruling:
    said = "\n".join(filter(None, (earlier.judge_message, later.judge_message)))
    if later.verdict is not Verdict.AC:
        return replace(later, judge_message=said or None)
    return Ruling(
        Verdict.AC,
        later.message or earlier.message,
        later.team_message or earlier.team_message,
        said or None,
        earlier.score if later.score is None else later.score,
        earlier.multiplier if later.multiplier is None else later.multiplier,
    )
