"""What a compiler may use, and the words for a compiler that was stopped."""

from app.domain.limits import MIB
from app.domain.wording import Wording, plural, say
from app.judge.rules import ProgramLimits
from app.sandbox import RunLimits, RunResult, StopReason

COMPILER_MEMORY_MB = 1024
COMPILER_MESSAGE_BYTES = 1 * MIB
OWN_LIMITS = ProgramLimits()


def compiler_limits(seconds: int, stated: ProgramLimits = OWN_LIMITS) -> RunLimits:
    seconds = stated.compilation_seconds or seconds
    return RunLimits(
        cpu_ms=seconds * 1000,
        wall_ms=seconds * 4000,
        memory_bytes=(stated.compilation_memory_mb or COMPILER_MEMORY_MB) * MIB,
        stdout_bytes=COMPILER_MESSAGE_BYTES,
        stderr_bytes=COMPILER_MESSAGE_BYTES,
        stack_bytes=64 * MIB,
    )


def why_it_failed(result: RunResult, limits: RunLimits) -> Wording:
    seconds, memory_mb = limits.cpu_ms // 1000, limits.memory_bytes // MIB
    match result.stopped_for:
        case None:
            return say("The program does not compile.")
        case StopReason.CPU | StopReason.WALL:
            return plural(
                "Compiling took more than {count} second.",
                "Compiling took more than {count} seconds.",
                seconds,
            )
        case StopReason.MEMORY:
            return say("Compiling took more than {limit} MiB of memory.", limit=memory_mb)
        case StopReason.STDOUT | StopReason.STDERR:
            return say("The compiler printed too many messages.")
        case StopReason.FILES | StopReason.TASKS:
            return say("Compiling made too many files or processes, or files too large.")
