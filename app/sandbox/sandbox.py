"""One sandbox: a launcher process and the judge's side of the conversation with it."""

import errno
import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from app.domain.limits import MIB
from app.sandbox.files import output_file, read_output, read_tree, sealed_input
from app.sandbox.process import Profile, RunLimits, RunResult, SandboxError, StopReason

# How long past a run's own wall-clock limit the launcher may stay silent.
GRACE_SECONDS = 30
# Runtimes reserve far more address space than they use. This only bounds the absurd.
SPARE_ADDRESS_SPACE = 64 * 1024 * MIB
BUSY_RETRIES = 100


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
        with ExitStack() as stack:
            self._complaints = stack.enter_context(output_file())
            self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            stack.enter_context(self._socket)
            with theirs:
                self._launcher = _start(command, theirs.fileno(), self._complaints)
            stack.callback(self._stop_launcher)
            self.landlock_abi: int = self._receive(GRACE_SECONDS)["landlock_abi"]
            self._cleanup = stack.pop_all()

    def run(
        self,
        command: Sequence[str],
        limits: RunLimits,
        *,
        stdin: bytes = b"",
        environment: Mapping[str, str] | None = None,
    ) -> RunResult:
        request = self._request(command, limits, environment or {})
        with sealed_input(stdin) as source, output_file() as stdout, output_file() as stderr:
            report = self._exchange(request, [source, stdout, stderr], limits.wall_ms)
            result = RunResult(
                stopped_for=StopReason(report["stopped_for"]) if report["stopped_for"] else None,
                exit_code=report["exit_code"],
                signal=report["signal"],
                cpu_ms=-(-report["cpu_us"] // 1000),
                wall_ms=-(-report["wall_us"] // 1000),
                peak_kb=report["peak_kb"],
                allocation_refused=bool(report["allocation_refused"]),
                stack_overflow=bool(report["stack_overflow"]),
                null_pointer=bool(report["null_pointer"]),
                stdout=read_output(stdout, limits.stdout_bytes),
                stderr=read_output(stderr, limits.stderr_bytes),
            )
        if report["start_errno"]:
            raise SandboxError(f"Cannot start {command[0]}: {os.strerror(report['start_errno'])}.")
        if report["killed_from_outside"]:
            raise SandboxError("The program was sent a signal from outside its sandbox.")
        if report["files_left"] and not self._confinement.may_spawn:
            for leftover in self.scratch_dir.iterdir():
                leftover.unlink()
        return result

    def without_folders(self, text: bytes) -> bytes:
        """Makes paths relative: in this sandbox, and in the one that a build came from."""
        root = re.escape(bytes(self.scratch_dir.parent.parent))
        return re.sub(root + rb"/[0-9a-f]+/(program|scratch)/", b"", text)

    def read_scratch(self, pattern: str) -> dict[str, bytes]:
        return read_tree(self.scratch_dir, pattern)

    def close(self) -> None:
        self._cleanup.close()

    def _request(
        self, command: Sequence[str], limits: RunLimits, environment: Mapping[str, str]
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
            "files": confinement.files,
            "scratch_bytes": confinement.scratch_bytes,
            "tasks": confinement.tasks,
        }
        scratch = str(self.scratch_dir)
        variables = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": scratch, "TMPDIR": scratch}
        fields = [
            *(f"{name}={value}" for name, value in numbers.items()),
            *(f"arg={argument}" for argument in command),
            *(f"env={name}={value}" for name, value in {**variables, **environment}.items()),
        ]
        if any("\0" in field for field in fields):
            raise ValueError("A command cannot hold a NUL character.")
        return b"".join(os.fsencode(field) + b"\0" for field in fields)

    def _exchange(self, request: bytes, streams: list[int], wall_ms: int) -> dict[str, Any]:
        for _ in range(BUSY_RETRIES):
            try:
                socket.send_fds(self._socket, [request], streams)
            except OSError as error:
                raise self._failure(str(error)) from error
            report = self._receive(wall_ms / 1000 + GRACE_SECONDS)
            if report["start_errno"] != errno.ETXTBSY:
                break
            # A child that another thread was starting still held the build open for writing.
            time.sleep(0.01)
        return report

    def _receive(self, timeout_seconds: float) -> dict[str, Any]:
        self._socket.settimeout(timeout_seconds)
        try:
            packet = self._socket.recv(4096)
        except OSError as error:
            raise self._failure(str(error)) from error
        if not packet:
            raise self._failure("it ended unexpectedly")
        reply: dict[str, Any] = json.loads(packet)
        return reply

    def _failure(self, symptom: str) -> SandboxError:
        self._stop_launcher()
        complaint = read_output(self._complaints, 2000).decode(errors="replace").strip()
        return SandboxError(f"The sandbox's launcher failed: {complaint or symptom}")

    def _stop_launcher(self) -> None:
        if self._launcher.returncode is not None:
            return
        # It kills what it runs, then exits, which closes its end. Popen.wait(timeout) would poll.
        try:
            self._socket.shutdown(socket.SHUT_WR)
            self._socket.settimeout(5)
            while self._socket.recv(4096):
                pass
        except OSError:
            self._launcher.kill()
        self._launcher.wait()


def _start(command: Sequence[str], control: int, complaints: int) -> subprocess.Popen[bytes]:
    try:
        # A session of its own: Ctrl-C at the judge's terminal must not reach a program.
        return subprocess.Popen(
            command,
            stdin=control,
            stdout=complaints,
            stderr=complaints,
            cwd="/",
            env={},
            start_new_session=True,
        )
    except OSError as error:
        raise SandboxError(f"Cannot start the sandbox's launcher: {error}") from error
