"""Proves a toolchain by compiling and running a small program in the sandbox."""

import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace

from app.domain.errors import GridjudgeError
from app.domain.limits import Limits
from app.domain.text import excerpt
from app.domain.wording import Wording, joined, say
from app.judge.checking import TokenChecker
from app.judge.compiler_limits import compiler_limits
from app.judge.compiling import Build, compile_source
from app.judge.failures import assess
from app.judge.results import with_output
from app.judge.running import open_program
from app.languages.catalog import Language
from app.languages.toolchain import Toolchain, candidate_toolchains
from app.sandbox import Profile, SandboxError, SandboxHost

# As little memory as any bundled problem gives; time enough for a cold disk.
LIMITS = Limits(time_ms=5000, memory_mb=32, output_kb=64)
QUESTION, ANSWER = b"19 23\n", b"42\n"


class _SelfTestError(GridjudgeError):
    pass


@dataclass(frozen=True)
class LanguageStatus:
    language: Language
    toolchain: Toolchain | None
    why_not: Wording | None = None


def check_languages(host: SandboxHost, languages: Iterable[Language]) -> list[LanguageStatus]:
    with ThreadPoolExecutor(min(4, len(os.sched_getaffinity(0)))) as pool:
        return list(pool.map(lambda language: check_language(host, language), languages))


def check_language(host: SandboxHost, language: Language) -> LanguageStatus:
    faults: dict[str, Wording] = {}
    for toolchain in candidate_toolchains(language):
        try:
            _prove(host, toolchain)
            version, forks = _version(host, toolchain), _can_fork(host, toolchain)
            return LanguageStatus(language, replace(toolchain, version=version, forks=forks))
        except (SandboxError, _SelfTestError) as error:
            why = Wording(*(" ".join(text.split())[:400] for text in astuple(error.message)))
            tool = str(toolchain.tool)
            faults[tool] = say("{tool} fails in the sandbox: {why}", tool=tool, why=why)
    if not faults:
        return LanguageStatus(language, None, say("{tool} was not found.", tool=language.tools[0]))
    why_not = joined(faults.values())
    if "Permission denied" in why_not.en:
        advice = say("Its folder must be open to the sandbox user (id {id}).", id=host.uid)
        why_not = joined([why_not, advice])
    return LanguageStatus(language, None, why_not)


def _prove(host: SandboxHost, toolchain: Toolchain) -> None:
    compilation = compile_source(host, toolchain, toolchain.language.self_test.encode())
    if compilation.build is None:
        raise _SelfTestError("build-failed", compilation.why_failed())
    if compilation.shortcut_flags != toolchain.quick_flags:
        flags = " ".join(toolchain.quick_flags)
        raise _SelfTestError("compiler-flags", "It cannot use {flags}.", flags=flags)
    with open_program(host, compilation.build) as program:
        run = program.run(QUESTION, LIMITS)
        if failure := assess(program, run, ANSWER, LIMITS, TokenChecker()):
            said = excerpt(run.stderr + run.stdout, 400)
            raise _SelfTestError("self-test-failed", with_output(failure.message, said))


def _can_fork(host: SandboxHost, toolchain: Toolchain) -> bool:
    language = toolchain.language
    if not language.fork_test:
        return False
    files, runs = {language.source_name: language.fork_test.encode()}, []
    for forks in (False, True):
        build = Build(replace(toolchain, forks=forks), files, language.source_name)
        try:
            with open_program(host, build) as program:
                runs.append(program.run(QUESTION, LIMITS))
        except SandboxError:
            return False
    plain, forked = runs
    same = (plain.stdout, plain.stderr) == (forked.stdout, forked.stderr)
    return forked.forked and forked.succeeded and same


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
