"""A launcher process, and the judge's side of the conversation with it."""

import json
import socket
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from app.domain.wording import Wording, say
from app.sandbox.files import output_file, read_output
from app.sandbox.process import SandboxError

# How long past a run's own wall-clock limit the launcher may stay silent.
GRACE_SECONDS = 30


class LauncherLink:
    def __init__(self, command: Sequence[str]) -> None:
        with ExitStack() as stack:
            self._complaints = stack.enter_context(output_file())
            self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            stack.enter_context(self._socket)
            with theirs:
                self._launcher = _start(command, theirs.fileno(), self._complaints)
            stack.callback(self.stop)
            self.landlock_abi: int = self.receive()["landlock_abi"]
            self._cleanup = stack.pop_all()

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, packet: bytes, descriptors: Sequence[int] = ()) -> None:
        try:
            if descriptors:
                socket.send_fds(self._socket, [packet], descriptors)
            else:
                self._socket.send(packet)
        except OSError as error:
            raise self._failure(error) from error

    def receive(self, expected_seconds: float = 0) -> dict[str, Any]:
        self._socket.settimeout(expected_seconds + GRACE_SECONDS)
        try:
            packet = self._socket.recv(4096)
        except OSError as error:
            raise self._failure(error) from error
        if not packet:
            raise self._failure(say("it ended unexpectedly"))
        reply: dict[str, Any] = json.loads(packet)
        return reply

    def hang_up(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def stop(self) -> None:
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

    def close(self) -> None:
        self._cleanup.close()

    def _failure(self, symptom: OSError | Wording) -> SandboxError:
        self.stop()
        complaint = read_output(self._complaints, 2000).decode(errors="replace").strip()
        cause = say("The sandbox's launcher failed: {why}", why=complaint or symptom)
        return SandboxError("launcher-failed", cause)


def _start(command: Sequence[str], control: int, complaints: int) -> subprocess.Popen[bytes]:
    try:
        # A group of its own: Ctrl-C at the judge's terminal must not reach a program. Not a
        # session, which the scheduler would weigh as much as the whole judge, however nice it is.
        return subprocess.Popen(
            command,
            stdin=control,
            stdout=complaints,
            stderr=complaints,
            cwd="/",
            env={},
            process_group=0,
        )
    except OSError as error:
        cause = say("Cannot start the sandbox's launcher: {why}", why=error)
        raise SandboxError("launcher-failed", cause) from error
