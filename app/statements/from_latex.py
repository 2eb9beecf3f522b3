"""An ordinary LaTeX statement as Markdown. Nothing is run, and no file is read."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from app.domain.errors import TooLargeError
from app.domain.text import printable
from app.domain.wording import Wording, say
from app.statements.dialect import MAX_CHARACTERS
from app.statements.latex_layout import label_numbers
from app.statements.latex_pictures import Pictures, WidthOf
from app.statements.latex_reader import Reader
from app.statements.latex_tokens import expanded
from app.statements.pieces import blocks, hanging

PLAIN_TITLE = re.compile(r"^%+ *plainproblemname:(.*)", re.MULTILINE)


@dataclass(frozen=True)
class ConvertedStatement:
    title: str | None
    markdown: str
    images: tuple[str, ...]
    # What was left out, for the instructor.
    notes: tuple[Wording, ...]


def latex_to_markdown(
    tex: str,
    files: Collection[str] = (),
    width_of: WidthOf = lambda _: None,
    texts: Mapping[str, str] | None = None,
) -> ConvertedStatement:
    """`files` are the names beside the statement. They complete image names without a suffix.

    `texts` are what commands such as `\\timelimit` stand for.
    """
    if len(tex) > MAX_CHARACTERS:
        cause = say("A LaTeX statement may have at most {most:,} characters.")
        raise TooLargeError("statement-size", cause, most=MAX_CHARACTERS)
    tex = printable(re.sub(r"\r\n?|\f", "\n", tex.removeprefix("\ufeff")))
    tokens = expanded(tex, texts or {})
    reader = Reader(Pictures(files, width_of), label_numbers(tokens))
    parts = [blocks(reader.read(tokens))]
    parts += [hanging(f"[^{number}]: ", text, 4) for number, text in enumerate(reader.footnotes, 1)]
    plain_title = PLAIN_TITLE.search(tex)
    return ConvertedStatement(
        title=(plain_title[1].strip() if plain_title else reader.title) or None,
        markdown="\n\n".join(parts) + "\n",
        images=tuple(dict.fromkeys(reader.images)),
        notes=tuple(dict.fromkeys(reader.notes)),
    )
