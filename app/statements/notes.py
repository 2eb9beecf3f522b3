"""Tells an instructor what in a statement will not show as its author meant."""

import re
from collections.abc import Iterable, Iterator

from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.statements.dialect import parse
from app.statements.formula_marks import COMMAND, looks_like_formula

# Not a range, as in 1~n and 1~m, nor an estimate, as in ~5 s or ~6 s.
TILDES = re.compile(r"(?<![~0-9A-Za-z])~([^~\s](?:[^~\n]{0,300}[^~\s])?)~(?![~0-9A-Za-z])")
TILDES_NOTE = say(
    "The statement has {text}, which is shown as it is. If it is a formula, put it between dollar "
    "signs instead."
)


def statement_notes(statements: Iterable[str]) -> list[Wording]:
    for text in _plain_texts(statements):
        for match in TILDES.finditer(text):
            if COMMAND.search(match[1]) or looks_like_formula(match[1]):
                return [TILDES_NOTE.format(text=quoted(match[0]))]
    return []


def _plain_texts(statements: Iterable[str]) -> Iterator[str]:
    """Each paragraph, cell or heading, without its code and its formulas."""
    for statement in statements:
        for token in (parse(statement) if "~" in statement else None) or ():
            yield "".join(
                child.content if child.type == "text" else "\n" for child in token.children or ()
            )
