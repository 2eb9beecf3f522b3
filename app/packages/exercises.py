"""A function exercise's files in a package: `exercise/<code>/starter.*`, `before.*` and `after.*`.

`<code>` names a language as it does in `include/`. docs/function-exercises.md has the rules.
"""

from pathlib import PurePosixPath

from app.languages.catalog import all_languages
from app.languages.sources import source_text
from app.packages.files import File, Spool
from app.packages.programs import our_ids

FOLDER = "exercise"


def exercise_files(
    code: str, spool: Spool, *, starter: str = "", before: str = "", after: str = ""
) -> dict[str, File]:
    """The files for one language, by their path in a package. A blank text makes no file."""
    texts = {"starter": starter, "before": before, "after": after}
    return {
        f"{FOLDER}/{code}/{part}{ending_of(code)}": spool.add_text(tidied(text))
        for part, text in texts.items()
        if text.strip()
    }


def ending_of(code: str) -> str:
    ids = our_ids(code)
    return PurePosixPath(all_languages()[ids[0]].source_name).suffix if ids else ".txt"


def tidied(text: str) -> str:
    """With LF line ends, and one after the last line."""
    return source_text(text.encode(errors="replace")).removesuffix("\n") + "\n"
