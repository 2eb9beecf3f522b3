"""Runs a problem folder's Python in a child process, within a time limit."""

import logging
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from app.children import ChildError, ChildTimeoutError, call_once
from app.domain.errors import GridjudgeError, TooLargeError
from app.domain.wording import say

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

CHILD_SECONDS = 120


def in_child(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    try:
        return call_once(partial(function, *args, **kwargs), CHILD_SECONDS)
    except ChildTimeoutError as error:
        cause = say("The maps take more than {limit} seconds to solve. Send fewer at once.")
        raise TooLargeError("too-slow", cause, limit=CHILD_SECONDS) from error
    except ChildError as error:
        logging.getLogger(__name__).error("A problem's code failed. %s", error)
        cause = say("The reference solver failed or was stopped. Nothing was stored.")
        raise GridjudgeError("solver-failed", cause) from error
