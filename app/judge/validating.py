"""Step four for any problem: the default validator, or a package's own."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from app.domain.limits import KIB, MIB
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.judge import conventions
from app.judge.checking import read_float
from app.judge.package_programs import OpenPackageProgram, open_package_program
from app.judge.results import KEPT_OUTPUT_BYTES, with_output
from app.judge.rules import Convention
from app.judge.task import Case, Data, Task
from app.sandbox import RunResult, SandboxHost, StopReason

ACCEPT, REJECT = 42, 43
VERDICTS = {ACCEPT: Verdict.AC, REJECT: Verdict.WA}
REJECTED = say("The answer is wrong.")
PARTLY_RIGHT = say("The answer is only partly right.")
MAX_INTERACTOR_OUTPUT_MB = 64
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
    # What a wrong answer earns all the same, as a share of what the case is worth.
    partial_credit: float = 0

    @property
    def earns_something(self) -> bool:
        return self.verdict is Verdict.AC or self.partial_credit > 0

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
        return self._ask(self.programs, case, output, Ruling(Verdict.AC))

    def check_after_interaction(self, case: Case, accepted: Ruling) -> Ruling:
        """Has any checkers judge what the interactor wrote for them."""
        interactor, *checkers = self.programs
        if not checkers:
            return accepted
        most = MAX_INTERACTOR_OUTPUT_MB * MIB
        output = interactor.program.sandbox.read_left(conventions.INTERACTOR_OUTPUT, most + 1)
        if output and len(output) > most:
            cause = say("{name} wrote more than {limit} MiB for the checker.")
            return accepted.as_fault(
                cause.format(name=interactor.name, limit=MAX_INTERACTOR_OUTPUT_MB)
            )
        return self._ask(checkers, case, output or b"", accepted)

    def arguments(
        self, validator: OpenPackageProgram, case: Case, output: bytes = b""
    ) -> list[str]:
        """Also puts the files where the arguments say."""
        sandbox, flags = validator.program.sandbox, self.task.rules.validator_args_of(case.name)
        if validator.convention is Convention.KATTIS:
            folder = sandbox.lend({"case.in": case.input(), "case.ans": case.expected()})
            paths = (folder / "case.in", folder / "case.ans", f"{sandbox.scratch_dir}/")
            return [*map(str, paths), *flags]
        call, files = conventions.CALLS[validator.convention], _files(case, output)
        folder = sandbox.lend({} if call.placed else files)
        values = {role: str(folder / role) for role in files}
        values["full_score"] = conventions.full_score_in(flags)
        return [each.format(**values) for each in call.arguments]

    def ruling_of(self, validator: OpenPackageProgram, case: Case, run: RunResult) -> Ruling:
        if validator.convention is Convention.KATTIS:
            return _kattis_ruling(validator, run)
        rules = self.task.rules
        ruling = _foreign_ruling(validator, run, rules.validator_args_of(case.name))
        if ruling.score is not None and not rules.gives_points:
            cause = say("{name} gave points, but nothing says how many a right answer gets.")
            return ruling.as_fault(cause.format(name=validator.name))
        return ruling

    def _ask(
        self, checkers: Sequence[OpenPackageProgram], case: Case, output: bytes, ruling: Ruling
    ) -> Ruling:
        for checker in checkers:
            arguments = self.arguments(checker, case, output)
            if checker.convention is Convention.KATTIS:
                run = checker.run(output, arguments)
            else:
                names, files = conventions.CALLS[checker.convention].placed, _files(case, output)
                run = checker.run(b"", arguments, {names[role]: files[role] for role in names})
            ruling = _combined(ruling, self.ruling_of(checker, case, run))
            if ruling.verdict is not Verdict.AC:
                break
        return ruling


@contextmanager
def open_validators(host: SandboxHost, task: Task) -> Iterator[Validators]:
    """Raises `PackageProgramError` if one cannot be built."""
    with ExitStack() as stack:
        programs = [
            stack.enter_context(open_package_program(host, each, task.fetch, task.rules.limits))
            for each in task.rules.validators
        ]
        yield Validators(task, programs)


def _files(case: Case, output: bytes) -> dict[str, Data]:
    return {"input": case.input(), "output": output, "answer": case.expected()}


def _foreign_ruling(validator: OpenPackageProgram, run: RunResult, flags: Sequence[str]) -> Ruling:
    """All that such a program says is for instructors: its messages quote the answer."""

    def left(name: str) -> bytes:
        return validator.program.sandbox.read_left(name, KEPT_OUTPUT_BYTES + 1) or b""

    said = b"\n".join(filter(None, (run.stderr, run.stdout, left(conventions.MESSAGE_FILE))))
    message = excerpt(said, KEPT_OUTPUT_BYTES).strip() or None
    rejected = Ruling(Verdict.WA, REJECTED, judge_message=message)
    if run.stopped_for or run.signal:
        return rejected.as_fault(describe_fault(validator.name, replace(run, stderr=b""), 0))
    stdout, stderr, score = (
        each.decode(errors="replace")
        for each in (run.stdout, run.stderr, left(conventions.SCORE_FILE))
    )
    # Python and Java exit with 1 after an uncaught error, which would pass for a rejection.
    crash_report = validator.program.build.toolchain.language.crash_report
    if run.exit_code and crash_report and crash_report.search(stderr[-KEPT_OUTPUT_BYTES:]):
        return rejected.as_fault(say("{name} crashed.", name=validator.name))
    full_score = conventions.full_score_in(flags)
    ending = conventions.Ending(run.exit_code, stdout, stderr, score, full_score)
    outcome = conventions.CALLS[validator.convention].read(ending)
    if outcome is None:
        cause = say(
            "{name} failed, or gave a score that is out of range. It was called as {convention}, "
            "and exited with code {code}."
        )
        facts = {"convention": validator.convention.value, "code": run.exit_code}
        return rejected.as_fault(cause.format(name=validator.name, **facts))
    if outcome.share == 1:
        return Ruling(Verdict.AC, judge_message=message, score=outcome.points)
    if outcome.share:
        return replace(rejected, message=PARTLY_RIGHT, partial_credit=outcome.share)
    return rejected


def _kattis_ruling(validator: OpenPackageProgram, run: RunResult) -> Ruling:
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
