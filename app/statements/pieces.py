"""Writes Markdown from pieces, so that text stays text and neighbours do not merge."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal
from urllib.parse import quote

from app.statements.sanitising import is_web_link

SPECIAL = re.compile(r"[\\`*_\[\]<>&$~|#]")
STARTS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))")
# The end of one piece and the start of the next that would read as something else together.
CLASH = re.compile(r"\*\*|``|\$[$\d]|\d\$|!\[|\][(:]")
SEPARATOR = "<!---->"
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "<<": "«", ">>": "»"}
LIGATURE = re.compile("|".join(LIGATURES))
MARKS = {"em": "*", "strong": "**"}


@dataclass(frozen=True)
class Piece:
    # "typed" is text that TeX's ligatures apply to; "inline" and "block" are finished Markdown.
    kind: Literal["typed", "text", "code", "inline", "block"]
    text: str


PARAGRAPH = Piece("block", "")
LINE_BREAK = Piece("inline", "<br>")
SPACE = Piece("text", " ")


def escaped(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", text)


def shown(piece: Piece) -> str:
    if piece.kind == "typed":
        return LIGATURE.sub(lambda match: LIGATURES[match[0]], piece.text)
    return piece.text


def plain(pieces: Iterable[Piece]) -> str:
    return " ".join("".join(map(shown, pieces)).split())


def ticks_for(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def code_span(text: str) -> str:
    ticks = ticks_for(text, 1)
    padding = " " if text.strip(" ") and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{ticks}{padding}{text}{padding}{ticks}" if text else ""


def code_block(text: str) -> Piece:
    text = re.sub(r"\A[ \t]*\n", "", text).rstrip()
    return Piece("block", f"{ticks_for(text, 3)}\n{text}\n{ticks_for(text, 3)}")


def line(pieces: Iterable[Piece]) -> str:
    """One line of Markdown, as a heading or a table's cell needs."""
    parts: list[str] = []
    for kind, run in groupby(pieces, lambda piece: piece.kind.replace("typed", "text")):
        texts = [shown(piece) for piece in run]
        if kind == "text":
            texts = [escaped(re.sub(" +", " ", "".join(texts)))]
        elif kind == "code":
            texts = [code_span("".join(texts))]
        elif kind == "block":
            texts = [" ".join(["", *" ".join(texts).split(), ""]) or " "]
        for text in filter(None, texts):
            parts.append(
                SEPARATOR + text if parts and CLASH.match(parts[-1][-1] + text[0]) else text
            )
    return "".join(parts)


def runs(pieces: Iterable[Piece]) -> list[tuple[bool, list[Piece]]]:
    return [(block, list(run)) for block, run in groupby(pieces, lambda p: p.kind == "block")]


def blocks(pieces: Iterable[Piece]) -> str:
    parts = []
    for is_block, run in runs(pieces):
        if is_block:
            parts += [piece.text for piece in run]
        else:
            text = line(run).strip().removeprefix("<br>").removesuffix("<br>").strip()
            parts.append(STARTS_A_BLOCK.sub(r"\1\\", text))
    return "\n\n".join(filter(None, parts))


def _with_curly_quotes(piece: Piece) -> Piece:
    if piece.kind != "typed":
        return piece
    return Piece("typed", re.sub("``|''|`", lambda match: LIGATURES[match[0]], piece.text))


def styled(tag: str, pieces: list[Piece]) -> list[Piece]:
    if tag == "code":
        # Quotes that are closed are TeX's. A lone backtick is meant as it is.
        typed = "".join(piece.text for piece in pieces if piece.kind == "typed")
        if "`" in typed and ("’" in typed or "''" in typed):
            pieces = [_with_curly_quotes(piece) for piece in pieces]
        return [Piece("code", p.text) if p.kind in ("typed", "text") else p for p in pieces]
    result = []
    for is_block, run in runs(pieces):
        whole = "" if is_block else line(run)
        text = whole.strip(" ")
        if not text:
            result += run
            continue
        # Asterisks depend on what stands next to them, unless letters do.
        if tag in MARKS and text[0].isalnum() and text[-1].isalnum() and "*" not in text:
            marked = MARKS[tag] + text + MARKS[tag]
        else:
            marked = f"<{tag}>{text}</{tag}>"
        result += [SPACE] * whole.startswith(" ")
        result += [Piece("inline", marked), *[SPACE] * whole.endswith(" ")]
    return result


def link(label: list[Piece], address: str) -> list[Piece]:
    """Only the label, unless the address is on the web."""
    if not is_web_link(address):
        return label
    return [Piece("inline", f"[{line(label)}]({quote(address, safe='%#&/:?=@+,;')})")]


def image(name: str, description: str, width: str = "", height: str = "") -> Piece:
    if not width and not height:
        return Piece("inline", f"![{escaped(description)}]({quote(name)})")
    size = f'width="{width}"' if width else f'height="{height}"'
    return Piece("inline", f'<img src="{quote(name)}" alt="{html.escape(description)}" {size}>')


def quotation(text: str) -> Piece:
    return Piece("block", text and "> " + text.replace("\n", "\n> "))


def hanging(marker: str, text: str, indent: int | None = None) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * (indent or len(marker)), text)


def table(rows: list[list[str]], alignments: str) -> Piece:
    width = max(map(len, rows))
    rules = [{"c": ":-:", "r": "--:"}.get(letter, "---") for letter in alignments.ljust(width)]
    # Markdown fills up short rows, but takes the number of columns from the first.
    head = rows[0] + [""] * (width - len(rows[0]))
    lines = [
        # A table unescapes bars once more than other text does.
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        for row in [head, rules[:width], *rows[1:]]
    ]
    return Piece("block", "\n".join(lines))
