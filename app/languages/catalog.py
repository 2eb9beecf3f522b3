"""Reads languages.toml."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import BaseModel

from app.domain.limits import Limits


class Allowance(BaseModel, frozen=True, extra="forbid"):
    """What a language gets on top of a problem's limits, for its runtime's own needs."""

    time_factor: float = 1
    extra_time_ms: int = 0
    memory_factor: float = 1
    extra_memory_mb: int = 0

    def heap_mb(self, limits: Limits) -> int:
        return math.ceil(limits.memory_mb * self.memory_factor)

    def apply(self, limits: Limits) -> Limits:
        return replace(
            limits,
            time_ms=math.ceil(limits.time_ms * self.time_factor) + self.extra_time_ms,
            memory_mb=self.heap_mb(limits) + self.extra_memory_mb,
        )


class Symptom(BaseModel, frozen=True, extra="forbid"):
    """How a runtime reports one cause of a crash."""

    # Matches from the start of the report's error, and may go on into its stack trace.
    error: re.Pattern[str]
    exit_code: int | None = None


class Language(BaseModel, frozen=True, extra="forbid"):
    id: str
    name: str
    # File name endings that select it when a submission names no language.
    extensions: tuple[str, ...]
    # Other names that a submission may use for it.
    aliases: tuple[str, ...] = ()
    # Names to look for on PATH, or patterns of whole paths.
    tools: tuple[str, ...]
    # How to get it on Debian and Ubuntu.
    install: str
    version: tuple[str, ...]
    source_name: str
    # Endings of its source files, and of the other text that the compiler reads.
    source_endings: tuple[str, ...]
    header_endings: tuple[str, ...] = ()
    # Whether the compiler is given every source file, or finds the rest from the main one.
    compiles_all: bool = True
    # The names of a main file, for a language that is started from one.
    main_names: tuple[str, ...] = ()
    source_rules: Literal["plain", "python", "java", "kotlin", "ruby"] = "plain"
    compile: tuple[str, ...]
    # Texts that the compile command finds beside the sources, under names that no source can have.
    support_files: Mapping[str, str] = {}
    # For a source with a driver: writes what `run` can start, under the source's name plus "c".
    compile_to_bytecode: tuple[str, ...] = ()
    # Added to the compile command if the self-test passes with them.
    optional_flags: tuple[str, ...] = ()
    # Likewise, but they only save time: if the compiler fails with them, it runs again without.
    quick_flags: tuple[str, ...] = ()
    # What a machine may keep to make the compiler faster.
    cached: Literal["nothing", "headers", "classes", "packages"] = "nothing"
    compile_seconds: int = 20
    # Take the place of the optional flags in a build that only serves to find a crash's line.
    sanitizer_flags: tuple[str, ...] = ()
    # A pattern for the files to carry from compiling to running.
    build_files: str
    run: tuple[str, ...]
    environment: Mapping[str, str] = {}
    run_environment: Mapping[str, str] = {}
    # Patterns of what it must read: absolute, and below the prefix of a tool outside /usr/bin.
    system_paths: tuple[str, ...] = ()
    prefix_paths: tuple[str, ...] = ()
    allowance: Allowance = Allowance()
    # A pattern for what the compiler or the runtime says of every program. Nobody is shown it.
    noise: str = ""
    # What the linker says of globals too large to address.
    too_large: re.Pattern[str] | None = None
    # The runtime's report of an uncaught error. Its one group is the error.
    crash_report: re.Pattern[str] | None = None
    # Only where the launcher cannot see it, because the runtime keeps a limit of its own.
    out_of_memory: tuple[Symptom, ...] = ()
    stack_overflow: tuple[Symptom, ...] = ()
    # The start of such a report for a thread whose death does not end the program.
    thread_crash: re.Pattern[str] | None = None
    self_test: str
    # Runs are forked from an interpreter that has started up, if this program then succeeds and
    # prints what it prints without.
    fork_test: str = ""
    # It takes seconds, so a start runs it in the background, and remembers that it passed.
    slow_self_test: bool = False

    def without_noise(self, said: bytes) -> bytes:
        return re.sub(self.noise.encode(), b"", said) if self.noise else said


@cache
def all_languages() -> Mapping[str, Language]:
    tables = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
    resolved: dict[str, dict[str, Any]] = {}
    for language_id, table in tables.items():
        base = resolved[table.pop("like")] if "like" in table else {}
        resolved[language_id] = {**base, **table, "id": language_id}
    return {language_id: Language(**values) for language_id, values in resolved.items()}


def language_named(name: str) -> Language | None:
    wanted = name.strip().lower()
    return next(
        (each for each in all_languages().values() if wanted in (each.id, *each.aliases)), None
    )


def language_of_file(file_name: str) -> Language | None:
    suffix = PurePosixPath(file_name).suffix
    # The exact spelling first: .C is C++, while .CPP and .PY are only shouted.
    for spelling in (suffix, suffix.lower()):
        for language in all_languages().values():
            if spelling in language.extensions:
                return language
    return None
