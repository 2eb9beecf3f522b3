"""Step one: from source to a build, in a sandbox of its own."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass

from app.domain.limits import KIB, MIB
from app.domain.text import counted, excerpt
from app.domain.verdicts import Verdict
from app.languages import java
from app.languages.sources import SourceFile, prepare_source
from app.languages.toolchain import Toolchain
from app.sandbox import Profile, RunLimits, RunResult, SandboxError, SandboxHost, StopReason

COMPILER_MEMORY_MB = 1024
COMPILER_MESSAGE_BYTES = 1 * MIB
KEPT_MESSAGE_BYTES = 16 * KIB
MAX_BUILD_MB = 64


@dataclass(frozen=True)
class Build:
    toolchain: Toolchain
    files: Mapping[str, bytes]
    source_name: str
    # The class to start, for Java.
    entry: str = ""


@dataclass(frozen=True)
class Compilation:
    output: str
    build: Build | None = None
    # Without a build: the verdict, and why.
    verdict: Verdict = Verdict.CE
    message: str = ""


def compile_source(host: SandboxHost, toolchain: Toolchain, data: bytes) -> Compilation:
    language = toolchain.language
    source = prepare_source(language, data)
    with host.open(
        Profile.COMPILE, {source.name: source.text.encode()}, toolchain.readable
    ) as sandbox:
        result = sandbox.run(
            toolchain.fill((*language.compile, *toolchain.extra_flags), source=source.name),
            compiler_limits(language.compile_seconds),
            environment=language.environment,
        )
        said = sandbox.without_folders(result.stdout + result.stderr)
        output = excerpt(said, KEPT_MESSAGE_BYTES)
        if result.succeeded:
            return _finish(toolchain, source, sandbox.read_scratch(language.build_files), output)
        if shutil.disk_usage(sandbox.scratch_dir).free < MAX_BUILD_MB * MIB:
            raise SandboxError("The disk that holds the sandboxes is full.")
    if language.too_large and language.too_large.search(output):
        message = "The program's global arrays take gigabytes, far more than the memory limit."
        return Compilation(output, verdict=Verdict.MLE, message=message)
    return Compilation(output, message=_why_it_failed(result, language.compile_seconds))


def compiler_limits(seconds: int) -> RunLimits:
    return RunLimits(
        cpu_ms=seconds * 1000,
        wall_ms=seconds * 4000,
        memory_bytes=COMPILER_MEMORY_MB * MIB,
        stdout_bytes=COMPILER_MESSAGE_BYTES,
        stderr_bytes=COMPILER_MESSAGE_BYTES,
        stack_bytes=64 * MIB,
    )


def _finish(
    toolchain: Toolchain, source: SourceFile, files: Mapping[str, bytes], output: str
) -> Compilation:
    if sum(map(len, files.values())) > MAX_BUILD_MB * MIB:
        return Compilation(
            output,
            message=f"The compiled program is larger than {MAX_BUILD_MB} MiB. A global array "
            "with a first value other than zero is stored in it whole.",
        )
    entry = ""
    if toolchain.language.source_rules == "java":
        entry = java.entry_point(files, source.name) or ""
        if not entry:
            missing = "No class has a method public static void main(String[] args)."
            return Compilation(output or missing, message=missing)
    if not files:
        return Compilation(output, message="The compiler made no program from this source.")
    return Compilation(output, Build(toolchain, files, source.name, entry))


def _why_it_failed(result: RunResult, seconds: int) -> str:
    match result.stopped_for:
        case None:
            return "The program does not compile."
        case StopReason.CPU | StopReason.WALL:
            return f"Compiling took more than {counted(seconds, 'second')}."
        case StopReason.MEMORY:
            return f"Compiling took more than {COMPILER_MEMORY_MB} MiB of memory."
        case StopReason.STDOUT | StopReason.STDERR:
            return "The compiler printed too many messages."
        case StopReason.FILES | StopReason.TASKS:
            return "Compiling made too many files or processes, or files too large."
