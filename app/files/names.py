"""File names: how messages show them, their order, and the case names made from them."""

import re
import unicodedata
from collections.abc import Sequence

from app.domain.wording import Wording, joined, say

MAX_NAME_LENGTH = 100
# Stands for the name of a body that has none, and of loose files that were sent together.
NAMELESS = "upload"
_FALLBACK_NAME = "maps"
_SYSTEM_FOLDERS = {"__macosx", "__pycache__", ".git", ".svn", ".idea", ".vscode"}
_SYSTEM_FILE = re.compile(
    r"\._.*|\.ds_store|(eh)?thumbs\.db|desktop\.ini|\.git\w+|\.directory|~\$.*|\.~lock\..*"
)


def split_path(path: str) -> tuple[str, ...]:
    """The folders and the file name, with either kind of slash."""
    return tuple(part for part in re.split(r"[/\\]", path) if part not in ("", ".", ".."))


def _clean(name: str) -> str:
    # macOS stores accents and Korean syllables in pieces.
    return printable_line(unicodedata.normalize("NFC", name))


def shown_name(path: str) -> str:
    cut = "…" if len(path) > MAX_NAME_LENGTH else ""
    return cut + _clean(path[-MAX_NAME_LENGTH:]) or NAMELESS


def natural_order(path: str) -> list[list[tuple[int, str]]]:
    """A sort key that puts 2 before 10."""
    return [
        [
            (len(run.lstrip("0")), run.lstrip("0")) if place % 2 else (0, run)
            for place, run in enumerate(re.split("([0-9]+)", _comparable(part)))
        ]
        for part in split_path(path)
    ]


def _comparable(part: str) -> str:
    return unicodedata.normalize("NFKC", part).casefold()


def case_names(paths: Sequence[str]) -> list[str]:
    """A different name for each path, without the extension and the folders that all share."""
    split = [split_path(path) or (_FALLBACK_NAME,) for path in paths]
    shared = 0
    while all(len(parts) > shared + 1 and parts[shared] == split[0][shared] for parts in split):
        shared += 1

    names: list[str] = []
    taken: set[str] = set()
    for parts in split:
        path = re.sub(r"(?<=[^/])\.[A-Za-z][A-Za-z0-9]{0,7}\Z", "", "/".join(parts[shared:]))
        wanted = _clean(path)[:MAX_NAME_LENGTH].rstrip() or _FALLBACK_NAME
        name, copy = wanted, 1
        while name.casefold() in taken:
            copy += 1
            suffix = f" ({copy})"
            name = wanted[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix
        taken.add(name.casefold())
        names.append(name)
    return names


def is_system_file(path: str) -> bool:
    *folders, name = split_path(path.lower()) or ("",)
    return not _SYSTEM_FOLDERS.isdisjoint(folders) or _SYSTEM_FILE.fullmatch(name) is not None


def printable_line(text: str) -> str:
    """One line with single spaces. Control characters and surrogates become U+FFFD."""
    return "".join(each if each.isprintable() else "\ufffd" for each in " ".join(text.split()))


def listing(names: Sequence[str], most: int = 5) -> Wording:
    """The first few names for a message, and how many more there are."""
    named, more = joined(map(shown_name, names[:most]), ", "), len(names) - most
    return say("{names} and {count:,} more", names=named, count=more) if more > 0 else named
