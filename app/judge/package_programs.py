"""Builds and runs a package's own programs: its validators and its grader."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary, WeakValueDictionary

from app.domain.errors import GridjudgeError
from app.domain.limits import KIB, MIB, Limits
from app.domain.text import excerpt
from app.domain.wording import Wording, say
from app.judge import checktestdata
from app.judge.compiler_limits import compiler_limits, why_it_failed
from app.judge.compiling import KEPT_MESSAGE_BYTES, MAX_BUILD_MB, Build, Compilation, compile_files
from app.judge.dialects import flags_to_try
from app.judge.results import with_output
from app.judge.rules import CHECKTESTDATA, VALID_INPUT, Convention, PackageProgram, ProgramLimits
from app.judge.running import Program, open_program
from app.judge.self_test import check_language
from app.judge.task import Data, Fetch, as_bytes
from app.languages.catalog import all_languages
from app.languages.toolchain import Toolchain, system_paths
from app.sandbox import Pipes, Profile, Run, RunResult, SandboxHost

CACHED_BYTES = 128 * MIB
COMPILE_SECONDS = 60
COMPILE_MEMORY_MB = 2048
SHELL = "/bin/sh"
DEFAULT_LIMITS = ProgramLimits()


class PackageProgramError(GridjudgeError):
    """The package's fault, never the student's. The text is for instructors only."""


@dataclass
class _Cache:
    # Least recently used first.
    builds: dict[str, Build] = field(default_factory=dict)
    toolchains: dict[str, Toolchain] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)
    building: WeakValueDictionary[str, threading.Lock] = field(default_factory=WeakValueDictionary)

    def turn_to_build(self, key: str) -> threading.Lock:
        """A class that submits at once waits for one compiler, but never for another program's."""
        with self.lock:
            return self.building.setdefault(key, threading.Lock())

    def get(self, key: str) -> Build | None:
        with self.lock:
            if key in self.builds:
                self.builds[key] = self.builds.pop(key)
            return self.builds.get(key)

    def put(self, key: str, build: Build) -> None:
        with self.lock:
            self.builds[key] = build
            while sum(each.size for each in self.builds.values()) > CACHED_BYTES:
                del self.builds[next(iter(self.builds))]


_caches: WeakKeyDictionary[SandboxHost, _Cache] = WeakKeyDictionary()


@dataclass(frozen=True)
class OpenPackageProgram:
    name: str
    program: Program
    limits: Limits
    convention: Convention

    def found_valid(self, run: RunResult) -> bool:
        """For the run of an input validator."""
        return not (run.stopped_for or run.signal) and run.exit_code == VALID_INPUT[self.convention]

    def run(
        self, stdin: Data, args: Sequence[str] = (), files: Mapping[str, Data] | None = None
    ) -> RunResult:
        return self.program.run(stdin, self.limits, args=args, files=files)

    def start(
        self, pipes: Pipes, args: Sequence[str], extra_wall_ms: int
    ) -> AbstractContextManager[Run]:
        return self.program.start(pipes, self.limits, args=args, extra_wall_ms=extra_wall_ms)


@contextmanager
def open_package_program(
    host: SandboxHost,
    program: PackageProgram,
    fetch: Fetch,
    limits: ProgramLimits = DEFAULT_LIMITS,
    *,
    among_its_files: bool = False,
) -> Iterator[OpenPackageProgram]:
    """An input validator runs `among_its_files`: its working directory has a copy of each."""
    build = build_program(host, program, fetch, limits)
    if among_its_files and len(program.files) > 1:
        own = {name: as_bytes(fetch(sha256)) for name, sha256 in program.files.items()}
        build = replace(build, resources=own)
    allowed = Limits(
        limits.validation_seconds * 1000,
        limits.validation_memory_mb,
        limits.validation_output_mb * KIB,
    )
    with open_program(host, build, Profile.VALIDATE) as opened:
        yield OpenPackageProgram(program.name, opened, allowed, program.convention)


def build_program(
    host: SandboxHost, program: PackageProgram, fetch: Fetch, limits: ProgramLimits = DEFAULT_LIMITS
) -> Build:
    cache = _caches.setdefault(host, _Cache())
    # Only what decides the build, so that the problems of a bank share their checker's.
    sources = sorted(program.files.items())
    key = repr((sources, program.language, program.entry_point, flags_to_try(program)))
    if build := cache.get(key):
        return build
    limits = limits.model_copy(
        update={
            # Never less than our own: a package's limit is meant for submissions.
            "compilation_seconds": max(limits.compilation_seconds or 0, COMPILE_SECONDS),
            "compilation_memory_mb": max(limits.compilation_memory_mb or 0, COMPILE_MEMORY_MB),
        }
    )
    with cache.turn_to_build(key):
        if not (build := cache.get(key)):
            files = {name: as_bytes(fetch(sha256)) for name, sha256 in program.files.items()}
            make = _compile if program.language else _run_build_script
            build = make(host, program, files, limits)
            cache.put(key, build)
    return build


