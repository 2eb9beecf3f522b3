"""What a sandboxed program may do and use, and how it ended."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum

from app.domain.errors import GridjudgeError
from app.domain.limits import MIB


class SandboxError(GridjudgeError):
    """The sandbox failed. This is never the fault of the program in it."""


class SandboxUnavailableError(SandboxError):
    """Programs cannot be confined on this machine. The message says why."""


@dataclass(frozen=True)
class Confinement:
    # May start processes and make folders.
    may_spawn: bool
    # Threads and processes alive at once.
    tasks: int
    files: int
    file_bytes: int
    scratch_bytes: int
    # For a sanitizer, which reserves terabytes at fixed addresses and reads its own memory map.
    instrumented: bool = False
    # Finds its files in the scratch folder, which is not emptied between runs.
    builds: bool = False
    # May start the programs in its scratch folder.
    runs_scratch: bool = False


class Profile(Enum):
    COMPILE = Confinement(
        may_spawn=True,
        tasks=256,
        files=5000,
        file_bytes=256 * MIB,
        scratch_bytes=512 * MIB,
        builds=True,
    )
    BUILD_SCRIPT = replace(COMPILE, runs_scratch=True)
    RUN = Confinement(
        may_spawn=False, tasks=64, files=64, file_bytes=16 * MIB, scratch_bytes=16 * MIB
    )
    SANITIZE = replace(RUN, instrumented=True)
    # A package's validators and grader, which may be shell scripts.
    VALIDATE = Confinement(
        may_spawn=True, tasks=128, files=1000, file_bytes=256 * MIB, scratch_bytes=256 * MIB
    )


@dataclass(frozen=True)
class RunLimits:
    cpu_ms: int
    wall_ms: int
    memory_bytes: int
    stdout_bytes: int
    stderr_bytes: int
    # None lets the stack take all of the memory.
    stack_bytes: int | None = None


class StopReason(StrEnum):
    """The limit that a program passed."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    STDOUT = "stdout"
    STDERR = "stderr"
    TASKS = "tasks"
    FILES = "files"


@dataclass(frozen=True)
class RunResult:
    stopped_for: StopReason | None
    # 0 when a signal ended the program.
    exit_code: int
    # 0 when the program exited.
    signal: int
    # User and system time of all its threads and processes.
    cpu_ms: int
    wall_ms: int
    # The most that was resident or swapped out at once.
    peak_kb: int
    # The kernel refused it a large block of memory.
    allocation_refused: bool
    # The first thread's stack grew to the memory limit, or it died of another's being full.
    stack_overflow: bool
    # Its last segmentation fault was at an address in the first page.
    null_pointer: bool
    # Each is cut at its limit.
    stdout: bytes
    stderr: bytes
    # `Run.stop` ended it.
    interrupted: bool = False
    # How much of `stdout` has been passed on to its partner.
    relayed_bytes: int = 0
    # It was forked from a waiting interpreter, whose start-up `cpu_ms` includes.
    forked: bool = False

    @property
    def succeeded(self) -> bool:
        return self.stopped_for is None and self.exit_code == 0 and self.signal == 0
