"""Reads a large input quickly, keeping a few of its values and all the extreme ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from app.inputs.expressions import MisfitError
from app.inputs.grammar import Block, Choice, Kind, Line, Repeat, Unknown
from app.inputs.reading import Reader
from app.inputs.records import Record

KEPT_VALUES = 16
KEPT_ROWS = 48
CHUNK_CHARACTERS = 1_000_000


class Excerpt(list[Any]):
    """Some of a list's values or a repeat's rows, in their order."""

    def __init__(self, items: Sequence[Any], full_length: int) -> None:
        super().__init__(items)
        self.full_length = full_length


def full_length(items: Sequence[Any]) -> int:
    return items.full_length if isinstance(items, Excerpt) else len(items)


class TooLongError(Exception):
    """The allowance ran out before the last statement was reached."""


def _extremes(tokens: list[str]) -> set[int]:
    """Where the least and greatest numbers are, or the shortest, longest and oddest words."""
    for convert in (int, float) if len(tokens[0]) < 20 else ():
        with suppress(ValueError):
            numbers = list(map(convert, tokens))
            return {numbers.index(min(numbers)), numbers.index(max(numbers))}
    lengths = list(map(len, tokens))
    found = {lengths.index(min(lengths)), lengths.index(max(lengths))}
    joined = " ".join(tokens)
    unseen = joined.translate(dict.fromkeys(map(ord, {" ", *tokens[0]})))
    while unseen and len(found) < 100:
        position = joined.count(" ", 0, joined.index(unseen[0]))
        found.add(position)
        unseen = unseen.translate(dict.fromkeys(map(ord, set(tokens[position]))))
    return found


def _some(count: int, wanted: int) -> set[int]:
    """The first few positions, some spread over the rest, and the last."""
    return {*range(min(count, wanted // 2)), *range(0, count, 2 * count // wanted + 1), count - 1}


def _is_flat(line: Line) -> bool:
    return bool(line.fields) and all(
        not field.count and field.kind != Unknown(has_spaces=True) for field in line.fields
    )


class Survey(Reader):
    def __init__(self, lines: Iterator[str], allowance: int) -> None:
        """`allowance` is how many lines may be read one by one."""
        super().__init__(lines)
        self.allowance = allowance
        self.last: object = None

    def whole(self, block: Block) -> Record:
        self.last = block[-1]
        return super().whole(block)

    def values(self, tokens: list[str], kind: Kind) -> list[Any]:
        if len(tokens) <= KEPT_VALUES:
            return super().values(tokens, kind)
        kept = sorted(_extremes(tokens) | _some(len(tokens), KEPT_VALUES))
        return Excerpt(super().values([tokens[at] for at in kept], kind), len(tokens))

    def line(self, line: Line, text: str, record: Record) -> None:
        self.allowance -= 1
        if len(text) <= CHUNK_CHARACTERS or not line.fields or not line.fields[-1].count:
            return super().line(line, text, record)
        # Splitting all of a very long list at once would take too much memory.
        *before, field = line.fields
        *head, rest = text.split(None, len(before))
        super().line(Line(tuple(before)), " ".join(head), record)
        kept, count, start = [], 0, 0
        while start < len(rest):
            end = rest.find(" ", start + CHUNK_CHARACTERS) + 1 or len(rest)
            tokens, start = rest[start:end].split(), end
            kept += self.values(tokens, field.kind)
            count += len(tokens)
        if field.count and field.count.exact and count != self.length(field.count):
            raise MisfitError
        record[field.name] = Excerpt(kept, count)
        return None

    def rows(self, repeat: Repeat) -> list[Record]:
        count = self.length(repeat.count) if repeat.count.exact else None
        only = repeat.body[0]
        if len(repeat.body) > 1 or not isinstance(only, Line | Choice):
            return self._blocks(repeat, count)
        if count is not None and count <= KEPT_ROWS:
            return super().rows(repeat)
        rows, total = [], 0
        for lines in self._chunks(repeat, count):
            total += len(lines)
            for position in sorted(self._telling_lines(only, lines)):
                row: Record = {}
                if isinstance(only, Choice):
                    self.choice(only, lines[position], row)
                else:
                    self.line(only, lines[position], row)
                rows.append(row)
        return rows if len(rows) == total else Excerpt(rows, total)

    def _blocks(self, repeat: Repeat, count: int | None) -> list[Record]:
        rows: list[Record] = []
        while self.has_row(repeat) if count is None else len(rows) < count:
            if self.allowance < 0 and rows and repeat is self.last:
                self.lines, self.next = iter(()), repeat.until
                return Excerpt(rows, count or len(rows))
            if self.allowance < -100_000:
                raise TooLongError
            rows.append(self.row(repeat))
        return rows

    def _chunks(self, repeat: Repeat, count: int | None) -> Iterator[list[str]]:
        while self.has_row(repeat) if count is None else count > 0:
            lines = [self.take()]
            wanted = min(20_000, CHUNK_CHARACTERS // (len(lines[0]) + 1))
            wanted = wanted if count is None else min(wanted, count - 1)
            if repeat.until is not None:
                while len(lines) <= wanted and self.has_row(repeat):
                    lines.append(self.take())
            elif wanted and self.next is not None:
                lines += [self.next, *islice(self.lines, wanted - 1)]
                self.next = next(self.lines, None)
            count = None if count is None else count - len(lines)
            yield lines

    def _telling_lines(self, only: Line | Choice, lines: list[str]) -> set[int]:
        kept = _some(len(lines), KEPT_ROWS)
        if isinstance(only, Line):
            return kept | self._extreme_lines(only, lines)
        positions = defaultdict(list)
        for position, line in enumerate(lines):
            positions[line.partition(" ")[0].strip()].append(position)
        for keyword, group in positions.items():
            kept.add(group[0])
            for form in only.forms:
                if keyword in form.keywords:
                    found = self._extreme_lines(form, [lines[at] for at in group])
                    kept.update(group[at] for at in found)
        return kept

    def _extreme_lines(self, line: Line, lines: list[str]) -> set[int]:
        tokens, width = " ".join(lines).split(), len(line.fields)
        if _is_flat(line):
            if len(tokens) != width * len(lines):
                raise MisfitError
            return {at for column in range(width) for at in _extremes(tokens[column::width])}
        if tokens and width == 1 and (count := line.fields[0].count) and count.exact:
            each = self.length(count)
            if len(tokens) != each * len(lines):
                raise MisfitError
            return {at // each for at in _extremes(tokens)}
        lengths = list(map(len, lines))
        ends = {lengths.index(min(lengths)), lengths.index(max(lengths))}
        return ends | _some(len(lines), 4 * KEPT_ROWS)
