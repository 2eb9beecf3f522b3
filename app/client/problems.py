"""The commands that read problems."""

import sys
from collections.abc import Sequence
from urllib.parse import quote

from app.client.connection import Connection
from app.client.terminal import Terminal
from app.domain.errors import InvalidInputError
from app.domain.text import printable
from app.domain.wording import say
from app.languages.catalog import language_named


def show_problems(
    judge: Connection, terminal: Terminal, words: Sequence[str], tags: Sequence[str], limit: int
) -> None:
    found = judge.items("/problem-summaries", most=limit + 1, q=" ".join(words), tag=tags)
    if not found:
        terminal.note(say("No problem matches."))
        return
    rows = ((each["slug"], each["title"], ", ".join(each["tags"])) for each in found[:limit])
    terminal.table(terminal.phrase(say("Slug,Title,Tags")).split(","), rows)
    if len(found) > limit:
        terminal.note(say("There are more. Add words, or raise --limit."))


def show_starter(judge: Connection, slug: str, language: str | None) -> None:
    """Prints it as it is, so that it can be sent to a file."""
    starters = judge.json("GET", f"/problems/{quote(slug, safe='')}")["starters"]
    if not starters:
        raise InvalidInputError("no-starter", "{slug} has no starter code.", slug=slug)
    known = language_named(language) if language else None
    texts = {text for key, text in starters.items() if not language or (known and key == known.id)}
    if len(texts) != 1:
        cause = say("Give --language. {slug} has starter code for: {names}.")
        raise InvalidInputError("no-starter", cause, slug=slug, names=", ".join(starters))
    sys.stdout.write(printable(texts.pop()))
