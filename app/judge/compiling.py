"""Step one: from source to a build, in a sandbox of its own."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from app.domain.errors import InvalidInputError
from app.domain.limits import KIB, MIB
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined, say
from app.judge.compiler_cache import CompilerCache
from app.judge.compiler_limits import OWN_LIMITS, compiler_limits, why_it_failed
from app.judge.driver_messages import DOES_NOT_FIT, fails_in_driver, own_compiler_output
from app.judge.results import with_output
from app.judge.rules import ProgramLimits
from app.judge.shortcuts import Shortcut, shortcut_for
from app.judge.task import Task, as_bytes
from app.languages import java
from app.languages.drivers import Driver, Splice, lay_out_with_driver
from app.languages.projects import Project, lay_out, single_file
from app.languages.toolchain import Toolchain
from app.sandbox import Profile, RunLimits, RunResult, SandboxError, SandboxHost, StopReason

KEPT_MESSAGE_BYTES = 16 * KIB
MAX_BUILD_MB = 64
UNLINKED = "undefined reference to"

HUGE_GLOBALS = say("The program's global arrays take gigabytes, far more than the memory limit.")
BUILD_TOO_LARGE = say(
    "The compiled program is larger than {limit} MiB. A global array with a first value other "
    "than zero is stored in it whole.",
    limit=MAX_BUILD_MB,
)
NO_MAIN = say("No class has a method public static void main(String[] args).")
NO_MAIN_FUNCTION = say("The program has no function main outside a class.")
BAD_FILES = say("The files do not make a program.")
REPLACED = say("The problem's own files took the place of yours of the same name: {names}.")
NO_PROGRAM = say("The compiler made no program from this source.")


@dataclass(frozen=True)
class Build:
    toolchain: Toolchain
    files: Mapping[str, bytes]
    source_name: str
    # The class to start, for Java and Kotlin.
    entry: str = ""
    # For its working directory.
    resources: Mapping[str, bytes] = field(default_factory=dict)
    # Set if the source was joined with a driver.
    splice: Splice | None = None

    @property
    def size(self) -> int:
        return sum(map(len, (*self.files.values(), *self.resources.values())))


@dataclass(frozen=True)
class Compilation:
    output: str
    build: Build | None = None
    # Without a build: the verdict, and why.
    verdict: Verdict = Verdict.CE
    message: Wording | None = None
    # What made it faster, if anything did.
    shortcut_flags: tuple[str, ...] = ()

    def why_failed(self, output_length: int | None = None) -> Wording:
        """The message, and the compiler's output unless that only repeats it."""
        message = self.message or NO_PROGRAM
        is_repeated = message.en.endswith(self.output)
        return message if is_repeated else with_output(message, self.output[:output_length])


def compile_source(
    host: SandboxHost, toolchain: Toolchain, data: bytes, cache: CompilerCache | None = None
) -> Compilation:
    return _compile(host, toolchain, single_file(toolchain.language, data), OWN_LIMITS, cache)


def compile_files(
    host: SandboxHost,
    toolchain: Toolchain,
    files: Mapping[str, bytes],
    entry_point: str | None = None,
    limits: ProgramLimits = OWN_LIMITS,
    included: Mapping[str, bytes] | None = None,
    cache: CompilerCache | None = None,
    driver: Driver | None = None,
) -> Compilation:
    try:
        if driver:
            project, splice = lay_out_with_driver(toolchain.language, files, included or {}, driver)
        else:
            project, splice = lay_out(toolchain.language, files, included or {}, entry_point), None
    except InvalidInputError as error:
        return Compilation(str(error), message=joined([BAD_FILES, error.message]))
    compilation = _compile(host, toolchain, project, limits, cache, splice)
    if not project.replaced:
        return compilation
    note = REPLACED.format(names=", ".join(project.replaced))
    if compilation.message:
        return replace(compilation, message=joined([compilation.message, note]))
    return replace(compilation, output=f"{note.en}\n{compilation.output}".strip())


def compile_submission(
    host: SandboxHost,
    toolchain: Toolchain,
    files: Mapping[str, bytes],
    task: Task,
    entry_point: str | None = None,
    cache: CompilerCache | None = None,
) -> Compilation:
    """With the problem's included files and driver, and nothing else of it in the sandbox."""
    hashes = task.rules.included_for(toolchain.language.id)
    included = {name: as_bytes(task.fetch(sha256)) for name, sha256 in hashes.items()}
    parts = task.rules.drivers.get(toolchain.language.id, {})
    texts = {part: as_bytes(task.fetch(sha256)) for part, sha256 in parts.items()}
    driver = Driver.of(toolchain.language, texts) if texts else None
    return compile_files(
        host, toolchain, files, entry_point, task.rules.limits, included, cache, driver
    )


