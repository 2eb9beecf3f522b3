"""Proves a toolchain by compiling and running a small program in the sandbox."""

import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from app.domain.limits import Limits
from app.domain.text import excerpt
from app.judge.checking import TokenChecker
from app.judge.compiler_limits import compiler_limits
from app.judge.compiling import compile_source
from app.judge.failures import assess
from app.judge.running import open_program
from app.languages.catalog import Language
from app.languages.toolchain import Toolchain, candidate_toolchains
from app.sandbox import Profile, SandboxError, SandboxHost

# As little memory as any bundled problem gives; time enough for a cold disk.
LIMITS = Limits(time_ms=5000, memory_mb=32, output_kb=64)
QUESTION, ANSWER = b"19 23\n", b"42\n"


class _SelfTestError(Exception):
    pass


@dataclass(frozen=True)
class LanguageStatus:
    language: Language
    toolchain: Toolchain | None
    why_not: str = ""


def check_languages(host: SandboxHost, languages: Iterable[Language]) -> list[LanguageStatus]:
    with ThreadPoolExecutor(min(4, len(os.sched_getaffinity(0)))) as pool:
        return list(pool.map(lambda language: check_language(host, language), languages))


def check_language(host: SandboxHost, language: Language) -> LanguageStatus:
    faults: dict[str, str] = {}
    for toolchain in candidate_toolchains(language):
        try:
            _prove(host, toolchain)
            return LanguageStatus(language, replace(toolchain, version=_version(host, toolchain)))
        except (SandboxError, _SelfTestError) as error:
            faults[str(toolchain.tool)] = " ".join(str(error).split())[:400]
    if not faults:
        return LanguageStatus(language, None, f"{language.tools[0]} was not found.")
    why_not = " ".join(f"{tool} fails in the sandbox: {fault}" for tool, fault in faults.items())
    if "Permission denied" in why_not:
        why_not += f" Its folder must be open to the sandbox user (id {host.uid})."
    return LanguageStatus(language, None, why_not)


def _prove(host: SandboxHost, toolchain: Toolchain) -> None:
    compilation = compile_source(host, toolchain, toolchain.language.self_test.encode())
    if compilation.build is None:
        raise _SelfTestError(
            f"{compilation.message and compilation.message.en} {compilation.output}"
        )
    if compilation.shortcut_flags != toolchain.quick_flags:
        raise _SelfTestError(f"It cannot use {' '.join(toolchain.quick_flags)}.")
    with open_program(host, compilation.build) as program:
        run = program.run(QUESTION, LIMITS)
        if failure := assess(program, run, ANSWER, LIMITS, TokenChecker()):
            raise _SelfTestError(f"{failure.message.en} {excerpt(run.stderr + run.stdout, 400)}")


def _version(host: SandboxHost, toolchain: Toolchain) -> str:
    language = toolchain.language
    with host.open(Profile.COMPILE, {}, toolchain.readable) as sandbox:
        said = sandbox.run(
            toolchain.fill(language.version),
            compiler_limits(language.compile_seconds),
            environment=language.environment,
        )
    first_line = excerpt(said.stdout or said.stderr, 400).strip().partition("\n")[0]
    number = re.search(r"\d+(\.\d+)+", first_line)
    return number[0] if number else first_line
