"""Step three: says in plain words why a run did not end well."""

import re
import signal
from dataclasses import dataclass

from app.domain.limits import KIB, Limits, describe_size
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.judge.checking import Checker
from app.judge.crash_reports import CrashReport, last_report, last_words, lost_a_thread
from app.judge.running import STDERR_BYTES, Program, wall_limit_ms
from app.languages.catalog import Language
from app.sandbox import Profile, RunResult, StopReason

UNCAUGHT_CPP = re.compile(r"terminate called after throwing an instance of '([^'\n]+)'")

STOPS = {
    StopReason.CPU: (
        Verdict.TLE,
        say("The program used more than {cpu} ms of CPU time."),
    ),
    StopReason.WALL: (
        Verdict.TLE,
        say("The program was still waiting or sleeping after {wall} ms."),
    ),
    StopReason.STDOUT: (
        Verdict.OLE,
        say("The program printed more than {stdout}."),
    ),
    StopReason.STDERR: (
        Verdict.OLE,
        say("The program printed more than {stderr} to standard error."),
    ),
    StopReason.FILES: (
        Verdict.OLE,
        say("The program wrote more than {files} files, or more than {scratch} to files."),
    ),
    StopReason.TASKS: (
        Verdict.RE,
        say("The program started more than {tasks} threads."),
    ),
}
STACK_FULL = say(
    "The stack outgrew the memory limit of {limit} MiB, or the size that its thread was given: "
    "the recursion is endless or too deep, or a local array is too large."
)
USED_TOO_MUCH = say("The program used more than the memory limit of {limit} MiB.")
ASKED_TOO_MUCH = say("The program asked for more than the memory limit of {limit} MiB.")
STOPPED_WITH_ERROR = say("The program stopped with an error: {error}")
THREAD_STOPPED = say("A thread of the program stopped with an error: {error}")
THREW = say("The program threw {error}, and nothing caught it.")
CRASHED = say("The program crashed with {cause} ({name}).")
SIGNALLED = say("The program was ended by signal {number}.")
EXITED = say("The program exited with code {code}; a correct program exits with 0.")
NULL_POINTER = say("a segmentation fault: it used a null pointer, or an address near zero")
SIGNAL_CAUSES = {
    signal.SIGSEGV: say(
        "a segmentation fault: it used memory that is not its own, "
        "often through an array index out of range"
    ),
    signal.SIGBUS: say("a bus error: it used an invalid address"),
    signal.SIGFPE: say("an arithmetic error, usually an integer division or remainder by zero"),
    signal.SIGABRT: say(
        "an abort: a failed assertion, an uncaught exception or damaged heap memory"
    ),
    signal.SIGILL: say(
        "an illegal instruction, often from a function that ends without its return"
    ),
    signal.SIGTRAP: say("a trap, often from a function that ends without its return"),
}


@dataclass(frozen=True)
class Failure:
    verdict: Verdict
    # May quote the program, so it is as secret as the program's output.
    message: Wording


def assess(
    program: Program, run: RunResult, expected: bytes, limits: Limits, checker: Checker
) -> Failure | None:
    """None if the run is accepted."""
    mismatch = checker.mismatch(run.stdout, expected) if run.succeeded else None
    if run.succeeded and not mismatch:
        return None
    failure = diagnose(run, program.build.toolchain.language, limits)
    return failure or (Failure(Verdict.WA, mismatch) if mismatch else None)


def diagnose(result: RunResult, language: Language, limits: Limits) -> Failure | None:
    """None if the program and all its threads ended normally within its limits.

    A thread's crash only explains a wrong output, so first check that of a run that succeeded.
    """
    if result.succeeded and not lost_a_thread(result, language):
        return None
    if result.stopped_for in (None, StopReason.MEMORY):
        report = last_report(result, language)
        if shortage := _out_of_memory(result, report):
            return Failure(Verdict.MLE, shortage.format(limit=limits.memory_mb))
        return Failure(Verdict.RE, _crash(result, report))
    verdict, message = STOPS[result.stopped_for]
    cpu_ms, confinement = language.allowance.apply(limits).time_ms, Profile.RUN.value
    return Failure(
        verdict,
        message.format(
            cpu=cpu_ms,
            wall=wall_limit_ms(cpu_ms),
            stdout=describe_size(limits.output_kb * KIB),
            stderr=describe_size(STDERR_BYTES),
            files=confinement.files,
            scratch=describe_size(confinement.scratch_bytes),
            tasks=confinement.tasks,
        ),
    )


def _out_of_memory(result: RunResult, report: CrashReport | None) -> Wording | None:
    if result.stack_overflow or (report and report.stack_overflow):
        return STACK_FULL
    if result.stopped_for is StopReason.MEMORY:
        return USED_TOO_MUCH
    runtime_says_so = report and report.out_of_memory
    return ASKED_TOO_MUCH if result.allocation_refused or runtime_says_so else None


def _crash(result: RunResult, report: CrashReport | None) -> Wording:
    if result.succeeded:
        return THREAD_STOPPED.format(error=_one_line(report.error) if report else "…")
    if report:
        return STOPPED_WITH_ERROR.format(error=_one_line(report.error))
    if result.signal == signal.SIGABRT and (thrown := UNCAUGHT_CPP.search(last_words(result))):
        return THREW.format(error=_one_line(thrown[1]))
    if result.signal in SIGNAL_CAUSES:
        number = signal.Signals(result.signal)
        is_null = number is signal.SIGSEGV and result.null_pointer
        return CRASHED.format(
            cause=NULL_POINTER if is_null else SIGNAL_CAUSES[number], name=number.name
        )
    if result.signal:
        return SIGNALLED.format(number=result.signal)
    return EXITED.format(code=result.exit_code)


def _one_line(text: str) -> str:
    return " ".join(printable(text[:300]).split())
