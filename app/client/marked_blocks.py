"""Prints an output with one place marked, by colour and by carets under it."""

from app.client.terminal import MOST_LINES_SHOWN, Terminal, plain
from app.domain.text import shown_width
from app.domain.wording import Wording

INDENT = "    "
LINES_AFTER_MARK = 3
# Carets under a line that wraps would point at nothing.
CHARACTERS_AROUND_MARK = 30


def marked_block(terminal: Terminal, title: Wording, text: str, start: int, end: int) -> None:
    """Of a long text, it shows the part around the mark."""
    if text[start:end] == text.strip():
        terminal.block(title, text)
        return
    *above, before = text[:start].replace("\r\n", "\n").split("\n")
    rest, *below = text[start:].replace("\r\n", "\n").removesuffix("\n").split("\n")
    marked, after = rest[: end - start], rest[end - start :]
    if before and start == end and not after:
        before += " "
    if len(before + after) > 2 * CHARACTERS_AROUND_MARK:
        before, after = _shortened(before[::-1])[::-1], _shortened(after)
    above = _first(above[::-1], MOST_LINES_SHOWN - LINES_AFTER_MARK - 1)[::-1]
    below = _first(below, max(LINES_AFTER_MARK, MOST_LINES_SHOWN - len(above) - 1))

    terminal.write(title, "bold")
    for line in above:
        terminal.write(f"{INDENT}{line}".rstrip())
    before = (INDENT + before).expandtabs()
    terminal.out.print(plain(before) + plain(marked, "reverse") + plain(after.rstrip()))
    terminal.write(" " * shown_width(before) + "^" * max(1, shown_width(marked)), "bold")
    for line in below:
        terminal.write(f"{INDENT}{line}".rstrip())


def _first(lines: list[str], most: int) -> list[str]:
    return lines[:most] + ["..."] * (len(lines) > most)


def _shortened(text: str) -> str:
    return text[:CHARACTERS_AROUND_MARK] + "..." * (len(text) > CHARACTERS_AROUND_MARK)
