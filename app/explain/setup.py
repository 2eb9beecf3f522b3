"""What was learned about a package's inputs, as plain data. It is no part of its judging rules."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.judge.rules import PackageProgram, Plain
from app.judge.task import Data


class InputGroup(Plain):
    """One set of flags under which the input validators may accept an input."""

    # A test of that group.
    like_case: str = ""
    # For each of the validators.
    arguments: tuple[tuple[str, ...], ...] = ()


class Example(Plain):
    input: str
    expected: str
    like_case: str = ""


class Disagreement(Plain):
    """A valid input on which the references do not agree. It is for instructors only."""

    input: str
    # Each reference's output, or the verdict with which it failed, by its name.
    outputs: dict[str, str]


class InputSetup(Plain):
    # The input model's text. It is empty if none fits the tests.
    model: str = ""
    # Takes a seed and a size as its arguments, and prints an input.
    generator: PackageProgram | None = None
    # Without any, the model alone says what is valid.
    validators: tuple[PackageProgram, ...] = ()
    groups: tuple[InputGroup, ...] = (InputGroup(),)
    # The first gives the answers, and any other must agree.
    references: tuple[PackageProgram, ...] = ()
    # If most generated inputs are valid, only those that a program fails on are validated.
    mostly_valid: bool = False
    # Small valid inputs with their answers, the smallest first.
    pool: tuple[Example, ...] = ()

    @property
    def programs(self) -> list[PackageProgram]:
        return [*self.validators, *self.references, *filter(None, [self.generator])]


@dataclass(frozen=True)
class Programs:
    """The files of programs by their hashes, in a form that can go to a child process."""

    files: Mapping[str, Data]

    def __call__(self, sha256: str) -> Data:
        return self.files[sha256]
