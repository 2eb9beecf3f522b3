"""Keeps files that make a compiler faster, and makes those that are asked for repeatedly.

They are made in the sandbox from the judge's own text, never from a student's, and lie in the
runtime folder, where a compiler can read them and nothing confined can write.
"""

import logging
import os
import shutil
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from app.domain.limits import MIB
from app.domain.text import excerpt
from app.domain.wording import joined, say
from app.judge.compiler_limits import compiler_limits
from app.languages.toolchain import Toolchain
from app.sandbox import Profile, SandboxError, SandboxHost
from app.sandbox.files import write_tree
from app.sandbox.runtime_dir import remove_tree

MAX_BYTES = 768 * MIB
# Room that is left for judging, whatever the cache would like.
SPARE_DISK_BYTES = 1024 * MIB
# Making a file costs about as much as using it three times saves.
WISHES_BEFORE_MAKING = 2
REMEMBERED_WISHES = 1000
MAKING_SECONDS = 180

# A language's id with any extra flags, and the headers that the file holds, if any.
Key = tuple[str, frozenset[str]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    key: Key
    toolchain: Toolchain
    # They are put into the entry's folder first.
    files: Mapping[str, bytes]
    # Given that folder, the command that leaves `product` in its working directory.
    command: Callable[[Path], list[str]]
    # A file or a folder.
    product: str
    wishes_before_making: int = WISHES_BEFORE_MAKING


@dataclass(frozen=True)
class Entry:
    headers: frozenset[str]
    folder: Path
    size: int


class CompilerCache:
    def __init__(self, host: SandboxHost, max_bytes: int = MAX_BYTES) -> None:
        self._host, self._max_bytes = host, max_bytes
        self._lock = threading.Lock()
        # Both have the least recently used first.
        self._entries: OrderedDict[Key, Entry] = OrderedDict()
        self._wishes: OrderedDict[Key, int] = OrderedDict()
        self._maker: threading.Thread | None = None
        self._abort_making: Callable[[], None] | None = None
        self._closed = False

    def best_for(self, recipe: Recipe) -> Entry | None:
        """The largest entry that holds no header beyond the recipe's. It never waits."""
        compiler, headers = recipe.key
        with self._lock:
            if recipe.key not in self._entries:
                self._wish_for(recipe)
            usable = [key for key in self._entries if key[0] == compiler and key[1] <= headers]
            if not usable:
                return None
            best = max(usable, key=lambda key: self._entries[key].size)
            self._entries.move_to_end(best)
            return self._entries[best]

    def settle(self) -> None:
        """Waits for the file that is being made."""
        if maker := self._maker:
            maker.join()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._abort_making:
                self._abort_making()
        self.settle()

    def _wish_for(self, recipe: Recipe) -> None:
        wishes = self._wishes.pop(recipe.key, 0) + 1
        is_busy = self._closed or (self._maker is not None and self._maker.is_alive())
        if wishes >= recipe.wishes_before_making and not is_busy:
            # If it fails, the next try is far off.
            wishes = -REMEMBERED_WISHES
            self._maker = threading.Thread(target=self._add, args=(recipe,), daemon=True)
            self._maker.start()
        self._wishes[recipe.key] = wishes
        if len(self._wishes) > REMEMBERED_WISHES:
            self._wishes.popitem(last=False)

    def _add(self, recipe: Recipe) -> None:
        folder = self._host.folder / f"cached-{os.urandom(16).hex()}"
        try:
            entry = Entry(recipe.key[1], folder, self._make(recipe, folder))
        except (OSError, SandboxError) as error:
            remove_tree(folder)
            if not self._closed:
                log.info("Compiling %s stays slower: %s", recipe.key[0], error)
            return
        with self._lock:
            self._wishes.pop(recipe.key, None)
            self._entries[recipe.key] = entry
            while sum(each.size for each in self._entries.values()) > self._max_bytes:
                # A compiler that was about to read it fails, and runs again without it.
                remove_tree(self._entries.popitem(last=False)[1].folder)

    def _make(self, recipe: Recipe, folder: Path) -> int:
        """Returns the product's size."""
        if shutil.disk_usage(self._host.folder).free < SPARE_DISK_BYTES:
            cause = say("{path} is short of room.")
            raise SandboxError("disk-full", cause, path=self._host.folder.parent)
        write_tree(folder, recipe.files)
        toolchain = recipe.toolchain
        with self._host.open(Profile.COMPILE, {}, (*toolchain.readable, folder)) as sandbox:
            self._set_abort(sandbox.abort)
            try:
                result = sandbox.run(
                    recipe.command(folder),
                    compiler_limits(MAKING_SECONDS),
                    environment=toolchain.language.environment,
                )
            finally:
                self._set_abort(None)
            if not result.succeeded:
                raise SandboxError("build-failed", joined([excerpt(result.stderr, 400)]))
            product = (sandbox.scratch_dir / recipe.product).rename(folder / recipe.product)
        parts = [product, *product.rglob("*")]
        for part in parts:
            with suppress(PermissionError):
                os.chown(part, os.geteuid(), os.getegid())
            part.chmod(0o755 if part.is_dir() else 0o444)
        return sum(part.stat().st_size for part in parts)

    def _set_abort(self, abort: Callable[[], None] | None) -> None:
        with self._lock:
            self._abort_making = abort
            if abort and self._closed:
                abort()