def _compile(
    host: SandboxHost,
    toolchain: Toolchain,
    project: Project,
    stated: ProgramLimits,
    cache: CompilerCache | None = None,
    splice: Splice | None = None,
) -> Compilation:
    """The plain command has the last word on any error that a shortcut may have changed."""
    limits = compiler_limits(toolchain.language.compile_seconds, stated)
    shortcut = shortcut_for(toolchain, project, cache)
    if shortcut.flags:
        result, compilation = _run_compiler(host, toolchain, project, limits, shortcut, splice)
        if result.stopped_for in (StopReason.CPU, StopReason.WALL):
            return compilation
        counts = compilation.build or shortcut.same_errors
        if counts and not shortcut.shows_in(compilation.output):
            return replace(compilation, shortcut_flags=shortcut.flags)
    return _run_compiler(host, toolchain, project, limits, Shortcut(), splice)[1]


def _run_compiler(
    host: SandboxHost,
    toolchain: Toolchain,
    project: Project,
    limits: RunLimits,
    shortcut: Shortcut,
    splice: Splice | None,
) -> tuple[RunResult, Compilation]:
    language = toolchain.language
    command = shortcut.command(toolchain, project.sources)
    if _runs_as_bytecode(toolchain, project, splice):
        command = toolchain.fill(language.compile_to_bytecode, source=project.main)
    support = {name: text.encode() for name, text in language.support_files.items()}
    files = {**project.files, **shortcut.files, **support}
    with host.open(Profile.COMPILE, files, (*toolchain.readable, *shortcut.readable)) as sandbox:
        result = sandbox.run(command, limits, environment=language.environment)
        said = language.without_noise(sandbox.without_folders(result.stdout + result.stderr))
        if splice:
            said = own_compiler_output(splice, said, result.succeeded)
        output = excerpt(said, KEPT_MESSAGE_BYTES)
        if result.succeeded:
            built = sandbox.read_scratch(language.build_files)
            return result, _finish(toolchain, project, built, output, splice)
        if shutil.disk_usage(sandbox.scratch_dir).free < MAX_BUILD_MB * MIB:
            raise SandboxError("disk-full", "The disk that holds the sandboxes is full.")
    if language.too_large and language.too_large.search(output):
        return result, Compilation(output, verdict=Verdict.MLE, message=HUGE_GLOBALS)
    if splice and not result.stopped_for and (fails_in_driver(output) or UNLINKED in output):
        return result, Compilation(output, message=DOES_NOT_FIT)
    return result, Compilation(output, message=why_it_failed(result, limits))


def _runs_as_bytecode(toolchain: Toolchain, project: Project, splice: Splice | None) -> bool:
    """So that the running program cannot read its driver's text."""
    is_started = splice is not None and splice.file_name == project.main
    return is_started and bool(toolchain.language.compile_to_bytecode)


def _finish(
    toolchain: Toolchain,
    project: Project,
    files: Mapping[str, bytes],
    output: str,
    splice: Splice | None,
) -> Compilation:
    if sum(map(len, files.values())) > MAX_BUILD_MB * MIB:
        return Compilation(output, message=BUILD_TOO_LARGE)
    entry = ""
    if toolchain.language.source_rules in ("java", "kotlin"):
        # A class file that was sent along may be anything.
        compiled = {name: data for name, data in files.items() if data != project.files.get(name)}
        # A main method of the student's must not start in place of the driver's.
        drivers = splice.driver.own_classes(compiled) if splice else {}
        entry = (
            java.entry_point(drivers, project.main)
            or java.entry_point(compiled, project.main)
            or ""
        )
        if not entry:
            lack = NO_MAIN if toolchain.language.source_rules == "java" else NO_MAIN_FUNCTION
            return Compilation(output or lack.en, message=lack)
    if not files:
        return Compilation(output, message=NO_PROGRAM)
    # An interpreter looks for data beside the source as well.
    beside = project.resources if project.main in files else {}
    main = project.main
    if splice and _runs_as_bytecode(toolchain, project, splice):
        # Tracebacks quote from the source.
        files, main = {**files, main: splice.without_driver()}, f"{main}c"
    build = Build(toolchain, {**beside, **files}, main, entry, project.resources, splice)
    return Compilation(output, build)
