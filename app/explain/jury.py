"""A package's input validators, references and generator, each in a sandbox of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache

from app.domain.limits import KIB, MIB
from app.domain.text import UNSAFE, excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain.budget import BackgroundSandbox, Budget
from app.explain.oracle import Answer
from app.explain.patience import judge_patiently, run_patiently
from app.explain.setup import Disagreement, InputGroup, InputSetup
from app.inputs.model import InputModel
from app.judge.case_runner import Attempt
from app.judge.compiling import Build, compile_submission
from app.judge.failures import diagnose
from app.judge.package_programs import OpenPackageProgram, PackageProgramError, open_package_program
from app.judge.rules import PackageProgram
from app.judge.running import Program, open_program
from app.judge.self_test import check_language
from app.judge.task import Case, Data, Task, as_bytes
from app.judge.validating import Validators
from app.languages.catalog import all_languages
from app.languages.toolchain import Toolchain
from app.sandbox import SandboxHost

MAX_INPUT_BYTES = 4 * MIB
# Background runs are slower, and a reference has nothing to prove.
REFERENCE_TIME_FACTOR = 3
# For an input that is not validated yet, on which a reference may well hang.
UNVALIDATED_MS = 300
# The package's own limit is a minute.
TOOL_SECONDS = 10
# An input of this size may take all of the time limit.
FULL_EFFORT_BYTES = 200 * KIB
MOST_DISAGREEMENTS = 5
SHOWN_BYTES = 2 * KIB
KEPT_BUILDS = 16

_builds: dict[str, Build] = {}


class PackageJury:
    """Starts each program when it is first needed. The student's program is never among them."""

    def __init__(
        self,
        sandbox: BackgroundSandbox,
        budget: Budget,
        output_validators: Validators,
        setup: InputSetup,
        stack: ExitStack,
    ) -> None:
        self.disagreements: list[Disagreement] = []
        self._sandbox, self.budget, self._stack = sandbox, budget, stack
        self._output_validators, self._task = output_validators, output_validators.task
        limits = self._task.limits
        self._limits = replace(limits, time_ms=REFERENCE_TIME_FACTOR * limits.time_ms)
        self._tools: dict[str, OpenPackageProgram] = {}
        self._references: dict[str, Program] = {}
        self.use(setup)

    def use(self, setup: InputSetup) -> None:
        """Goes on with another setup. The programs that have been started stay."""
        self.setup = setup
        self.model = InputModel.from_text(setup.model) if setup.model else None
        self._known = {each.input: Answer(**dict(each)) for each in setup.pool}
        self._vouched = dict.fromkeys(self._known, True)
        self._groups: dict[str, InputGroup | None] = {}

    def restart_references(self) -> None:
        """In new sandboxes, so that nothing they saw of a hidden test can reach an answer."""
        self._references.clear()

    def answer(self, value: str) -> Answer | None:
        if value in self._known:
            return self._known[value]
        # The group decides how the reference is run, so only like groups can wait.
        can_wait = self.setup.mostly_valid and len(value) < KIB and self._groups_are_alike
        group = self.setup.groups[0] if can_wait else self.group_of(value)
        if group is None:
            return None
        self._sandbox.give_way()
        limits = replace(self._limits, time_ms=UNVALIDATED_MS) if can_wait else self._limits
        first = self.setup.references[0]
        reference, args = self._reference(first), self._task.rules.of_case(group.like_case).args
        run = run_patiently(reference, value.encode(), limits, args)
        self.budget.charge(run)
        if failure := diagnose(run, reference.build.toolchain.language, limits):
            if not can_wait and failure.verdict is not Verdict.TLE:
                self._disagree(value, {first.name: failure.verdict})
            return None
        expected = _as_text(run.stdout)
        effort = min(1, len(value) / FULL_EFFORT_BYTES)
        return (
            None
            if expected is None
            else Answer(value, expected, group.like_case, effort, run.cpu_ms)
        )

    def vouches_for(self, answer: Answer) -> bool:
        if answer.input not in self._vouched:
            self._vouched[answer.input] = bool(self.group_of(answer.input)) and self._agree(answer)
        return self._vouched[answer.input]

    def group_of(self, text: str) -> InputGroup | None:
        """The first group in which the input is valid, if any."""
        if text not in self._groups:
            self._groups[text] = next(
                (each for each in self.setup.groups if self.is_valid(text.encode(), each)), None
            )
        return self._groups[text]

    def is_valid(self, data: Data, group: InputGroup) -> bool:
        """Without validators, the input space makes only what an instructor has approved."""
        return all(
            self.accepts(validator, data, arguments)
            for validator, arguments in zip(self.setup.validators, group.arguments, strict=False)
        )

    def accepts(self, validator: PackageProgram, data: Data, arguments: tuple[str, ...]) -> bool:
        self._sandbox.give_way()
        tool = self._tool(validator)
        run = tool.run(data, arguments)
        self.budget.charge(run)
        return tool.found_valid(run)

    def generate(self, seed: int, size: int) -> str | None:
        assert self.setup.generator
        self._sandbox.give_way()
        run = self._tool(self.setup.generator).run(b"", [str(seed), str(size)])
        self.budget.charge(run)
        text = (
            _as_text(run.stdout) if run.succeeded and len(run.stdout) <= MAX_INPUT_BYTES else None
        )
        return text and text.replace("\r\n", "\n").removesuffix("\n") + "\n"

    def judge_reference(self, reference: PackageProgram, case: Case) -> Attempt:
        self._sandbox.give_way()
        program = self._reference(reference)
        attempt = judge_patiently(program, self._output_validators, case, self._limits)
        self.budget.charge(attempt.run)
        return attempt

    @property
    def _groups_are_alike(self) -> bool:
        rules = self._task.rules
        names = [group.like_case for group in self.setup.groups]
        return (
            len({(rules.validator_args_of(name), rules.of_case(name).args) for name in names}) == 1
        )

    def _agree(self, answer: Answer) -> bool:
        """The first runs again too: its answer may vary, or fail the problem's own validator."""
        for reference in self.setup.references:
            attempt = self.judge_reference(reference, answer.as_case())
            if attempt.ruling.verdict is not Verdict.AC:
                is_wrong = attempt.ruling.verdict is Verdict.WA
                said = (
                    excerpt(attempt.run.stdout, SHOWN_BYTES) if is_wrong else attempt.ruling.verdict
                )
                first = excerpt(answer.expected.encode(), SHOWN_BYTES)
                if attempt.ruling.verdict is not Verdict.TLE:
                    self._disagree(
                        answer.input, {self.setup.references[0].name: first, reference.name: said}
                    )
                return False
        return True

    def _disagree(self, text: str, outputs: dict[str, str]) -> None:
        if len(self.disagreements) < MOST_DISAGREEMENTS and len(text) <= SHOWN_BYTES:
            self.disagreements.append(Disagreement(input=text, outputs=outputs))

    def _tool(self, program: PackageProgram) -> OpenPackageProgram:
        if (key := program.model_dump_json()) not in self._tools:
            host, task = self._sandbox.host, self._task
            opened = self._stack.enter_context(
                open_package_program(
                    host, program, task.fetch, task.rules.limits, among_its_files=True
                )
            )
            time_ms = min(opened.limits.time_ms, TOOL_SECONDS * 1000)
            self._tools[key] = replace(opened, limits=replace(opened.limits, time_ms=time_ms))
        return self._tools[key]

    def _reference(self, program: PackageProgram) -> Program:
        if (key := program.model_dump_json()) not in self._references:
            build = _build_reference(self._sandbox.host, program, self._task)
            self._references[key] = self._stack.enter_context(
                open_program(self._sandbox.host, build)
            )
        return self._references[key]


