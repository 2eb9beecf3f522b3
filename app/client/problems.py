"""The commands that read problems."""

from collections.abc import Sequence

from app.client.connection import Connection
from app.client.terminal import Terminal
from app.domain.wording import say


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
