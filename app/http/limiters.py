"""Limits how many slow requests run at once. The others wait without a thread."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# In a burst, submissions wait here and leave the threads to readers.
writers = CapacityLimiter(4)
solvers = CapacityLimiter(2)
importers = CapacityLimiter(4)
# A workbook takes much memory while it is read.
roster_readers = CapacityLimiter(1)


async def in_turn(
    action: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    return await to_thread.run_sync(partial(action, *args, **kwargs), limiter=writers)
