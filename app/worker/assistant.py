"""Long-lived child processes that do the background work, each with a sandbox host of its own."""

import atexit
import queue
from collections.abc import Callable
from functools import cache, partial
from typing import Concatenate, ParamSpec, TypeVar

from app.children import Child, pause
from app.domain.limits import MIB
from app.explain.budget import BackgroundSandbox
from app.judge.compiler_cache import CompilerCache
from app.judge.machine import open_host
from app.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
CACHED_HEADER_BYTES = 256 * MIB


class Assistants:
    """Starts one more whenever all are busy."""

    def __init__(self, settings: Settings, wait_for_spare_core: Callable[[], None]) -> None:
        self._settings = settings
        self.wait_for_spare_core = wait_for_spare_core
        self._idle: queue.SimpleQueue[Child] = queue.SimpleQueue()

    def call(
        self,
        function: Callable[Concatenate[BackgroundSandbox, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        self.wait_for_spare_core()
        try:
            child = self._idle.get_nowait()
        except queue.Empty:
            child = Child(ignores_ctrl_c=True)
        work = partial(_in_sandbox, self._settings, function, *args, **kwargs)
        try:
            return child.call(work, on_pause=self.wait_for_spare_core)
        finally:
            if child.is_alive:
                self._idle.put(child)


def _in_sandbox(
    settings: Settings, function: Callable[..., Result], /, *args: object, **kwargs: object
) -> Result:
    return function(_sandbox(settings), *args, **kwargs)


@cache
def _sandbox(settings: Settings) -> BackgroundSandbox:
    host = open_host(settings, settings.cache_dir)
    atexit.register(host.close)
    compiler_cache = CompilerCache(host, CACHED_HEADER_BYTES)
    atexit.register(compiler_cache.close)
    return BackgroundSandbox(host, pause, compiler_cache)
