"""Converts and checks every problem of a bank, as far as that needs no program to run."""

import logging
import re
import unicodedata
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from app.banks.finding import Finder, Format, Found
from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.wording import Wording, say
from app.files.encoding import Decoding
from app.files.names import listing
from app.packages.checkers import with_testlib
from app.packages.files import File, Spool
from app.packages.package import read_package
from app.packages.statements import main_language, one_line, read_wordings
from app.statements.from_latex import latex_to_markdown

MOST_SLUG_CHARACTERS = 48

log = logging.getLogger(__name__)


@dataclass
class BankProblem:
    # Its place in the bank, from 1.
    number: int
    format: Format | None
    origin: str
    title: str
    # What it would like to be called. Another problem may have that slug.
    slug: str = ""
    files: dict[str, File] = field(default_factory=dict)
    is_hidden: bool = False
    case_count: int = 0
    notes: list[Wording] = field(default_factory=list)
    warnings: list[Wording] = field(default_factory=list)
    # Reasons to leave it out, unless the instructor chooses it knowingly.
    doubts: list[Wording] = field(default_factory=list)
    # Set if it cannot be imported.
    error_code: str | None = None
    error: Wording | None = None


@dataclass(frozen=True)
class Bank:
    problems: list[BankProblem]
    notes: list[Wording]


def read_bank(
    path: Path,
    name: str,
    folder: Path,
    decoding: Decoding,
    testlib: Path | None = None,
    between_problems: Callable[[], None] = lambda: None,
) -> Bank:
    """The problems' files are put into `folder`. Raises only if the whole bank is unreadable."""
    spool = Spool(folder)
    header = spool.add([testlib.read_bytes()]) if testlib else None
    problems = []
    with ExitStack() as open_files:
        finder = Finder(spool, decoding, open_files)
        for number, found in enumerate(finder.problems_in(path, name), start=1):
            between_problems()
            title = one_line(found.title or found.name or found.origin)
            problem = BankProblem(number, found.format, found.origin, title)
            try:
                _fill_in(problem, found, header, name)
            except (InvalidInputError, TooLargeError) as error:
                problem.error_code, problem.error = error.code, error.message
            except Exception:
                log.exception("The problem at %s could not be converted.", found.origin)
                problem.error_code = "judge-failed"
                problem.error = say("The judge failed; its log has the cause.")
            problems.append(problem)
    skipped = say(
        "Skipped, since they belong to no problem: {names}.", names=listing(finder.skipped)
    )
    return Bank(problems, [skipped] if finder.skipped else [])


def _fill_in(problem: BankProblem, found: Found, testlib: File | None, bank_name: str) -> None:
    converted = found.convert()
    files = with_testlib(converted.files, testlib)
    notes = converted.notes
    package = read_package(files, notes, may_lack_answers=found.format is not Format.KATTIS)
    wordings = read_wordings(files, package.metadata, package.supplement, latex_to_markdown, notes)
    problem.title = wordings.titles.get(main_language(wordings.titles), problem.title)
    problem.slug = (
        slug_from(converted.key if found.format is not Format.FPS else "")
        or slug_from(re.sub(r"-\d+\$(linux|windows)$", "", found.name))
        or _slug_of_title(problem.title)
        or converted.key
        or f"{slug_from(PurePosixPath(bank_name).stem) or 'problem'}-{problem.number}"
    )
    problem.files, problem.case_count, problem.notes = files, len(package.cases), notes
    problem.warnings, problem.doubts = converted.warnings, converted.doubts
    problem.is_hidden = converted.is_hidden


def slug_from(name: str) -> str:
    """As much of the name as a slug allows."""
    slug = re.sub("[^a-z0-9_]+", "-", name.lower())
    return slug.strip("-_")[:MOST_SLUG_CHARACTERS].rstrip("-_")


def _slug_of_title(title: str) -> str:
    """Empty unless the title is in Latin letters: the digits in a Chinese one say little."""
    plain = "".join(
        it for it in unicodedata.normalize("NFKD", title) if not unicodedata.combining(it)
    )
    return slug_from(plain) if all(it.isascii() for it in plain if it.isalpha()) else ""
