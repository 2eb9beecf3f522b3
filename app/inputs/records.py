"""An input as values: one record for the whole, and one for each row of a repeat.

A record maps a field's name to its value or list, a `Repeat` to its rows, and a `Choice` to the
form that was taken.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

from app.inputs.grammar import Block, Choice, Fact, Line, Repeat

Record: TypeAlias = dict[Any, Any]
# The latest value of each field. Names are unique in a model, so one flat table serves.
Scope: TypeAlias = dict[str, Any]
# Where one value is kept: a record and a name, or a list and a position.
Cell: TypeAlias = tuple[Any, Any]


def walk(
    block: Block, record: Record, scope: Scope
) -> Iterator[tuple[Line | Repeat | Fact, Record]]:
    """Yields each statement with its record, in the input's order, and keeps `scope` current.

    A repeat comes before its rows, so the caller may replace them.
    """
    for statement in block:
        if isinstance(statement, Choice):
            statement = record[statement]
        if isinstance(statement, Line):
            for field in statement.fields:
                scope[field.name] = record[field.name]
        yield statement, record
        if isinstance(statement, Repeat):
            for row in record[statement]:
                yield from walk(statement.body, row, scope)


def rows_under(record: Record, path: Sequence[Repeat]) -> list[Record]:
    rows = [record]
    for repeat in path:
        rows = [inner for row in rows for inner in row[repeat]]
    return rows


def cells_of(rows: Sequence[Record], name: str) -> list[Cell]:
    cells: list[Cell] = []
    for row in rows:
        if isinstance(value := row.get(name), list):
            cells += [(value, position) for position in range(len(value))]
        elif value is not None:
            cells.append((row, name))
    return cells


def values_of(rows: Sequence[Record], name: str) -> list[Any]:
    values = []
    for row in rows:
        if isinstance(value := row.get(name), list):
            values += value
        elif value is not None:
            values.append(value)
    return values


def copy_record(record: Record) -> Record:
    copy = record.copy()
    for key, value in record.items():
        if isinstance(value, list):
            copy[key] = list(map(copy_record, value)) if isinstance(key, Repeat) else value[:]
    return copy


def token_of(value: object) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def render(block: Block, record: Record) -> str:
    lines: list[str] = []
    _render(block, record, lines)
    return "\n".join([*lines, ""])


def _render(block: Block, record: Record, lines: list[str]) -> None:
    for statement in block:
        if isinstance(statement, Choice):
            statement = record[statement]
        if isinstance(statement, Line):
            tokens: list[str] = []
            for field in statement.fields:
                if field.count:
                    tokens += map(token_of, record[field.name])
                elif token := token_of(record[field.name]):
                    tokens.append(token)
            lines.append(" ".join(tokens))
        elif isinstance(statement, Repeat):
            for row in record[statement]:
                _render(statement.body, row, lines)
            if statement.until is not None:
                lines.append(statement.until)
