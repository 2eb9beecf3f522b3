"""gridjudge submit: sends files, and follows the submission to its verdict."""

import re
import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from rich.live import Live
from rich.text import Text

from app.client.connection import Connection, Json
from app.client.files import as_upload
from app.client.terminal import Terminal
from app.domain.errors import InvalidInputError
from app.domain.wording import say

MOST_CASES_MARKED = 50
MOST_PROBLEMS_NAMED = 20
RECONNECT_SECONDS = 0.5


def send(
    judge: Connection,
    terminal: Terminal,
    paths: Sequence[Path],
    slug: str | None,
    language: str | None,
    encoding: str | None,
) -> int:
    files = [as_upload(path) for path in paths]
    if not slug:
        slug = problem_for(paths[0], [each["slug"] for each in judge.items("/problem-summaries")])
    submission = judge.json_patiently(
        "POST",
        f"/problems/{quote(slug, safe='')}/submissions",
        files=files,
        data={"language": language} if language else {},
        params={"encoding": encoding} if encoding else {},
        # With it, a retry after a lost answer makes no second submission.
        headers={"Idempotency-Key": str(uuid.uuid4())},
    )
    terminal.note(say("Submission {id} to {problem} is stored.", id=submission["id"], problem=slug))
    for note in submission.get("notes", ()):
        terminal.note(note)
    return int(submission["id"])


def problem_for(path: Path, slugs: Sequence[str]) -> str:
    """The problem that the file is named after, or else the nearest folder above it."""
    for name in (path.stem, *reversed(path.resolve().parent.parts)):
        named = [slug for slug in slugs if _letters(slug) == _letters(name)]
        if len(named) == 1:
            return named[0]
    cause = say(
        "Say which problem this is for, with --problem, or name the file or its folder after it. "
        "The problems: {names}."
    )
    names = ", ".join(slugs) or say("none yet")
    if len(slugs) > MOST_PROBLEMS_NAMED:
        names = say("search them with `gridjudge problems WORDS`")
    raise InvalidInputError("problem-unnamed", cause, names=names)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def follow(judge: Connection, terminal: Terminal, submission_id: int) -> Json:
    path = f"/submissions/{submission_id}"
    with Live(console=terminal.err, transient=True, auto_refresh=False) as live:
        # The stream ends early if the judge restarts.
        while (submission := judge.json_patiently("GET", path))["status"] != "done":
            for name, state in judge.events(f"{path}/events"):
                if name == "verdict":
                    return state
                if terminal.err.is_terminal:
                    live.update(_progress(terminal, state), refresh=True)
            time.sleep(RECONNECT_SECONDS)
    return submission


def _progress(terminal: Terminal, state: Json) -> Text:
    if state["status"] == "queued":
        return Text(terminal.phrase(say("Waiting for the judge")))
    verdicts = state["verdicts"]
    done = say("Judging: {done} of {total} cases", done=len(verdicts), total=state["cases_total"])
    line = Text(terminal.phrase(done) + " ")
    for verdict in verdicts[-MOST_CASES_MARKED:]:
        line.append(*(("+", "green") if verdict == "AC" else ("x", "red")))
    return line
