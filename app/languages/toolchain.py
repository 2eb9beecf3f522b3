"""Finds the installed programs that might serve a language."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from app.languages.catalog import Language

USUAL_FOLDERS = ("/usr/local/bin", "/usr/bin")


@dataclass(frozen=True)
class Toolchain:
    language: Language
    tool: Path
    # What a sandbox must be able to read, apart from the system's programs and libraries.
    readable: tuple[Path, ...]
    extra_flags: tuple[str, ...] = ()
    # Tried first, and dropped if the compiler fails with them.
    quick_flags: tuple[str, ...] = ()
    version: str = ""
    # Its language's `fork_test` has passed, so runs are forked from a waiting interpreter.
    forks: bool = False

    def fill(self, template: Iterable[str], **values: object) -> list[str]:
        return [part.format(tool=self.tool, bin=self.tool.parent, **values) for part in template]

    def compile_command(self, sources: Iterable[str]) -> list[str]:
        return [
            word
            for part in (*self.language.compile, *self.extra_flags)
            for word in (sources if part == "{source}" else self.fill([part]))
        ]


def candidate_toolchains(language: Language) -> Iterator[Toolchain]:
    """In the order to try them. Only a self-test can tell whether one works in the sandbox."""
    for tool in dict.fromkeys(path.resolve() for path in _installed(language)):
        # Shims and proxies (pyenv, rustup, ccache) need the user's home; the real tool follows.
        if tool.name in ("rustup", "ccache") or tool.parent.name == "shims":
            continue
        readable = (tool, *system_paths(language))
        if tool.parent != Path("/usr/bin"):
            readable += tuple(_matches(tool.parent.parent, language.prefix_paths))
        for extra_flags in dict.fromkeys([language.optional_flags, ()]):
            for quick_flags in dict.fromkeys([language.quick_flags, ()]):
                yield Toolchain(language, tool, readable, extra_flags, quick_flags)


def system_paths(language: Language) -> Iterator[Path]:
    return _matches(Path("/"), language.system_paths)


def _installed(language: Language) -> Iterator[Path]:
    # The judge's own interpreter comes last: on a bare machine it is the only Python.
    folders = [*os.get_exec_path(), *USUAL_FOLDERS, f"{sys.base_prefix}/bin"]
    for name in language.tools:
        if "/" in name:
            places = list(_matches(Path("/"), [os.path.expanduser(name)]))  # noqa: PTH111
        else:
            places = [Path(folder, name) for folder in folders if Path(folder).is_absolute()]
        yield from (place for place in places if os.access(place, os.X_OK) and place.is_file())


def _matches(folder: Path, patterns: Iterable[str]) -> Iterator[Path]:
    for pattern in patterns:
        try:
            yield from sorted(folder.glob(pattern.lstrip("/")))
        except OSError:
            continue
