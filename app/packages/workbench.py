"""Builds and runs a package's programs, always in the sandbox."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from app.domain.errors import GridjudgeError
from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.judge.compiling import Compilation, compile_submission
from app.judge.grading import Progress, judge_program
from app.judge.package_programs import PackageProgramError, build_program
from app.judge.results import CaseResult, Judgement
from app.judge.self_test import LanguageStatus, check_language
from app.judge.task import Task
from app.languages.catalog import all_languages
from app.languages.toolchain import Toolchain
from app.packages.examples import Example
from app.packages.package import Package
from app.packages.programs import Program
from app.sandbox import SandboxHost

# The format's "C++" is whichever standard is current, so a newer one gets a second try.
NEWER = {"cpp": "cpp20"}


class NotRunnableError(GridjudgeError):
    """The example's language is not supported, or not installed."""


class TooSlowError(Exception):
    """A judging was ended at its first case that ran out of time."""


def stop_at_timeout(results: Sequence[CaseResult]) -> None:
    if results[-1].verdict is Verdict.TLE:
        raise TooSlowError


class Workbench:
    def __init__(
        self,
        host: SandboxHost,
        known: Mapping[str, LanguageStatus],
        on_step: Callable[[str], None] = lambda _: None,
    ) -> None:
        """Languages that are not `known` are looked for when they are needed."""
        self.host = host
        # Told what is being done. It may raise, to stop the work.
        self.on_step = on_step
        self._statuses = dict(known)

    def build(self, package: Package, program: Program) -> Program:
        """A validator or grader, with the language in which it compiles."""
        self.on_step(f"Compiling {program.path}")
        try:
            build_program(self.host, program.for_judging(), package.fetch, package.rules.limits)
        except PackageProgramError as error:
            if program.language not in NEWER:
                raise
            try:
                return self.build(package, replace(program, language=NEWER[program.language]))
            except PackageProgramError:
                raise error from None
        return program

    def compile(self, example: Example, task: Task) -> Compilation:
        self.on_step(f"Compiling {example.name}")
        program = example.program
        if program.language is None:
            raise NotRunnableError("program-unsupported", program.obstacle or "")

        def compile_as(toolchain: Toolchain) -> Compilation:
            sources = program.sources()
            return compile_submission(self.host, toolchain, sources, task, example.entry_point)

        status = self._status(program.language)
        if status.toolchain is None:
            cause = say(
                "{name} does not work here: {why}", name=status.language.name, why=status.why_not
            )
            raise NotRunnableError("language-unavailable", cause)
        compilation = compile_as(status.toolchain)
        may_retry = compilation.build is None and program.language in NEWER
        if may_retry and (newer := self._status(NEWER[program.language]).toolchain):
            second = compile_as(newer)
            return second if second.build else compilation
        return compilation

    def judge(
        self,
        package: Package,
        example: Example,
        limits: Limits,
        on_progress: Progress = lambda _: None,
        *,
        run_all: bool = False,
    ) -> tuple[Compilation, Judgement]:
        return self.judge_task(package.task(limits), example, on_progress, run_all=run_all)

    def judge_task(
        self, task: Task, example: Example, on_progress: Progress, *, run_all: bool = False
    ) -> tuple[Compilation, Judgement]:
        compilation = self.compile(example, task)

        def report(results: Sequence[CaseResult]) -> None:
            self.on_step(f"Running {example.name}: {len(results)} of {len(task.cases)}")
            on_progress(results)

        return compilation, judge_program(self.host, compilation, task, report, run_all=run_all)

    def _status(self, language_id: str) -> LanguageStatus:
        if language_id not in self._statuses:
            self._statuses[language_id] = check_language(self.host, all_languages()[language_id])
        return self._statuses[language_id]