def _toolchain(host: SandboxHost, program: PackageProgram, language_id: str) -> Toolchain:
    """Found here, since a validator may be in a language that students are not offered."""
    known = _caches[host].toolchains
    if language_id not in known:
        status = check_language(host, all_languages()[language_id])
        if status.toolchain is None:
            cause = say("{name} needs {language}. {why}")
            facts = {"name": program.name, "language": status.language.name, "why": status.why_not}
            raise PackageProgramError("language-unavailable", cause, **facts)
        known[language_id] = status.toolchain
    return known[language_id]


def _compile(
    host: SandboxHost, program: PackageProgram, files: dict[str, bytes], limits: ProgramLimits
) -> Build:
    if program.language == CHECKTESTDATA:
        (script,) = files.values()
        python = _toolchain(host, program, "python")
        compilation = checktestdata.compile_script(host, python, script, limits)
    else:
        toolchain = _toolchain(host, program, program.language or "")
        compilation = _compile_in_any_dialect(host, toolchain, program, files, limits)
    if compilation.build is None:
        raise _build_failed(program, compilation.why_failed())
    # Its other files lie beside it, and its working directory is for feedback alone.
    build = compilation.build
    return replace(build, files={**build.resources, **build.files}, resources={})


def _compile_in_any_dialect(
    host: SandboxHost,
    toolchain: Toolchain,
    program: PackageProgram,
    files: dict[str, bytes],
    limits: ProgramLimits,
) -> Compilation:
    """If none works, the errors are those of the language's own."""
    failures = []
    for flags in flags_to_try(program):
        dialect = replace(toolchain, extra_flags=(*toolchain.extra_flags, *flags))
        compilation = compile_files(host, dialect, files, program.entry_point, limits)
        if compilation.build:
            return compilation
        failures.append(compilation)
        # A compiler that fails in silence has passed a limit, and would again.
        if not compilation.output:
            break
    return failures[0]


def _run_build_script(
    host: SandboxHost, program: PackageProgram, files: dict[str, bytes], limits: ProgramLimits
) -> Build:
    python = _toolchain(host, program, "python")
    # A script may call any compiler that the system has.
    readable = (
        *python.readable,
        *(path for each in all_languages().values() for path in system_paths(each)),
    )
    environment = {"PATH": f"{python.tool.parent}:/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE": "1"}
    for name in files.keys() & {"build", "run"}:
        if b"\0" not in files[name]:
            files[name] = files[name].replace(b"\r\n", b"\n")
    if "build" in files:
        with host.open(Profile.BUILD_SCRIPT, files, readable) as sandbox:
            allowed = compiler_limits(COMPILE_SECONDS, limits)
            result = sandbox.run(_script_command("./build"), allowed, environment=environment)
            if not result.succeeded:
                said = excerpt(result.stdout + result.stderr, KEPT_MESSAGE_BYTES)
                stopped = why_it_failed(result, allowed) if result.stopped_for else None
                cause = stopped or say("Its build script failed.")
                raise _build_failed(program, with_output(cause, said))
            files = sandbox.read_scratch("*")
    if "run" not in files:
        cause = say("{name} has no `run` file once it is built.", name=program.name)
        raise PackageProgramError("run-file-missing", cause)
    language = python.language.model_copy(
        update={
            "run": _script_command("{program_dir}/run"),
            "environment": environment,
            "allowance": all_languages()["c"].allowance,
        }
    )
    build = Build(replace(python, language=language, readable=readable), files, "run")
    if build.size > MAX_BUILD_MB * MIB:
        cause = say("{name} is over {limit} MiB once it is built.")
        raise PackageProgramError("build-size", cause, name=program.name, limit=MAX_BUILD_MB)
    return build


def _build_failed(program: PackageProgram, cause: Wording) -> PackageProgramError:
    return PackageProgramError("build-failed", "{place}: {cause}", place=program.name, cause=cause)


def _script_command(path: str) -> tuple[str, ...]:
    """The shell also starts a script without a #! line, and reports a missing interpreter."""
    return (SHELL, "-c", 'exec "$0" "$@"', path)
