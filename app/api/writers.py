"""In a burst, submissions wait here for their turn, and leave the threads to readers."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_turns = CapacityLimiter(4)


async def in_turn(
    action: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    return await to_thread.run_sync(partial(action, *args, **kwargs), limiter=_turns)
