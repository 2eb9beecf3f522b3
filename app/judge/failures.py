"""Step three: says in plain words why a run did not end well."""

import re
import signal
from dataclasses import dataclass

from app.domain.limits import KIB, Limits, describe_size
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.judge.checking import Checker
from app.judge.running import STDERR_BYTES, Program, wall_limit_ms
from app.languages.catalog import Language
from app.sandbox import Profile, RunResult, StopReason

LAST_WORDS_BYTES = 256 * KIB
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
    "The stack outgrew the memory limit of {limit} MiB: the recursion is endless or too deep, "
    "or a local array is too large."
)
USED_TOO_MUCH = say("The program used more than the memory limit of {limit} MiB.")
ASKED_TOO_MUCH = say("The program asked for more than the memory limit of {limit} MiB.")
STOPPED_WITH_ERROR = say("The program stopped with an error: {error}")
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
    if failure := diagnose(run, program.build.toolchain.language, limits):
        return failure
    mismatch = checker.mismatch(run.stdout, expected)
    return Failure(Verdict.WA, mismatch) if mismatch else None


def diagnose(result: RunResult, language: Language, limits: Limits) -> Failure | None:
    """None if the program ended normally within its limits."""
    if result.succeeded:
        return None
    if result.stopped_for in (None, StopReason.MEMORY):
        # The JVM reports a full heap on standard output.
        last_words = result.stderr[-LAST_WORDS_BYTES:] + b"\n" + result.stdout[-200:]
        said = last_words.decode(errors="replace")
        if shortage := _out_of_memory(result, language, said):
            return Failure(Verdict.MLE, shortage.format(limit=limits.memory_mb))
        return Failure(Verdict.RE, _crash(result, language, said))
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


def _out_of_memory(result: RunResult, language: Language, said: str) -> Wording | None:
    if result.stack_overflow or (language.stack_overflow and language.stack_overflow.search(said)):
        return STACK_FULL
    if result.stopped_for is StopReason.MEMORY:
        return USED_TOO_MUCH
    runtime_says_so = language.out_of_memory and language.out_of_memory.search(said)
    return ASKED_TOO_MUCH if result.allocation_refused or runtime_says_so else None


def _crash(result: RunResult, language: Language, said: str) -> Wording:
    # Cut into short lines: the program chose this text, and could make a pattern slow with it.
    lines = "\n".join(line[:400] for line in said.splitlines()[-3000:])
    if language.crash_summary and (summaries := language.crash_summary.findall(lines)):
        return STOPPED_WITH_ERROR.format(error=_one_line(summaries[-1]))
    if result.signal == signal.SIGABRT and (thrown := UNCAUGHT_CPP.search(lines)):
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
