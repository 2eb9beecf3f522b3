"""Step three: says in plain words why a run did not end well."""

import re
import signal
from dataclasses import dataclass

from app.domain.limits import KIB, Limits, describe_size
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.judge.running import STDERR_BYTES, wall_limit_ms
from app.languages.catalog import Language
from app.sandbox import Profile, RunResult, StopReason

LAST_WORDS_BYTES = 256 * KIB
SIGNAL_CAUSES = {
    signal.SIGSEGV: "a segmentation fault: it used memory that is not its own, "
    "often through an array index out of range",
    signal.SIGBUS: "a bus error: it used an invalid address",
    signal.SIGFPE: "an arithmetic error, usually an integer division or remainder by zero",
    signal.SIGABRT: "an abort: a failed assertion, an uncaught exception or damaged heap memory",
    signal.SIGILL: "an illegal instruction, often from a function that ends without its return",
    signal.SIGTRAP: "a trap, often from a function that ends without its return",
}
UNCAUGHT_CPP = re.compile(r"terminate called after throwing an instance of '([^'\n]+)'")


@dataclass(frozen=True)
class Failure:
    verdict: Verdict
    # May quote the program, so it is as secret as the program's output.
    message: str


def diagnose(result: RunResult, language: Language, limits: Limits) -> Failure | None:
    """None if the program ended normally within its limits."""
    if result.succeeded:
        return None
    allowed = language.allowance.apply(limits)
    if result.stopped_for in (None, StopReason.MEMORY):
        # The JVM reports a full heap on standard output.
        last_words = result.stderr[-LAST_WORDS_BYTES:] + b"\n" + result.stdout[-200:]
        said = last_words.decode(errors="replace")
        return _out_of_memory(result, language, said, limits) or Failure(
            Verdict.RE, _crash(result, language, said)
        )
    confinement = Profile.RUN.value
    return {
        StopReason.CPU: Failure(
            Verdict.TLE, f"The program used more than {allowed.time_ms} ms of CPU time."
        ),
        StopReason.WALL: Failure(
            Verdict.TLE,
            f"The program was still waiting or sleeping after {wall_limit_ms(allowed.time_ms)} ms.",
        ),
        StopReason.STDOUT: Failure(
            Verdict.OLE, f"The program printed more than {describe_size(limits.output_kb * KIB)}."
        ),
        StopReason.STDERR: Failure(
            Verdict.OLE,
            f"The program printed more than {describe_size(STDERR_BYTES)} to standard error.",
        ),
        StopReason.FILES: Failure(
            Verdict.OLE,
            f"The program wrote more than {confinement.files} files, "
            f"or more than {describe_size(confinement.scratch_bytes)} to files.",
        ),
        StopReason.TASKS: Failure(
            Verdict.RE, f"The program started more than {confinement.tasks} threads."
        ),
    }[result.stopped_for]


def _out_of_memory(
    result: RunResult, language: Language, said: str, limits: Limits
) -> Failure | None:
    limit = f"the memory limit of {limits.memory_mb} MiB"
    if result.stack_overflow or (language.stack_overflow and language.stack_overflow.search(said)):
        return Failure(
            Verdict.MLE,
            f"The stack outgrew {limit}: the recursion is endless or too deep, "
            "or a local array is too large.",
        )
    if result.stopped_for is StopReason.MEMORY:
        return Failure(Verdict.MLE, f"The program used more than {limit}.")
    if result.allocation_refused or (
        language.out_of_memory and language.out_of_memory.search(said)
    ):
        return Failure(Verdict.MLE, f"The program asked for more than {limit}.")
    return None


def _crash(result: RunResult, language: Language, said: str) -> str:
    if language.crash_summary and (summaries := language.crash_summary.findall(said)):
        return f"The program stopped with an error: {_one_line(summaries[-1])}"
    if result.signal == signal.SIGABRT and (thrown := UNCAUGHT_CPP.search(said)):
        return f"The program threw {_one_line(thrown[1])}, and nothing caught it."
    if result.signal == signal.SIGSEGV and result.null_pointer:
        return (
            "The program crashed with a segmentation fault: it used a null pointer, "
            "or an address near zero (SIGSEGV)."
        )
    if result.signal in SIGNAL_CAUSES:
        number = signal.Signals(result.signal)
        return f"The program crashed with {SIGNAL_CAUSES[number]} ({number.name})."
    if result.signal:
        return (
            f"The program was ended by signal {result.signal} ({signal.strsignal(result.signal)})."
        )
    return f"The program exited with code {result.exit_code}; a correct program exits with 0."


def _one_line(text: str) -> str:
    return " ".join(printable(text[:300]).split())
