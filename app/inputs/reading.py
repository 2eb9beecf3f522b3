"""Splits an input into the values of a model's fields. It checks the layout, not the bounds."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from app.inputs.expressions import MisfitError, evaluate
from app.inputs.grammar import Block, Choice, Kind, Line, Number, Repeat, Span, String, Unknown
from app.inputs.records import Record, Scope

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")
DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,29})(\.[0-9]{1,20})?")
# Empty lists at the end of an input leave blank lines, which may be missing.
MAX_MISSING_LINES = 1000


def value_of(token: str, kind: Kind) -> Any:
    if isinstance(kind, Unknown):
        return int(token) if INTEGER.fullmatch(token) else token
    if not isinstance(kind, Number):
        return token
    if not (DECIMAL if kind.digits else INTEGER).fullmatch(token):
        raise MisfitError
    return Decimal(token) if kind.digits else int(token)


def without_blank_end(lines: Iterable[str]) -> Iterator[str]:
    blanks = 0
    for line in lines:
        if not line or line.isspace():
            blanks += 1
            continue
        if blanks:
            yield from [""] * blanks
            blanks = 0
        yield line


class Reader:
    def __init__(self, lines: Iterator[str], scope: Scope | None = None) -> None:
        self.lines, self.scope = lines, scope or {}
        self.next = next(lines, None)
        self.lines_read = self.missing = 0

    def whole(self, block: Block) -> Record:
        record = self.block(block)
        if self.next is not None:
            raise MisfitError
        return record

    def block(self, block: Block) -> Record:
        record: Record = {}
        for statement in block:
            if isinstance(statement, Line):
                self.line(statement, self.take(), record)
            elif isinstance(statement, Choice):
                self.choice(statement, self.take(), record)
            elif isinstance(statement, Repeat):
                record[statement] = self.rows(statement)
                if statement.until is not None and self.take().split() != statement.until.split():
                    raise MisfitError
        return record

    def take(self) -> str:
        line, self.next = self.next, next(self.lines, None)
        if line is None:
            self.count_missing()
            return ""
        self.lines_read += 1
        return line

    def count_missing(self) -> None:
        self.missing += 1
        if self.missing > MAX_MISSING_LINES:
            raise MisfitError

    def length(self, span: Span) -> int:
        length = evaluate(span.low, self.scope)
        if not isinstance(length, int) or length < 0:
            raise MisfitError
        return length

    def has_row(self, repeat: Repeat) -> bool:
        """Whether a repeat with no exact count goes on."""
        if self.next is None:
            return False
        return repeat.until is None or self.next.split() != repeat.until.split()

    def row(self, repeat: Repeat) -> Record:
        before = self.lines_read
        row = self.block(repeat.body)
        if self.lines_read == before:
            self.count_missing()
        return row

    def rows(self, repeat: Repeat) -> list[Record]:
        if repeat.count.exact:
            return [self.row(repeat) for _ in range(self.length(repeat.count))]
        rows = []
        while self.has_row(repeat):
            rows.append(self.row(repeat))
        return rows

    def choice(self, choice: Choice, text: str, record: Record) -> None:
        keyword = next(iter(text.split(None, 1)), None)
        for form in choice.forms:
            if keyword in form.keywords:
                record[choice] = form
                return self.line(form, text, record)
        raise MisfitError

    def line(self, line: Line, text: str, record: Record) -> None:
        tokens, at = text.split(), 0
        for position, field in enumerate(line.fields):
            kind = field.kind
            value: Any
            if field.count:
                rest = len(tokens) - at - (len(line.fields) - position - 1)
                length = self.length(field.count) if field.count.exact else max(rest, 0)
                value = self.values(tokens[at : at + length], kind)
                at += length
            elif isinstance(kind, String | Unknown) and kind.has_spaces:
                value = " ".join(tokens[at:]) if at else text.rstrip("\r\n")
                at = max(at, len(tokens))
            elif at < len(tokens):
                value = value_of(tokens[at], kind)
                at += 1
            elif isinstance(kind, String):
                value = ""
            else:
                raise MisfitError
            record[field.name] = self.scope[field.name] = value
        if at != len(tokens):
            raise MisfitError

    def values(self, tokens: list[str], kind: Kind) -> list[Any]:
        return [value_of(token, kind) for token in tokens]


def read_input(block: Block, text: str) -> Record:
    return Reader(without_blank_end(text.split("\n"))).whole(block)
