"""A problem as another judge describes it. Each converter fills one in."""

import re
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePosixPath
from typing import Literal

from app.domain.errors import InvalidInputError
from app.domain.limits import KIB, MIB
from app.domain.wording import Wording, say
from app.judge.checking import LINE_SENSITIVE
from app.judge.rules import Convention
from app.languages.catalog import all_languages
from app.packages import composing
from app.packages.files import File, Files, PackageFileError, Spool

CHECKER, INTERACTOR = "output_validators/checker", "output_validators/interactor"
EXACT_TOKENS = ("case_sensitive",)
EXACT_LINES = (*EXACT_TOKENS, LINE_SENSITIVE)
# An indented line, or several spaces or a tab between two items.
COLUMNS = re.compile(rb"(?:^|\n)[ \t]++\S|\S(?:\t|[ \t]{2,}+)\S")
# The same, or an empty line between two others.
LAYOUT = re.compile(COLUMNS.pattern + rb"|\S[ \t\r]*+\n[ \t\r]*+\n\s*+\S")
LAYOUT_BYTES = 64 * KIB
FILE_IO = say("Its programs use the file {name}, and here they use standard input and output.")
NO_TESTS = say("It has no tests.")
# Each is compared with every test.
MOST_SAMPLES = 50


@dataclass(frozen=True)
class Test:
    name: str
    input: File
    # None if the reference program is to make it.
    answer: File | None


@dataclass(frozen=True)
class Subtask:
    name: str
    tests: list[Test]
    # For all tests together, or for each by itself.
    points: float | list[float]
    # Names of earlier subtasks.
    requires: tuple[str, ...] = ()
    input_validator_args: tuple[str, ...] = ()

    @property
    def total(self) -> float:
        return sum(self.points) if isinstance(self.points, list) else self.points


