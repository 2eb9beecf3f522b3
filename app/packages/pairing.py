"""Reads a zip of test data: the inputs, the answer to each, and what else it holds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import IO

from app.domain.errors import InvalidFileError, InvalidInputError
from app.domain.wording import Wording, joined, say
from app.files.encoding import DEFAULT, Decoding
from app.files.names import NAMELESS, case_names, listing
from app.packages.cases import check_case_count
from app.packages.file_naming import is_checker, match_tests
from app.packages.files import File, Spool
from app.packages.links import without_links
from app.packages.sources import zip_listing
from app.packages.tidying import tidy_files
from app.packages.unpacking import by_path, extract


@dataclass(frozen=True)
class Pair:
    name: str
    input: File
    answer: File | None
    # In the zip. None for what was typed, or is missing.
    input_path: str | None = None
    answer_path: str | None = None


@dataclass(frozen=True)
class PairedFiles:
    # In natural order.
    pairs: list[Pair]
    # Why each other file is not used.
    skipped: Mapping[str, Wording]


def read_pairs(
    file: IO[bytes],
    name: str,
    spool: Spool,
    notes: list[Wording],
    decoding: Decoding = DEFAULT,
    *,
    can_solve: bool,
) -> PairedFiles:
    """With `can_solve`, an input may lack its answer."""
    system_files: list[str] = []
    entries = without_links(by_path(zip_listing(file, name), system_files.append), lambda _: True)
    found = match_tests(list(entries))
    skipped = dict.fromkeys(system_files, say("they are system files")) | found.skipped
    remarks = _skipping_notes(skipped)
    if not found.tests:
        cause = say("No file is named like a test, such as 1.in with 1.out.")
        raise _refusal("no-tests", joined([cause, *remarks]), name)
    check_case_count(len(found.tests))
    if not can_solve and (alone := [each.input for each in found.tests if each.answer is None]):
        cause = say(
            "no answer file goes with {names}, and there is no reference program to make one. "
            "Name them alike, such as 1.in and 1.out.",
            names=listing(alone),
        )
        raise _refusal("answer-missing", joined([cause, *remarks]), name)
    notes += remarks
    used = {path: entries[path] for _, *paths in found.tests for path in paths if path}
    files = tidy_files(extract(used, spool), decoding, spool, notes)
    # The ending keeps a dot within a name from being taken for one.
    names = case_names([f"{each.stem}.in" for each in found.tests])
    pairs = [
        Pair(case_name, files[path], files[answer] if answer else None, path, answer)
        for case_name, (_, path, answer) in zip(names, found.tests, strict=True)
    ]
    return PairedFiles(pairs, skipped)


def checker_warnings(unused: Iterable[str]) -> list[Wording]:
    """Without its checker, a problem with several right answers gives right programs WA."""
    if not (checkers := [path for path in unused if is_checker(path)]):
        return []
    warning = say(
        "No checker is in use from {names}. If an input has several right answers, add the "
        "checker in the problem's settings, or right programs get WA."
    )
    return [warning.format(names=listing(checkers))]


def _skipping_notes(skipped: Mapping[str, Wording]) -> list[Wording]:
    by_reason = defaultdict(list)
    for path, why in skipped.items():
        by_reason[why].append(path)
    note = say("Skipped, since {why}: {names}.")
    return [note.format(why=why, names=listing(paths)) for why, paths in by_reason.items()]


def _refusal(code: str, cause: Wording, zip_name: str) -> InvalidInputError:
    if zip_name != NAMELESS:
        return InvalidFileError(code, cause, file=zip_name)
    return InvalidInputError(code, Wording(cause.en[0].upper() + cause.en[1:], cause.zh))
