"""Long-lived child processes, of low priority, that do the background work.

A search spends much of its time in Python, making and solving maps. In the server's process that
would hold the interpreter's lock against requests and live judging.
"""

import os
import pickle
import queue
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from typing import IO, Any, Concatenate, ParamSpec, TypeVar

from app.explain.lab import Workshop
from app.judge.machine import open_host
from app.problems.child import become_child, child_command
from app.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# What the child sends, each with a value.
MAY_I_RUN, RETURNED, RAISED = "may I run", "returned", "raised"


class AssistantError(Exception):
    pass


class Assistants:
    """Starts one more whenever all are busy."""

    def __init__(self, settings: Settings, wait_for_spare_core: Callable[[], None]) -> None:
        self._settings = settings
        self._wait_for_spare_core = wait_for_spare_core
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()

    def call(
        self,
        function: Callable[Concatenate[Workshop, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        self._wait_for_spare_core()
        try:
            child = self._idle.get_nowait()
        except queue.Empty:
            child = self._start()
        assert child.stdin and child.stdout
        try:
            _send(child.stdin, (self._settings, function, args, kwargs))
            while (reply := pickle.load(child.stdout))[0] == MAY_I_RUN:
                self._wait_for_spare_core()
                _send(child.stdin, None)
        except (OSError, EOFError, pickle.PickleError) as error:
            child.kill()
            with suppress(OSError):
                child.communicate()
            raise AssistantError("The assistant process ended.") from error
        self._idle.put(child)
        if reply[0] == RAISED:
            raise AssistantError(reply[1])
        result: Result = reply[1]
        return result

    @staticmethod
    def _start() -> subprocess.Popen[bytes]:
        # It ends by itself, and tidies up, when the server's end of the pipes closes.
        return subprocess.Popen(
            child_command(assist),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,
        )


class _ServerGone(BaseException):
    pass


def assist() -> None:
    replies = become_child()

    def exchange(message: tuple[str, object] | None) -> Any:
        try:
            if message:
                _send(replies, message)
            return pickle.load(sys.stdin.buffer)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise _ServerGone from error

    with suppress(_ServerGone):
        request = exchange(None)
        settings: Settings = request[0]
        with closing(open_host(settings, settings.cache_dir)) as host:
            workshop = Workshop(host, lambda: exchange((MAY_I_RUN, None)))
            while True:
                _, function, args, kwargs = request
                try:
                    reply = (RETURNED, function(workshop, *args, **kwargs))
                except Exception:
                    reply = (RAISED, traceback.format_exc())
                request = exchange(reply)
    # A normal exit would try the broken pipe once more, and complain.
    os._exit(0)


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