@dataclass
class ForeignProblem:
    """What a converter fills in. Paths are those in the package."""

    spool: Spool
    notes: list[Wording] = field(default_factory=list)
    warnings: list[Wording] = field(default_factory=list)
    # Reasons to leave it out, unless the instructor chooses it knowingly.
    doubts: list[Wording] = field(default_factory=list)
    # What its own judge calls it, if that could be a slug.
    key: str = ""
    is_hidden: bool = False
    titles: dict[str, str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    source: str = ""
    time_ms: float | None = None
    memory_mb: float | None = None
    is_interactive: bool = False
    comparison: tuple[str, ...] = EXACT_TOKENS
    # Our ids. None allows all.
    languages: list[str] | None = None
    samples: list[Test] = field(default_factory=list)
    # Inputs and outputs for the statement alone.
    shown_samples: list[tuple[File, File]] = field(default_factory=list)
    # Either `tests` with their `scoring`, or `subtasks`.
    tests: list[Test] = field(default_factory=list)
    scoring: Literal["equal shares", "pass-fail"] = "equal shares"
    subtasks: list[Subtask] = field(default_factory=list)
    # Statements and programs, which are tidied; pictures and attachments, which are not.
    texts: dict[str, File] = field(default_factory=dict)
    untouched: dict[str, File] = field(default_factory=dict)
    program_languages: dict[str, str] = field(default_factory=dict)
    conventions: dict[str, Convention] = field(default_factory=dict)

    def add_program(
        self, path: str, files: Files, convention: Convention | None, language: str | None = None
    ) -> None:
        """A checker, an interactor or an input validator."""
        self.texts |= {f"{path}/{portable_name(name)}": file for name, file in files.items()}
        if convention:
            self.conventions[path] = convention
        if language:
            self.program_languages[path] = language

    def add_solution(self, folder: str, name: str, file: File, language: str | None) -> None:
        path = f"submissions/{folder}/{portable_name(name)}"
        if path in self.texts:  # a folder keeps the file's name, which Java needs
            path = f"submissions/{folder}/{PurePosixPath(path).stem}-{len(self.texts)}"
            self.texts[f"{path}/{portable_name(name)}"] = file
        else:
            self.texts[path] = file
        if language:
            self.program_languages[path] = language

    @property
    def all_tests(self) -> list[Test]:
        return [*self.tests, *(test for each in self.subtasks for test in each.tests)]

    @property
    def has_reference(self) -> bool:
        return any(path.startswith("submissions/accepted/") for path in self.texts)

    @property
    def has_checker(self) -> bool:
        return any(path.startswith("output_validators/") for path in self.texts)


def portable_name(name: str) -> str:
    path = PurePosixPath(name)
    return (composing.portable(path.stem) or "file") + re.sub(
        r"[^\w.]", "", path.suffix, flags=re.A
    )


def language_named(word: str) -> str | None:
    """Our id for another judge's name of a language, or for a file ending."""
    word = word.strip().lower()
    for language in all_languages().values():
        if word in (language.id, *language.aliases) or f".{word}" in language.extensions:
            return language.id
    return {"clang": "c", "clang++": "cpp", "c#": "csharp", "py3": "python"}.get(word)


def language_of_text(text: str) -> str:
    """For a statement that does not say. A few words suffice: formulas and tags are Latin too."""
    return "zh" if len(re.findall("[\u4e00-\u9fff]", text)) >= 2 else "en"


def have_same_tokens(one: File, other: File) -> bool:
    """For a sample, which is small. Large files must have the same bytes."""
    if one.sha256 == other.sha256:
        return True
    is_near = max(one.size, other.size) <= min(2 * min(one.size, other.size) + KIB, MIB)
    return is_near and one.read().split() == other.read().split()


def agrees_with_its_test(problem: ForeignProblem, sample: Test) -> bool | None:
    """None if no test has the sample's input."""
    for test in problem.all_tests:
        if test.answer and sample.answer and have_same_tokens(test.input, sample.input):
            return have_same_tokens(test.answer, sample.answer)
    return None


def in_order_of_need(subtasks: list[Subtask], stated_in: str) -> list[Subtask]:
    """As they are, unless one depends on a later one."""
    places = {each.name: place for place, each in enumerate(subtasks)}
    if all(places[name] < places[each.name] for each in subtasks for name in each.requires):
        return subtasks
    try:
        order = TopologicalSorter({each.name: each.requires for each in subtasks}).static_order()
        return [subtasks[places[name]] for name in order]
    except CycleError as error:
        cause = say("its groups depend on each other in a circle.")
        raise PackageFileError("group-order", cause, stated_in) from error


def fall_back_on_samples(problem: ForeignProblem) -> None:
    """A problem without tests is judged on its samples, as its own judge would."""
    if not problem.tests and not problem.subtasks:
        if not problem.samples:
            raise InvalidInputError("no-tests", NO_TESTS)
        problem.tests = [replace(each, name=f"copy of {each.name}") for each in problem.samples]

    def is_sample(test: Test) -> bool:
        return any(have_same_tokens(test.input, each.input) for each in problem.samples)

    if problem.subtasks or not all(map(is_sample, problem.tests)):
        return
    problem.warnings.append(
        say("It has no tests but its samples, so printing their answers gets AC. Add tests.")
    )


def keep_layout(problem: ForeignProblem, layout: re.Pattern[bytes] = LAYOUT) -> None:
    """For a judge that compares lines. Where an answer is laid out, as a figure or a table is,
    comparing tokens would accept wrong programs.
    """
    if problem.has_checker or problem.comparison != EXACT_TOKENS:
        return
    for test in (*problem.tests, *(test for each in problem.subtasks for test in each.tests)):
        if test.answer:
            with test.answer.locate().open("rb") as stream:
                if layout.search(stream.read(LAYOUT_BYTES)):
                    problem.comparison = EXACT_LINES
                    problem.notes.append(say("Its answers are laid out, so spacing counts."))
                    return
