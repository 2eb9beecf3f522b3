"""A package's test cases, in the order in which they run."""

import re
from dataclasses import dataclass

from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.text import printable
from app.domain.wording import Wording, joined, say
from app.files.names import listing
from app.judge.rules import SAMPLE, SECRET
from app.packages import bounds
from app.packages.files import File, Files, PackageFileError
from app.packages.metadata import LEGACY, Metadata
from app.packages.supplement import Supplement

CASE_FILE = re.compile(rf"data/((?:{SAMPLE}|{SECRET})/(?!.*\.files/).+)\.(in|ans)")
# These only test the validators and tools. `bad` is an old name of invalid_input.
CHECKING_FOLDERS = r"(?:in)?valid_(?:input|output|answer)s?|bad|testing_tool_test"
# With one of these, the statement shows the sample, and its real files are not for students.
STAND_INS = (".interaction", ".in.statement", ".ans.statement", ".out")


@dataclass(frozen=True)
class PackageCase:
    name: str
    visibility: Visibility
    input: File
    # None until the reference program has made it.
    answer: File | None
    # By this the rules know the case and its group, whatever it is renamed to. In a package it is
    # the path below data/; where all cases are worth the same, it is the name.
    place: str

    @property
    def known_answer(self) -> File:
        if self.answer is None:
            raise LookupError(f"The answer to {self.name} has yet to be made.")
        return self.answer


def read_cases(
    files: Files, metadata: Metadata, supplement: Supplement, notes: list[Wording]
) -> dict[str, PackageCase]:
    """By their path below data/, without an ending."""
    matches = [match for path in files if (match := CASE_FILE.fullmatch(path))]
    paths = sorted({match[1] for match in matches}, key=lambda path: path.split("/"))
    check_case_count(len(paths))
    _check_none_is_astray(files)
    if not any(path.startswith(f"{SECRET}/") for path in paths):
        skipped = [note for note in notes if str(note).startswith("Skipped")]
        cause = say("The package has no tests in data/secret, such as 1.in with 1.ans.")
        raise InvalidInputError("no-tests", joined([cause, *skipped]))
    cases = {}
    for path in paths:
        if f"data/{path}.in" not in files:
            cause = say("this answer has no input file (.in) beside it.")
            raise PackageFileError("input-missing", cause, f"data/{path}.ans")
        label = supplement.cases.get(path)
        name = printable(label.name) if label else path
        cases[path] = PackageCase(
            name,
            label.visibility if label else _visibility(files, metadata, path),
            files[f"data/{path}.in"],
            files.get(f"data/{path}.ans"),
            name if supplement.equal_shares else path,
        )
    return cases


def check_case_count(count: int) -> None:
    if count > (most := bounds.MAX_CASES):
        raise TooLargeError("case-count", "A problem can have at most {most:,} cases.", most=most)


def _visibility(files: Files, metadata: Metadata, path: str) -> Visibility:
    has_stand_in = any(f"data/{path}{ending}" in files for ending in STAND_INS)
    is_withheld = metadata.interactive if metadata.version == LEGACY else has_stand_in
    is_sample = path.startswith(f"{SAMPLE}/")
    return Visibility.SAMPLE if is_sample and not is_withheld else Visibility.HIDDEN


def _check_none_is_astray(files: Files) -> None:
    """A test that was passed over without a word would let wrong programs through."""
    known = re.compile(rf"data/({SAMPLE}|{SECRET}|{CHECKING_FOLDERS})/.*")
    astray = [
        path for path in files if re.fullmatch(r"data/.*\.in", path) and not known.fullmatch(path)
    ]
    if astray:
        cause = say("Tests belong in data/sample or data/secret, and these are not: {names}.")
        raise InvalidInputError("tests-misplaced", cause, names=listing(astray))
