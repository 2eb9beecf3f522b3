"""gridjudge solve."""

import sys
from pathlib import Path

from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.limits import UploadLimits
from app.domain.text import quoted, shown
from app.domain.wording import reader_language, say
from app.problems.folder import GridProblem, load_problems
from app.problems.solving import solve_upload
from app.settings import load_settings


def print_answers(slug: str, file: Path | None, encoding: str | None) -> None:
    """Answers go to standard output; notes and the names of a zip's files to standard error."""
    problems = find_problems(slug)
    decoding = load_settings().decoding(reader_language(), encoding)
    solved = solve_upload(*read_map_file(file), slug, problems, decoding)
    for note in shown(solved.notes, reader_language()):
        print(f"note: {note}", file=sys.stderr)
    for each in solved.files:
        if len(solved.files) > 1:
            print(f"== {each.name}", file=sys.stderr)
        print(each.expected, end="", flush=True)


def find_problems(slug: str) -> dict[str, GridProblem]:
    """All problems, provided that this is one of them."""
    problems = load_problems(load_settings().problems_dir)
    if slug not in problems:
        cause = say("There is no problem {slug}. Try: {names}.")
        raise NotFoundError("no-problem", cause, slug=quoted(slug), names=", ".join(problems))
    return problems


def read_map_file(file: Path | None) -> tuple[bytes, str]:
    # One byte past the limit is enough for the reader to refuse it.
    most = UploadLimits().max_bytes + 1
    if file is None or str(file) == "-":
        return sys.stdin.buffer.read(most), "standard input"
    try:
        with file.open("rb") as opened:
            return opened.read(most), file.name
    except OSError as error:
        cause = say("{file} cannot be read: {why}.")
        raise InvalidInputError("file-unreadable", cause, file=file, why=error.strerror) from error
