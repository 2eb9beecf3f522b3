"""Works out, from a package alone, how to make valid inputs and what their answers are."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from random import Random

from app.domain.cases import Visibility
from app.domain.limits import KIB
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined, say
from app.explain.budget import BackgroundSandbox, Budget
from app.explain.jury import PackageJury
from app.explain.setup import Disagreement, Example, InputGroup, InputSetup
from app.explain.text_space import TINY_SIZES, TextSpace, size_of
from app.explain.withheld import Withheld, tokens_sha256
from app.inputs.learning import learn as learn_models
from app.inputs.model import InputModel
from app.judge.package_programs import PackageProgramError
from app.judge.rules import PackageProgram
from app.judge.task import Case, Task
from app.judge.validating import open_validators

# The package's programs are checked on so many of its smallest tests.
TESTS_CHECKED = 4
MOST_REFERENCES, MOST_REFERENCES_TRIED = 2, 5
MOST_GROUPS = 3
LINES_GARBLED = 3
MODEL_TRIALS = 10
# Shares of a model's inputs.
OFTEN_VALID, MOSTLY_VALID = 0.5, 0.8
POOL_SIZE, POOL_SECONDS = 30, 1.5
# If valid inputs are rare, this long is spent on the first few.
LEAST_POOL_SIZE, LONGEST_POOL_SECONDS = 6, 8
MOST_EXAMPLE_CHARACTERS = 8 * KIB

INTERACTIVE = say("The problem is interactive, so an input alone does not decide what is right.")
NO_REFERENCE = say(
    "No reference program can answer new inputs. Upload one, or name an accepted submission."
)
NO_INPUTS = say(
    "No valid input could be made. Write or correct the input model, or upload a generator."
)
NO_VALIDATOR = say(
    "No input validator can vouch for new inputs. Check the examples, then approve the model."
)


@dataclass(frozen=True)
class Test:
    name: str
    is_sample: bool
    input: Path
    expected: Path
    # The flags of its group.
    group: InputGroup

    def as_case(self) -> Case:
        return Case(0, Visibility.HIDDEN, lambda: self.input, lambda: self.expected, self.name)


@dataclass(frozen=True)
class Material:
    """What a problem has. Each program comes in the languages to try, the likeliest first."""

    task: Task
    tests: Sequence[Test]
    validators: Sequence[Sequence[PackageProgram]]
    references: Sequence[Sequence[PackageProgram]]
    # True if nothing says that the reference is right, so that it must pass every test.
    doubts_reference: bool = False
    # From an instructor.
    written_model: str | None = None
    generator: PackageProgram | None = None


@dataclass
class Learned:
    # None if nothing can work.
    setup: InputSetup | None = None
    # Why not, or why it needs approval.
    reason: Wording | None = None
    fits_tests: bool = True
    disagreements: list[Disagreement] = field(default_factory=list)
    # The `tokens_sha256` of each test's input.
    digests: dict[Path, str] = field(default_factory=dict)


def learn(sandbox: BackgroundSandbox, material: Material, seed: int) -> Learned:
    if material.task.rules.interactive:
        return Learned(reason=INTERACTIVE)
    with ExitStack() as stack:
        try:
            learned = _Learner(sandbox, material, Random(seed), stack).run()
        except PackageProgramError as error:
            return Learned(reason=error.message)
    if learned.setup:
        paths = {test.input for test in material.tests}
        learned.digests = {path: tokens_sha256(path.read_bytes()) for path in paths}
    return learned


class _Learner:
    def __init__(
        self, sandbox: BackgroundSandbox, material: Material, rng: Random, stack: ExitStack
    ) -> None:
        self._material, self._rng, self._budget = material, rng, Budget()
        output_validators = stack.enter_context(open_validators(sandbox.host, material.task))
        self._jury = PackageJury(sandbox, self._budget, output_validators, InputSetup(), stack)
        # A test cannot stand for a new input if it has files, or arguments that are secret.
        of_case = material.task.rules.of_case
        public = {(), *(of_case(each.name).args for each in material.tests if each.is_sample)}
        tests = [
            each
            for each in material.tests
            if not of_case(each.name).files and of_case(each.name).args in public
        ]
        self._tests = sorted(tests, key=lambda test: test.input.stat().st_size)
        self._small_tests = self._tests[:TESTS_CHECKED]
        small_samples = (
            each.input
            for each in self._tests
            if each.is_sample and each.input.stat().st_size < MOST_EXAMPLE_CHARACTERS
        )
        self._samples = [each.read_text("utf-8", "replace") for each in small_samples]
        # Why the package's programs were passed over.
        self._faults: list[Wording] = []

    def run(self) -> Learned:
        if not self._tests:
            return Learned(reason=NO_INPUTS)
        if not (references := self._working_references()):
            return Learned(reason=joined([*self._faults, NO_REFERENCE]))
        self._faults.clear()
        self._jury.restart_references()
        validators = self._real_validators()
        secret = [each for each in self._tests if not each.is_sample] or self._tests
        # The group of the largest test is likely to have the loosest flags.
        groups = {each.group.arguments: each.group for each in reversed(secret)}
        if not validators:
            groups = {(): InputGroup(like_case=secret[-1].name)}
        self._use(
            references=references,
            validators=validators,
            groups=tuple(groups.values())[:MOST_GROUPS],
            generator=self._material.generator,
        )
        self._choose_model()
        if not (pool := self._make_pool()):
            return Learned(
                reason=joined([*self._faults, NO_INPUTS]), disagreements=self._jury.disagreements
            )
        model = self._jury.model
        return Learned(
            self._jury.setup.model_copy(update={"pool": pool}),
            None if validators else joined([*self._faults, NO_VALIDATOR]),
            bool(model)
            and all(
                model and model.accepts(each.input.read_text("utf-8", "replace"))
                for each in self._small_tests
            ),
            self._jury.disagreements,
        )

    def _use(self, **changes: object) -> None:
        self._jury.use(self._jury.setup.model_copy(update=changes))

    def _working_references(self) -> tuple[PackageProgram, ...]:
        """The quickest first, since it answers every input that is tried."""
        working: list[tuple[int, PackageProgram]] = []
        for variants in self._material.references[:MOST_REFERENCES_TRIED]:
            if len(working) == MOST_REFERENCES:
                break
            for reference in variants:
                try:
                    working.append((self._check_reference(reference), reference))
                    break
                except PackageProgramError as error:
                    fault = error.message
            else:
                self._faults.append(fault)
        return tuple(each for _, each in sorted(working, key=lambda pair: pair[0]))

    def _check_reference(self, reference: PackageProgram) -> int:
        """Returns its least time on a test, in ms."""
        times = []
        for test in self._tests if self._material.doubts_reference else self._small_tests:
            attempt = self._jury.judge_reference(reference, test.as_case())
            if attempt.ruling.verdict is not Verdict.AC:
                cause = say("{name} fails the test {case}.", name=reference.name, case=test.name)
                raise PackageProgramError("reference-failed", cause)
            times.append(attempt.run.cpu_ms)
        return min(times)

    def _real_validators(self) -> tuple[PackageProgram, ...]:
        """None unless all of them run and accept the tests, and together they refuse nonsense.

        One that cannot run may be the only one that checks some constraint.
        """
        working = []
        for index, variants in enumerate(self._material.validators):
            if not (
                found := next((each for each in variants if self._accepts_tests(each, index)), None)
            ):
                name = variants[0].name if variants else say("An input validator")
                self._faults.append(say("{name} cannot be run, or refuses the tests.", name=name))
                return ()
            working.append(found)
        self._use(validators=tuple(working))
        test = self._small_tests[-1]
        data = test.input.read_bytes()
        if working and any(
            all(self._jury.is_valid(each, test.group) for each in corrupted)
            for corrupted in (_garbled(data), _miscounted(data))
        ):
            self._faults.append(say("The input validator accepts corrupted inputs."))
            return ()
        return tuple(working)

    def _accepts_tests(self, validator: PackageProgram, index: int) -> bool:
        with suppress(PackageProgramError):
            return all(
                self._jury.accepts(validator, each.input, each.group.arguments[index])
                for each in self._small_tests
            )
        return False

    def _choose_model(self) -> None:
        """Of the candidates whose inputs are often valid, the one that covers the most."""
        material = self._material
        if material.written_model:
            models = [InputModel.from_text(material.written_model)]
        else:
            samples = [each.input for each in self._tests if each.is_sample]
            models = learn_models([each.input for each in self._tests], samples)
        if material.generator or not self._jury.setup.validators or not models:
            self._use(
                model=models[0].text if models else "",
                mostly_valid=bool(models or material.generator),
            )
            return
        valid = {model.text: self._valid_inputs(model) for model in models}
        all_valid = {text for texts in valid.values() for text in texts}

        def merit(model: InputModel) -> tuple[bool, bool, int, bool]:
            # Coarse, so that chance does not displace an earlier and likelier candidate.
            share = len(valid[model.text]) / MODEL_TRIALS
            covered = sum(map(model.accepts, all_valid))
            return share > 0, share >= OFTEN_VALID, covered, share >= MOSTLY_VALID

        best = max(models, key=merit)
        self._use(model=best.text, mostly_valid=merit(best)[-1])

    def _valid_inputs(self, model: InputModel) -> list[str]:
        texts = (model.generate(self._rng, size) for size in TINY_SIZES[:MODEL_TRIALS])
        return [text for text in texts if text and self._jury.group_of(text)]

    def _make_pool(self) -> tuple[Example, ...]:
        jury, pool = self._jury, dict[str, Example]()
        space = TextSpace(jury, self._samples, Withheld())
        for wanted, seconds in ((POOL_SIZE, POOL_SECONDS), (LEAST_POOL_SIZE, LONGEST_POOL_SECONDS)):
            self._budget.allow(seconds)
            for number, size in zip(range(20 * POOL_SIZE), cycle(TINY_SIZES)):
                if len(pool) >= wanted or not self._budget.has_time:
                    break
                by_mutation = number % 2 and not jury.setup.mostly_valid
                text = space.relative(self._rng) if by_mutation else space.generate(self._rng, size)
                if not text or text in pool or len(text) > MOST_EXAMPLE_CHARACTERS:
                    continue
                answer = jury.group_of(text) and jury.answer(text)
                if (
                    answer
                    and len(answer.expected) <= MOST_EXAMPLE_CHARACTERS
                    and jury.vouches_for(answer)
                ):
                    pool[text] = Example(
                        input=text, expected=answer.expected, like_case=answer.like_case
                    )
        return tuple(pool[text] for text in sorted(pool, key=size_of))


def _garbled(data: bytes) -> Iterator[bytes]:
    """With nonsense for a line's first token. Some line may be free text, so there are several."""
    lines = data.splitlines(keepends=True)
    for index, line in enumerate(lines[:LINES_GARBLED]):
        changed = re.sub(rb"\S+", b"~?" * 20_000, line, count=1)
        yield b"".join([*lines[:index], changed, *lines[index + 1 :]])


def _miscounted(data: bytes) -> list[bytes]:
    """With a number out of range, too many lines or too few. These too are still tidy text."""
    return [
        re.sub(rb"\S+", b"-" + b"9" * 30, data, count=1),
        data + data,
        b"".join(data.splitlines(keepends=True)[:-1]),
    ]