@contextmanager
def open_jury(
    sandbox: BackgroundSandbox, budget: Budget, output_validators: Validators, setup: InputSetup
) -> Iterator[PackageJury]:
    with ExitStack() as stack:
        yield PackageJury(sandbox, budget, output_validators, setup, stack)


def _as_text(output: bytes) -> str | None:
    """None unless it can be stored and shown exactly as it is."""
    text = output.decode(errors="surrogateescape")
    return None if UNSAFE.search(text) else text


def _build_reference(host: SandboxHost, program: PackageProgram, task: Task) -> Build:
    """As a submission is built, with the problem's included files and driver."""
    language = program.language or ""
    key = repr(
        (id(host), program, task.rules.included_for(language), task.rules.drivers.get(language))
    )
    if key not in _builds:
        files = {name: as_bytes(task.fetch(sha256)) for name, sha256 in program.files.items()}
        compilation = compile_submission(
            host, _toolchain(host, language), files, task, program.entry_point
        )
        if compilation.build is None:
            raise PackageProgramError(
                "program-broken", "{name} does not compile.", name=program.name
            )
        _builds[key] = compilation.build
        if len(_builds) > KEPT_BUILDS:
            del _builds[next(iter(_builds))]
    return _builds[key]


@cache
def _toolchain(host: SandboxHost, language: str) -> Toolchain:
    status = check_language(host, all_languages()[language])
    if status.toolchain is None:
        cause = say(
            "{name} does not work here: {why}", name=status.language.name, why=status.why_not
        )
        raise PackageProgramError("language-unavailable", cause)
    return status.toolchain
