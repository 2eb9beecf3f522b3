"""One sandbox: a launcher process with its folders, which runs one program at a time."""

import errno
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from app.domain.limits import MIB
from app.domain.wording import say
from app.sandbox.files import add_files, output_file, read_start, read_tree, sealed_input
from app.sandbox.launcher_link import LauncherLink
from app.sandbox.process import Profile, RunLimits, RunResult, SandboxError
from app.sandbox.run import Pipes, Run
from app.sandbox.runtime_dir import remove_tree

# Runtimes reserve far more address space than they use. This only bounds the absurd.
SPARE_ADDRESS_SPACE = 64 * 1024 * MIB
BUSY_RETRIES = 100
# No file of a program can have this name.
CANNOT_PREPARE = say("Cannot prepare a program's files: {why}")
LENT_FOLDER = ".lent"


class Sandbox:
    """Made by `SandboxHost.open`. Use it from the thread that opened it."""

    def __init__(
        self, command: Sequence[str], profile: Profile, program_dir: Path, scratch_dir: Path
    ) -> None:
        # Read-only for the program.
        self.program_dir = program_dir
        # Its working directory, and the only place where it can write.
        self.scratch_dir = scratch_dir
        self._confinement = profile.value
        self._has_leftovers = False
        self._link = LauncherLink(command)
        self.landlock_abi = self._link.landlock_abi

    def run(
        self,
        command: Sequence[str],
        limits: RunLimits,
        *,
        stdin: bytes | Path = b"",
        environment: Mapping[str, str] | None = None,
    ) -> RunResult:
        with self.start(command, limits, stdin=stdin, environment=environment) as run:
            return run.wait()

    @contextmanager
    def start(
        self,
        command: Sequence[str],
        limits: RunLimits,
        *,
        stdin: bytes | Path | Pipes = b"",
        environment: Mapping[str, str] | None = None,
        files: Mapping[str, bytes | Path] | None = None,
    ) -> Iterator[Run]:
        """The program finds `files`, and nothing from an earlier run, in its working directory."""
        with ExitStack() as stack:
            try:
                placed = self._furnish_scratch(files or {})
                stdout, stderr = (stack.enter_context(output_file()) for _ in range(2))
                if not isinstance(stdin, Pipes):
                    streams = [stack.enter_context(sealed_input(stdin)), stdout, stderr]
                elif stdin.relayed:
                    streams = [stdin.incoming, stdout, stderr, stdin.outgoing]
                else:
                    streams = [stdin.incoming, stdin.outgoing, stderr]
            except OSError as error:
                raise SandboxError("sandbox-files", CANNOT_PREPARE, why=error) from error
            request = self._request(command, limits, environment or {}, placed)
            if failure := self._launch(request, streams):
                cause = say(
                    "Cannot start {name}: {why}.", name=command[0], why=os.strerror(failure)
                )
                raise SandboxError("program-start", cause)
            run = Run(self._link, limits, stdout, stderr, self._note_leftovers)
            try:
                yield run
            finally:
                if run.result is None:
                    self._link.stop()

    def lend(self, files: Mapping[str, bytes | Path]) -> Path:
        """Returns a read-only folder that holds these files until the next call."""
        remove_tree(self.program_dir / LENT_FOLDER)
        try:
            add_files(self.program_dir, {f"{LENT_FOLDER}/{name}": files[name] for name in files})
        except OSError as error:
            raise SandboxError("sandbox-files", CANNOT_PREPARE, why=error) from error
        return self.program_dir / LENT_FOLDER

    def read_left(self, name: str, limit: int) -> bytes | None:
        """The start of a file that the last run left in its working directory."""
        return read_start(self.scratch_dir / name, limit)

    def without_folders(self, text: bytes) -> bytes:
        """Makes paths relative: in this sandbox, and in the one that a build came from."""
        root = re.escape(bytes(self.scratch_dir.parent.parent))
        return re.sub(root + rb"/[0-9a-f]+/(program|scratch)/", b"", text)

    def read_scratch(self, pattern: str) -> dict[str, bytes]:
        return read_tree(self.scratch_dir, pattern)

    def abort(self) -> None:
        """From any thread, until `close`: this run and every later one end in `SandboxError`."""
        self._link.hang_up()

    def close(self) -> None:
        self._link.close()

    def _note_leftovers(self) -> None:
        self._has_leftovers = not self._confinement.builds

    def _furnish_scratch(self, files: Mapping[str, bytes | Path]) -> list[int]:
        """Returns the size of each entry that it made."""
        if self._has_leftovers:
            for leftover in self.scratch_dir.iterdir():
                if leftover.is_dir() and not leftover.is_symlink():
                    remove_tree(leftover)
                else:
                    leftover.unlink()
            if any(self.scratch_dir.iterdir()):
                raise SandboxError("sandbox-files", "Cannot empty the sandbox's working directory.")
        self._has_leftovers = bool(files)
        if not files:
            return []
        add_files(self.scratch_dir, files)
        return [path.stat().st_size for path in self.scratch_dir.rglob("*")]

    def _request(
        self,
        command: Sequence[str],
        limits: RunLimits,
        environment: Mapping[str, str],
        placed: Sequence[int],
    ) -> bytes:
        confinement = self._confinement
        address_space = SPARE_ADDRESS_SPACE + 16 * limits.memory_bytes
        numbers = {
            "cpu_ms": limits.cpu_ms,
            "wall_ms": limits.wall_ms,
            "memory_bytes": limits.memory_bytes,
            "stack_bytes": limits.stack_bytes or limits.memory_bytes,
            "address_space_bytes": 0 if confinement.instrumented else address_space,
            "stdout_bytes": limits.stdout_bytes,
            "stderr_bytes": limits.stderr_bytes,
            # The streams are files too, and passing a limit must be possible to be seen.
            "file_bytes": 1 + max(confinement.file_bytes, limits.stdout_bytes, limits.stderr_bytes),
            "files": confinement.files + len(placed),
            "scratch_bytes": confinement.scratch_bytes + sum(placed),
            "tasks": confinement.tasks,
        }
        scratch = str(self.scratch_dir)
        variables = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": scratch, "TMPDIR": scratch}
        fields = [
            *(f"{name}={value}" for name, value in numbers.items()),
            *(f"arg={argument}" for argument in command),
            *(f"env={name}={value}" for name, value in {**variables, **environment}.items()),
        ]
        packet = os.fsencode("\0".join(fields)) + b"\0"
        if packet.count(0) != len(fields):
            raise ValueError("A command cannot hold a NUL character.")
        return packet

    def _launch(self, request: bytes, streams: Sequence[int]) -> int:
        """Returns 0, or the number of the error that kept the program from starting."""
        for _ in range(BUSY_RETRIES):
            self._link.send(request, streams)
            failure: int = self._link.receive()["start_errno"]
            if failure:
                self._link.receive()
            if failure != errno.ETXTBSY:
                break
            # A child that another thread was starting still held the build open for writing.
            time.sleep(0.01)
        return failure
