"""Calls functions in a child process of low priority.

Long Python work in the server would hold the interpreter's lock against every request, and a child
can be stopped when it takes too long. Both ends of its pipes are our own code.
"""

import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from typing import IO, Any, TypeVar

from app.bundled import PACKAGE_DIR
from app.domain.errors import GridjudgeError

Result = TypeVar("Result")

# Finds this same package, wherever it is started.
_START = f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as child; child.serve()"
# What the child sends, each with a value.
_PAUSED, _RETURNED, _RAISED = "paused", "returned", "raised"


class ChildError(Exception):
    """The function raised something other than a `GridjudgeError`, or the child died."""


class ChildTimeoutError(ChildError):
    pass


class Child:
    """Takes one call at a time. It ends by itself, and tidies up, once its parent is gone."""

    def __init__(self, *, ignores_ctrl_c: bool = False) -> None:
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(PACKAGE_DIR.parent)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0 if ignores_ctrl_c else None,
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self,
        function: Callable[[], Result],
        *,
        seconds: int = 0,
        on_pause: Callable[[], None] = lambda: None,
    ) -> Result:
        """`function` must be picklable. Each time it calls `pause`, `on_pause` runs here."""
        try:
            _send(self._process.stdin, (function, seconds))
            while (reply := pickle.load(self._process.stdout))[0] == _PAUSED:
                on_pause()
                _send(self._process.stdin, None)
        except (OSError, EOFError, pickle.PickleError) as error:
            self.close()
            timed_out = self._process.returncode == -signal.SIGALRM
            raise (ChildTimeoutError if timed_out else ChildError)("The child ended.") from error
        if reply[0] == _RAISED:
            raise reply[1]
        result: Result = reply[1]
        return result

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError, ValueError):
            self._process.communicate()


def call_once(function: Callable[[], Result], seconds: int) -> Result:
    """In a new child, which is stopped if it takes longer."""
    with closing(Child()) as child:
        return child.call(function, seconds=seconds)


def pause() -> None:
    """In a child: returns once the parent's `on_pause` has."""
    _exchange((_PAUSED, None))


def serve() -> None:
    """The child's main function."""
    os.nice(10)
    sys.stdout = sys.stderr  # a print in a problem's code must not garble the reply
    reply: tuple[str, object] | None = None
    while True:
        function, seconds = _exchange(reply)
        # The child stops itself, so that the limit holds even if the parent is killed.
        signal.alarm(seconds)
        try:
            reply = (_RETURNED, function())
        except GridjudgeError as error:
            reply = (_RAISED, error)
        except Exception:
            reply = (_RAISED, ChildError(traceback.format_exc()))
        signal.alarm(0)


def _exchange(message: tuple[str, object] | None) -> Any:
    try:
        if message:
            # Not the buffered stdout, which would try a broken pipe again at exit.
            with open(1, "wb", closefd=False) as pipe:
                _send(pipe, message)
        return pickle.load(sys.stdin.buffer)
    except (OSError, EOFError, pickle.UnpicklingError):
        sys.exit()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
