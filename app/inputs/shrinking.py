"""Proposes simpler inputs, in passes that go from dropping much to lowering one value."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

from app.inputs.checking import fits
from app.inputs.expressions import MisfitError
from app.inputs.grammar import GRAPH_FACTS, Field, Grammar, Number, String, Word
from app.inputs.records import Cell, Record, cells_of, copy_record, render, rows_under, values_of
from app.inputs.resizing import Dimension, dimensions, resized, settle
from app.inputs.styles import decimal_of, nearest_zero

# Makes a candidate when it is called, so that those never reached cost nothing.
Edit: TypeAlias = Callable[[], Record]

# A pass tries this many edits on a small input, and fewer as each costs more.
MAX_EDITS = 400
MIN_EDITS = 24
TOKENS_PER_PASS = 400_000
MAX_DIMENSIONS = 2000


def simpler(grammar: Grammar, record: Record, text: str, step: int) -> Iterator[str]:
    own = _rank(text)
    limit = max(MIN_EDITS, min(MAX_EDITS, TOKENS_PER_PASS // (own[0] + own[1] // 50 + 1)))
    seen = set()
    for edit in islice(PASSES[step](_Edits(grammar, record)), limit):
        with suppress(MisfitError):
            candidate = edit()
            written = render(grammar.block, candidate)
            if hash(written) not in seen and _rank(written) < own and fits(grammar, candidate):
                yield written
            seen.add(hash(written))


def _rank(text: str) -> tuple[int, int, str]:
    return len(text.split()), len(text), text


def _spread(count: int, most: int) -> list[int]:
    """At most `most` positions below `count`, evenly apart, from the last one down."""
    return sorted({count - 1 - at * count // most for at in range(most) if count}, reverse=True)


def _like(value: Any, number: Any) -> Any:
    """The number with as many decimals as the value has."""
    if not isinstance(value, Decimal):
        return int(number)
    digits = -int(value.as_tuple().exponent)
    return decimal_of(int(number * 10**digits), digits)


def _lower_numbers(value: Any) -> list[Any]:
    """Numbers nearer to zero, in steps so large that no number can be lowered very often."""
    size, sign = int(abs(value)), -1 if value < 0 else 1
    unit = 10 ** (len(str(size)) - 1)
    sizes = [2, 3, 10 ** (len(str(size)) // 2), size // 10, size // 2, unit - 1, unit]
    sizes += [size - size % unit, size - size // 4, size - size // 16]
    sizes += [size - 2, size - 1] if size <= 50 else []
    lower = [sign * each for each in sorted(set(sizes)) if 1 < each < abs(value)]
    return [_like(value, each) for each in lower + ([-value] if value < 0 else [])]


class _Edits:
    def __init__(self, grammar: Grammar, record: Record) -> None:
        self.grammar, self.record = grammar, record
        free = [each for each in grammar.fields.values() if each.name not in grammar.counts]
        self.numbers = [field for field in free if isinstance(field.kind, Number)]
        self.texts = [field for field in free if isinstance(field.kind, String | Word)]

    def dimensions(self) -> list[Dimension]:
        found = islice(dimensions(self.grammar, self.grammar.block, self.record), MAX_DIMENSIONS)
        return sorted(found, key=lambda each: (len(each.path), -each.length))

    def keep(self, dimension: Dimension, kept: Sequence[int]) -> Iterator[Edit]:
        yield partial(resized, self.grammar, self.record, dimension, kept)
        ends = [fact.fields[0] for fact in self.grammar.facts if fact.name in GRAPH_FACTS]
        if any(dimension.key in self.grammar.span_of(end).names for end in ends):
            yield partial(resized, self.grammar, self.record, dimension, kept, False)

    def keep_one(self) -> Iterator[Edit]:
        for dimension in self.dimensions():
            holds_cases = any(
                dimension.key in (repeat, repeat.count.low) and repeat is self.grammar.block[-1]
                for repeat in self.grammar.repeats
            )
            if not dimension.path and dimension.length > 1:
                for position in reversed(_spread(dimension.length, 12 if holds_cases else 1)):
                    yield from self.keep(dimension, [position])

    def drop_chunks(self, parts: Sequence[int]) -> Iterator[Edit]:
        found = self.dimensions()
        for count in parts:
            for dimension in found:
                length = dimension.length
                for part in reversed(range(count)) if length > count else ():
                    start, end = length * part // count, length * (part + 1) // count
                    yield from self.keep(dimension, [*range(start), *range(end, length)])

    def drop_runs(self, run: int) -> Iterator[Edit]:
        for dimension in self.dimensions():
            length = dimension.length
            for start in _spread(max(0, length - run + 1), 64 if run == 1 else 16):
                yield from self.keep(dimension, [*range(start), *range(start + run, length)])

    def rows(self, record: Record, field: Field) -> list[Record]:
        return rows_under(record, self.grammar.around[field.name])

    def values(self, fields: Iterable[Field]) -> list[Any]:
        return [each for f in fields for each in values_of(self.rows(self.record, f), f.name)]

    def cells(self, record: Record, field: Field) -> list[Cell]:
        return cells_of(self.rows(record, field), field.name)

    def mapped(self, fields: Sequence[Field], change: Callable[[Any], Any]) -> Record:
        copy = copy_record(self.record)
        for field in fields:
            for holder, key in self.cells(copy, field):
                holder[key] = change(holder[key])
        settle(self.grammar, copy)
        return copy

    def scaled(self, fields: Sequence[Field], change: Callable[[Any], Any]) -> Edit:
        return partial(self.mapped, fields, lambda value: _like(value, change(value)))

    def replaced(self, field: Field, position: int, value: Any) -> Record:
        copy = copy_record(self.record)
        holder, key = self.cells(copy, field)[position]
        holder[key] = value
        settle(self.grammar, copy)
        return copy

    def groups(self) -> list[list[Field]]:
        """The numbers that are not indices, all together, and then each field alone."""
        plain = [
            field
            for field in self.numbers
            if field.name not in self.grammar.sizes
            and not self.grammar.span_of(field.name).names & self.grammar.sizes
        ]
        return [plain] * (len(plain) > 1) + [[field] for field in self.numbers]

    def compress(self) -> Iterator[Edit]:
        """Replaces values by their ranks, which keeps their order, ties and signs."""
        for fields in self.groups():
            values = set(self.values(fields))
            above = sorted(each for each in values if each > 0)
            below = sorted((each for each in values if each < 0), reverse=True)
            ranks = {value: rank for rank, value in enumerate(above, 1)}
            ranks |= {value: -rank for rank, value in enumerate(below, 1)}
            yield self.scaled(fields, (ranks | {0: 0}).__getitem__)
        for field in self.texts:
            if isinstance(field.kind, String) and len(field.kind.alphabets) == 1:
                used = "".join(dict.fromkeys("".join(self.values([field]))))
                letters = [each for each in used if each.isalnum()]
                first = [each for each in field.kind.alphabets[0] if each.isalnum()]
                for order in (letters, sorted(letters)):
                    table = str.maketrans(dict(zip(order, first, strict=False)))
                    yield partial(self.mapped, [field], partial(_translated, table))

    def lower_together(self) -> Iterator[Edit]:
        for fields in self.groups():
            values = self.values(fields)
            if len(values) < 2:
                continue
            least = nearest_zero(min(values), max(values))
            changes: list[Callable[[Any], Any]] = [lambda _: 0, lambda _: 1]
            changes += [partial(_shifted, by) for by in (least, least - 1) if least]
            changes += [partial(_divided, by) for by in (10**6, 1000, 10, 2, 1)]
            yield from (self.scaled(fields, change) for change in changes)
        values = self.values(self.numbers)
        for old in sorted(set(values), key=abs, reverse=True)[:8]:
            if values.count(old) > 1:
                for new in [0, 1, *_lower_numbers(old)]:
                    yield self.scaled(self.numbers, partial(_swapped, old, new))

    def lower_singly(self, lower: Callable[[Any], list[Any]]) -> Iterator[Edit]:
        cells = [
            (field, position, value)
            for field in self.numbers
            for position, value in enumerate(self.values([field]))
        ]
        for field, position, value in sorted(cells, key=lambda cell: -abs(cell[2])):
            for new in lower(value):
                yield partial(self.replaced, field, position, new)

    def trim_decimals(self) -> Iterator[Edit]:
        for field in self.numbers:
            if isinstance(field.kind, Number) and field.kind.digits:
                fewest, most = field.kind.digits
                for digits in range(fewest, min(most, fewest + 3)):
                    yield partial(self.mapped, [field], partial(_trimmed, digits))

    def simplify_texts(self) -> Iterator[Edit]:
        for field in self.texts:
            kind = field.kind
            for position, text in enumerate(self.values([field])):
                if isinstance(kind, Word):
                    yield partial(self.replaced, field, position, min(kind.choices, key=_rank))
                elif isinstance(kind, String):
                    for new in _plainer_strings(kind, text):
                        yield partial(self.replaced, field, position, new)


def _translated(table: dict[int, str], text: str) -> str:
    return text.translate(table)


def _shifted(by: Any, value: Any) -> Any:
    return value - by


def _divided(by: int, value: Any) -> int:
    return int(abs(value) // by) * (-1 if value < 0 else 1)


def _swapped(old: Any, new: Any, value: Any) -> Any:
    return new if value == old else value


def _trimmed(digits: int, value: Decimal) -> Decimal:
    return decimal_of(int(value * 10**digits), digits)


def _plainest_numbers(value: Any) -> list[Any]:
    return [
        _like(value, each)
        for each in (0, 1, -1)
        if abs(each) < abs(value) and each >= min(0, value)
    ]


def _plainer_strings(kind: String, text: str) -> Iterator[str]:
    def plainest(position: int) -> str:
        alphabet = kind.alphabet_at(position)
        return "." if "." in alphabet and "#" in alphabet else (alphabet.strip() or " ")[0]

    yield "".join(map(plainest, range(len(text))))
    for at in _spread(len(text), 32):
        if plainest(at) < text[at]:
            yield text[:at] + plainest(at) + text[at + 1 :]


PASSES: tuple[Callable[[_Edits], Iterator[Edit]], ...] = (
    _Edits.keep_one,
    lambda edits: edits.drop_chunks((2, 4)),
    lambda edits: edits.drop_chunks((8, 16)),
    lambda edits: edits.drop_runs(1),
    lambda edits: edits.drop_runs(2),
    _Edits.compress,
    _Edits.lower_together,
    lambda edits: edits.lower_singly(_plainest_numbers),
    lambda edits: edits.lower_singly(_lower_numbers),
    _Edits.trim_decimals,
    _Edits.simplify_texts,
)
