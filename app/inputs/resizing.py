"""Drops or repeats an input's elements, with counts kept true and indices renumbered."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from app.inputs.checking import subject_of
from app.inputs.expressions import MisfitError, evaluate
from app.inputs.grammar import (
    GRAPH_FACTS,
    Block,
    Choice,
    Fact,
    Field,
    Grammar,
    Line,
    Number,
    Repeat,
    Span,
    String,
    fields_in,
)
from app.inputs.graphs import Pair, nearest_source
from app.inputs.records import Record, Scope, cells_of, copy_record, rows_under, walk

# Vertices beyond this are not listed one by one; their number is lowered like any other.
MAX_LENGTH = 2_000_000


@dataclass(frozen=True)
class Dimension:
    """Things that can be dropped: all that a size counts, or one list, string or repeat."""

    # The rows that lead to the record which holds it.
    path: tuple[tuple[Repeat, int], ...]
    key: str | Repeat
    length: int
    # Set for a string within a list.
    position: int | None = None


def dimensions(
    grammar: Grammar, block: Block, record: Record, path: tuple[tuple[Repeat, int], ...] = ()
) -> Iterator[Dimension]:
    """Yields the outer dimensions before those within their rows."""
    for statement in block:
        line = record[statement] if isinstance(statement, Choice) else statement
        if isinstance(line, Repeat) and not line.count.exact:
            yield Dimension(path, line, len(record[line]))
        for field in line.fields if isinstance(line, Line) else ():
            value = record[field.name]
            if field.name in grammar.sizes and 0 <= value <= MAX_LENGTH:
                yield Dimension(path, field.name, value)
            if field.count and not field.count.exact:
                yield Dimension(path, field.name, len(value))
            if isinstance(field.kind, String) and not field.kind.length.exact:
                for position, text in enumerate(value) if field.count else [(None, value)]:
                    yield Dimension(path, field.name, len(text), position)
    for statement in block:
        if isinstance(statement, Repeat):
            for number, row in enumerate(record[statement]):
                yield from dimensions(grammar, statement.body, row, (*path, (statement, number)))


def resized(
    grammar: Grammar, record: Record, dimension: Dimension, kept: Sequence[int], merge: bool = True
) -> Record:
    """A copy with only the `kept` positions, which ascend. It may still break the model.

    An edge of a dropped vertex moves to the nearest vertex that stays if `merge`, or else goes.
    """
    holder = copy = copy_record(record)
    block, scope = grammar.block, dict(copy)
    for repeat, number in dimension.path:
        holder, block = holder[repeat][number], repeat.body
        scope.update(holder)
    key = dimension.key
    if isinstance(key, str) and key in grammar.sizes:
        _Resizer(grammar, block, holder, scope).resize(key, kept, merge)
    elif dimension.position is None:
        holder[key] = _select(holder[key], kept)
    else:
        holder[key][dimension.position] = _select(holder[key][dimension.position], kept)
    settle(grammar, copy)
    return copy


def settle(grammar: Grammar, record: Record) -> None:
    """Moves numbers into their ranges, cuts what is too long, and closes gaps in permutations."""
    scope: Scope = {}
    for statement, holder in walk(grammar.block, record, scope):
        if isinstance(statement, Line):
            for field in statement.fields:
                holder[field.name] = scope[field.name] = _settled(field, holder[field.name], scope)
        elif isinstance(statement, Repeat):
            del holder[statement][max(0, evaluate(statement.count.high, scope)) :]
        elif statement.name == "permutation":
            subject = subject_of(grammar, statement, holder, scope)
            cells = cells_of(subject.rows, statement.fields[0])
            cells.sort(key=lambda cell: cell[0][cell[1]])
            for rank, (values, key) in enumerate(cells, subject.low):
                values[key] = rank


def _settled(field: Field, value: Any, scope: Scope) -> Any:
    kind = field.kind
    values = value[: max(0, evaluate(field.count.high, scope))] if field.count else [value]
    if isinstance(kind, Number) and values:
        low, high = kind.span.limits(scope)
        if min(values) < low or max(values) > high:
            values = [max(low, min(high, each)) for each in values]
            values = list(map(Decimal, values)) if kind.digits else values
    elif isinstance(kind, String):
        values = [each[: max(0, evaluate(kind.length.high, scope))] for each in values]
        if kind.has_spaces and not kind.length.exact:
            values = [" ".join(each.split()) for each in values]
    return values if field.count else values[0]


def _select(items: Any, kept: Sequence[int]) -> Any:
    chosen = [items[position] for position in kept]
    if isinstance(items, str):
        return "".join(chosen)
    # A row that is kept twice must not be shared.
    if chosen and isinstance(chosen[0], dict) and len(set(kept)) < len(kept):
        return list(map(copy_record, chosen))
    return chosen


class _Resizer:
    """Changes the sizes that one record holds."""

    def __init__(self, grammar: Grammar, block: Block, record: Record, scope: Scope) -> None:
        self.grammar, self.block, self.record, self.scope = grammar, block, record, scope

    def resize(self, name: str, kept: Sequence[int], merge: bool) -> None:
        gone = self._renumber(name, kept, merge)
        self._cut(name, kept, gone)
        for repeat, rows in gone.items():
            count = repeat.count.low
            if repeat.count.exact and isinstance(count, str) and count in self.record:
                if count != name and len(self.record[repeat]) == self.record[count]:
                    staying = [at for at in range(self.record[count]) if at not in rows]
                    self._cut(count, staying, {})
            elif not repeat.count.exact:
                self.record[repeat] = _without(self.record[repeat], rows)

    def _cut(self, name: str, kept: Sequence[int], gone: dict[Repeat, set[int]]) -> None:
        """Shortens all whose length depends on the size."""
        old, self.record[name] = self.record[name], len(kept)
        scope = dict(self.scope)

        def cut(items: Any, span: Span) -> Any:
            if not span.exact or name not in span.names:
                return items
            return _select(items, _positions(kept, old, len(items), evaluate(span.low, scope)))

        for statement, holder in walk(self.block, self.record, scope):
            if isinstance(statement, Repeat):
                rows = holder[statement]
                if statement in gone and name in statement.count.names:
                    staying = _without(rows, gone[statement])
                    if len(staying) == evaluate(statement.count.low, scope):
                        holder[statement] = staying
                        continue
                holder[statement] = cut(rows, statement.count)
            for field in statement.fields if isinstance(statement, Line) else ():
                value = cut(holder[field.name], field.count) if field.count else holder[field.name]
                if isinstance(field.kind, String):
                    length = field.kind.length
                    value = (
                        [cut(each, length) for each in value] if field.count else cut(value, length)
                    )
                holder[field.name] = value

    def _renumber(self, name: str, kept: Sequence[int], merge: bool) -> dict[Repeat, set[int]]:
        """Renumbers the fields that index the size. Returns the rows that have lost their point."""
        firsts = {
            field.name: first
            for field in fields_in(self.block)
            if isinstance(field.kind, Number)
            and field.name not in self.grammar.sizes
            and "permutation" not in self.grammar.facts_on(field.name)
            and (first := field.kind.first_index(name)) is not None
        }
        if not firsts or not kept:
            return {}
        facts = [each for each in self.block if isinstance(each, Fact) and each.fields[0] in firsts]
        nearest = nearest_source(self._edges(facts, firsts), kept)
        staying = set(kept)

        def renumbered(field: str, value: int) -> int:
            index = value - firsts[field]
            if index < 0:
                return value
            return min(bisect_left(kept, nearest.get(index, index)), len(kept) - 1) + firsts[field]

        gone: dict[Repeat, set[int]] = {}
        for fact in facts:
            path = self.grammar.path(fact)
            names = fact.fields
            scalar = all(each in firsts and not self.grammar.fields[each].count for each in names)
            if len(path) != 1 or not scalar or fact.name not in (*GRAPH_FACTS, "distinct"):
                continue
            lost, seen = gone.setdefault(path[0], set()), set()
            for number, row in enumerate(self.record[path[0]]):
                if names[0] not in row:
                    continue
                ends = [renumbered(each, row[each]) for each in names]
                key = tuple(sorted(ends) if fact.name == "simple" else ends)
                moved = any(row[each] - firsts[each] not in staying for each in names)
                pointless = moved and (not merge or len(set(ends)) == 1)
                if pointless or (fact.name in ("simple", "distinct") and key in seen):
                    lost.add(number)
                else:
                    seen.add(key)
        for field in firsts:
            for holder, key in cells_of(self._rows_of(field), field):
                holder[key] = renumbered(field, holder[key])
        return gone

    def _rows_of(self, field: str) -> list[Record]:
        around = self.grammar.around[field]
        depth = next((at + 1 for at, each in enumerate(around) if each.body is self.block), 0)
        return rows_under(self.record, around[depth:])

    def _edges(self, facts: Sequence[Fact], firsts: dict[str, int]) -> list[Pair]:
        for fact in facts:
            if fact.name in (*GRAPH_FACTS, "parents"):
                subject = subject_of(self.grammar, fact, self.record, self.scope)
                edges = subject.parent_edges() if fact.name == "parents" else subject.tuples
                first = firsts[fact.fields[0]]
                return [(source - first, target - first) for source, target in edges]
        return []


def _without(rows: Sequence[Record], numbers: set[int]) -> list[Record]:
    return [row for number, row in enumerate(rows) if number not in numbers]


def _positions(kept: Sequence[int], size: int, length: int, wanted: int) -> Sequence[int]:
    """Which of `length` items stay, when only `kept` stay of the `size` that they depend on."""
    extra = length - size
    if wanted - len(kept) == extra:
        if extra < 0:
            return [max(0, position + extra) for position in kept[-extra:]] if length else []
        return [*kept, *range(size, length)]
    if size and length % size == 0 and wanted == len(kept) * (each := length // size):
        return [position * each + offset for position in kept for offset in range(each)]
    if wanted > length:
        raise MisfitError
    return range(wanted)
