"""Finds the inputs in a zip of test data, and the answer to each, whatever they are called."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

from app.domain.errors import InvalidFileError
from app.domain.wording import Wording, joined, say
from app.files.encoding import DEFAULT, Decoding
from app.files.names import case_names, listing, natural_order, shown_name
from app.packages.cases import check_case_count
from app.packages.files import File, PackageFileError, Spool
from app.packages.links import without_links
from app.packages.sources import zip_listing
from app.packages.tidying import tidy_files
from app.packages.unpacking import by_path, extract

INPUT, ANSWER = "input", "answer"
_WORDS = {
    INPUT: "in|inp|inputs?|stdin|输入",
    ANSWER: "out|outputs?|ans|answers?|expected|stdout|sol|ok|res|输出|答案",
}
_ROLE_WORD = re.compile(
    rf"(?<![a-z])(?:(?P<{INPUT}>{_WORDS[INPUT]})|(?P<{ANSWER}>{_WORDS[ANSWER]})|(?<=\.)a$)(?![a-z])",
    re.IGNORECASE,
)
_NOT_DATA = re.compile(
    r"(read[-_ ]?me|licen[cs]e|说明).*|.*(~|\.(c|cc|cpp|h|hpp|java|class|py|js|go|rs|pas|sh|bat|exe"
    r"|md|pdf|docx?|xlsx?|png|jpe?g|ya?ml|json|ini|toml|conf|zip|rar|bak|swp))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Pair:
    name: str
    input: File
    answer: File | None


def read_pairs(
    file: IO[bytes],
    name: str,
    spool: Spool,
    notes: list[Wording],
    decoding: Decoding = DEFAULT,
    *,
    can_solve: bool,
) -> list[Pair]:
    """In natural order. With `can_solve`, an input may lack its answer."""
    skipped: defaultdict[Wording, list[str]] = defaultdict(list)
    listed = by_path(zip_listing(file, name), skipped[say("they are system files")].append)
    entries = without_links(listed, lambda _: True)
    found = _match(sorted(entries, key=natural_order), skipped)
    remarks = [
        say("Skipped, since {why}: {names}.", why=why, names=listing(paths))
        for why, paths in skipped.items()
        if paths
    ]
    if not found:
        cause = say("the zip holds no tests, such as 1.in with 1.out.")
        raise InvalidFileError("no-tests", joined([cause, *remarks]), file=name)
    check_case_count(len(found))
    if not can_solve and (alone := [path for _, path, answer in found if answer is None]):
        cause = say(
            "no answer file goes with {names}, and there is no reference program to make one. "
            "Name them alike, such as 1.in and 1.out."
        )
        raise InvalidFileError("answer-missing", cause, file=name, names=listing(alone))
    notes += remarks
    used = {path: entries[path] for _, *paths in found for path in paths if path}
    files = tidy_files(extract(used, spool), decoding, spool, notes)
    # The ending keeps a dot within a name from being taken for one.
    names = case_names([f"{stem}.in" for stem, _, _ in found])
    return [
        Pair(case_name, files[path], files[answer] if answer else None)
        for case_name, (_, path, answer) in zip(names, found, strict=True)
    ]


def _match(
    paths: Iterable[str], skipped: defaultdict[Wording, list[str]]
) -> list[tuple[str, str, str | None]]:
    """Each test's stem, input and answer."""
    tests: defaultdict[str, dict[str | None, str]] = defaultdict(dict)
    stems: dict[str, str] = {}
    paths = list(paths)
    shared = _shared_folder(paths)
    for path in paths:
        if _NOT_DATA.fullmatch(path.rpartition("/")[2]):
            skipped[say("they are not named like test data")].append(path)
            continue
        role, stem = _role_and_stem(path[len(shared) :])
        stems.setdefault(stem.casefold(), stem)
        if (other := tests[stem.casefold()].setdefault(role, path)) != path:
            cause = (
                say("this and {other} are the answer of one test. Remove one.")
                if role == ANSWER
                else say("this and {other} are the input of one test. Remove one.")
            )
            raise PackageFileError("test-repeated", cause, path, other=shown_name(other))
    has_named_inputs = any(INPUT in roles for roles in tests.values())
    found = []
    for key, roles in tests.items():
        # As in 01 with 01.a, or a zip of nothing but inputs.
        if INPUT not in roles and None in roles and (ANSWER in roles or not has_named_inputs):
            roles[INPUT] = roles.pop(None)
        if None in roles:
            skipped[say("they are named neither as an input nor as an answer")].append(roles[None])
        if INPUT in roles:
            found.append((stems[key] or "test", roles[INPUT], roles.get(ANSWER)))
        elif ANSWER in roles:
            skipped[say("they are answers without an input")].append(roles[ANSWER])
    return found


def _shared_folder(paths: list[str]) -> str:
    """A wrapping folder says nothing about a file's role, even if it is called "input"."""
    folder = paths[0].rpartition("/")[0] if paths else ""
    while folder and not all(path.startswith(f"{folder}/") for path in paths):
        folder = folder.rpartition("/")[0]
    return folder and f"{folder}/"


def _role_and_stem(path: str) -> tuple[str | None, str]:
    """The last word that names a role decides; the rest of the path tells the tests apart."""
    *folders, name = re.sub(r"(?i)\.(txt|dat)$", "", path).split("/")
    parts, role = [], None
    for part in (*folders, name):
        if words := list(_ROLE_WORD.finditer(part)):
            role = words[-1].lastgroup or ANSWER
            before, after = part[: words[-1].start()], part[words[-1].end() :]
            part = (before.rstrip("._- ") + after).strip("._- ")
        parts.append(part)
    return role, "/".join(filter(None, parts))
