"""Runs slow work in threads, a few requests at a time. The others wait without a thread."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Limiter:
    def __init__(self, at_once: int) -> None:
        self._turns = CapacityLimiter(at_once)

    async def run(
        self,
        action: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        return await to_thread.run_sync(partial(action, *args, **kwargs), limiter=self._turns)

    def limit(self, route: Callable[Arguments, Result]) -> Callable[Arguments, Awaitable[Result]]:
        """Decorates a route, all of which runs in turn."""

        @wraps(route)
        async def in_turn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return await self.run(route, *args, **kwargs)

        return in_turn


# In a burst, submissions and logins wait here and leave the threads to readers.
writers = Limiter(4)
password_checkers = Limiter(4)
solvers = Limiter(2)
importers = Limiter(4)
# These only wait for a worker, which may take minutes.
import_watchers = Limiter(32)
# Drawing a large map is Python work, and one page asks for many.
painters = Limiter(1)
# Hundreds watch one scoreboard, and wait here while it is worked out.
scoreboard_readers = Limiter(2)
# A workbook takes much memory while it is read.
roster_readers = Limiter(1)
# These wait for another server, which may hang. Each kind has its own, to hold up no other.
sign_on_callers = Limiter(16)
lms_callers = Limiter(16)
