"""Runs a problem's Python in a child process.

Minutes of solving in the server would hold the interpreter's lock against every other request,
and a child can be stopped when it takes too long. Both ends of its pipes are our own code.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import Any, BinaryIO, ParamSpec, TypeVar

from app.bundled import PACKAGE_DIR
from app.domain.errors import GridjudgeError, TooLargeError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

CHILD_SECONDS = 120


def child_command(entry: Callable[[], None]) -> list[str]:
    """Starts a Python that finds this same package, wherever it is started, and calls `entry`."""
    call = f"from {entry.__module__} import {entry.__name__} as entry; entry()"
    code = f"import sys; sys.path.insert(0, sys.argv[1]); {call}"
    return [sys.executable, "-P", "-c", code, str(PACKAGE_DIR.parent)]


def become_child() -> BinaryIO:
    """Lowers this process's priority, and returns its pipe to the parent."""
    os.nice(10)
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr  # a print in a problem's code must not garble the reply
    return replies


def in_child(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    try:
        child = subprocess.run(
            child_command(answer_parent),
            input=pickle.dumps((function, args, kwargs)),
            stdout=subprocess.PIPE,
            timeout=CHILD_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        raise TooLargeError(
            f"The maps take more than {CHILD_SECONDS} seconds to solve. Send fewer at once."
        ) from error
    except subprocess.CalledProcessError as error:
        raise GridjudgeError(
            "The reference solver failed or was stopped. Nothing was stored."
        ) from error
    answer: Result | GridjudgeError = pickle.loads(child.stdout)
    if isinstance(answer, GridjudgeError):
        raise answer
    return answer


def answer_parent() -> None:
    replies = become_child()
    # Ends this child even if the server is killed and cannot.
    signal.alarm(CHILD_SECONDS + 10)
    function, args, kwargs = pickle.load(sys.stdin.buffer)
    answer: Any
    try:
        answer = function(*args, **kwargs)
    except GridjudgeError as error:
        answer = error
    pickle.dump(answer, replies)
    replies.flush()
