"""Prints for a person. Text from the judge can be a student's, so it never drives the terminal."""

import io
import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from app.domain.text import printable
from app.domain.wording import Wording, in_language, reader_language

MOST_LINES_SHOWN = 25


def plain(value: object, style: str = "") -> Text:
    text = "" if value is None else str(value)
    return Text(printable(text.replace("\r\n", "\n").replace("\r", "\ufffd")), style)


def verdict_label(verdict: str) -> Text:
    return plain(verdict, {"AC": "bold green", "JE": "bold yellow"}.get(verdict, "bold red"))


class Terminal:
    def __init__(self, language: str | None = None) -> None:
        self.language = reader_language(language)
        for stream in (sys.stdout, sys.stderr):
            # A Windows code page lacks most characters.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        self.out = Console(soft_wrap=True)
        self.err = Console(soft_wrap=True, stderr=True)

    def phrase(self, text: object) -> str:
        """A `Wording` in the reader's language, or anything else as it is."""
        return str(in_language(text, self.language))

    def write(self, text: object = "", style: str = "") -> None:
        self.out.print(plain(self.phrase(text), style))

    def note(self, text: object) -> None:
        """Beside the result, so that a pipe gets the result alone."""
        self.err.print(plain(self.phrase(text)))

    def block(self, title: Wording, text: str) -> None:
        self.write(title, "bold")
        lines = text.rstrip("\n").split("\n")
        for line in lines[:MOST_LINES_SHOWN] + ["..."] * (len(lines) > MOST_LINES_SHOWN):
            self.write(f"    {line}".rstrip())

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(box=None, pad_edge=False)
        for heading in headings:
            table.add_column(plain(heading), overflow="fold")
        for row in rows:
            table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
        # In a pipe, each row stays on one line.
        (Console() if self.out.is_terminal else Console(width=10_000)).print(table)
