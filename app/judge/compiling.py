"""Step one: from source to a build, in a sandbox of its own."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass

from app.domain.limits import KIB, MIB
from app.domain.text import counted, excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.languages import java
from app.languages.sources import SourceFile, prepare_source
from app.languages.toolchain import Toolchain
from app.sandbox import Profile, RunLimits, RunResult, SandboxError, SandboxHost, StopReason

COMPILER_MEMORY_MB = 1024
COMPILER_MESSAGE_BYTES = 1 * MIB
KEPT_MESSAGE_BYTES = 16 * KIB
MAX_BUILD_MB = 64

HUGE_GLOBALS = Wording(
    "The program's global arrays take gigabytes, far more than the memory limit.",
    "程序的全局数组需要数 GB 内存，远远超过了内存限制。",
)
BUILD_TOO_LARGE = Wording(
    f"The compiled program is larger than {MAX_BUILD_MB} MiB. A global array with a first value "
    "other than zero is stored in it whole.",
    f"编译出的程序超过了 {MAX_BUILD_MB} MiB。初始值不全为 0 的全局数组会被完整地存入程序。",
)
NO_MAIN = Wording(
    "No class has a method public static void main(String[] args).",
    "没有任何类含有 public static void main(String[] args) 方法。",
)
NO_PROGRAM = Wording(
    "The compiler made no program from this source.", "编译器没有从这份源代码生成程序。"
)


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
    message: Wording | None = None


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
        return Compilation(output, verdict=Verdict.MLE, message=HUGE_GLOBALS)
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
        return Compilation(output, message=BUILD_TOO_LARGE)
    entry = ""
    if toolchain.language.source_rules == "java":
        entry = java.entry_point(files, source.name) or ""
        if not entry:
            return Compilation(output or NO_MAIN.en, message=NO_MAIN)
    if not files:
        return Compilation(output, message=NO_PROGRAM)
    return Compilation(output, Build(toolchain, files, source.name, entry))


def _why_it_failed(result: RunResult, seconds: int) -> Wording:
    match result.stopped_for:
        case None:
            return Wording("The program does not compile.", "程序无法通过编译。")
        case StopReason.CPU | StopReason.WALL:
            return Wording(
                f"Compiling took more than {counted(seconds, 'second')}.",
                f"编译时间超过了 {seconds} 秒。",
            )
        case StopReason.MEMORY:
            return Wording(
                f"Compiling took more than {COMPILER_MEMORY_MB} MiB of memory.",
                f"编译使用的内存超过了 {COMPILER_MEMORY_MB} MiB。",
            )
        case StopReason.STDOUT | StopReason.STDERR:
            return Wording("The compiler printed too many messages.", "编译器输出的信息太多。")
        case StopReason.FILES | StopReason.TASKS:
            return Wording(
                "Compiling made too many files or processes, or files too large.",
                "编译产生的文件或进程太多，或者文件太大。",
            )
