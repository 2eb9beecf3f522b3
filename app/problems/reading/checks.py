"""Checks a size line and a block of rows against the problem's format."""

from collections import Counter
from collections.abc import Sequence

from app.domain.grid import CellKind, GridMap, HeaderNumber, MapFormat
from app.domain.wording import Wording, plural, say
from app.problems.reading.lines import Line, LineError
from app.problems.reading.notes import quote
from app.problems.reading.titles import HOW_TO_MARK_A_TITLE


class MapChecks:
    def __init__(self, map_format: MapFormat) -> None:
        self._format = map_format
        self.header_names = quote(" ".join(number.name for number in map_format.header))
        self.end_mark = quote(" ".join("0" for _ in map_format.header))

    def header_numbers(self, header: Line) -> tuple[int, ...]:
        numbers = header.numbers or ()
        wanted = len(self._format.header)
        if len(numbers) != wanted:
            fix = None
            if not any(numbers):
                fix = say("The end mark is {mark}.", mark=self.end_mark)
            elif len(numbers) == 1:
                fix = say("If it counts or numbers the maps, or is an answer, delete it.")
            cause = plural(
                "has {count} number, {found}, but a size line has {wanted}: {names}.",
                "has {count} numbers, {found}, but a size line has {wanted}: {names}.",
                len(numbers),
                found=quote(header.content),
                wanted=wanted,
                names=self.header_names,
            )
            raise LineError("map-size-line", cause, header, fix)
        for rule, value in zip(self._format.header, numbers, strict=True):
            if not rule.allows(value):
                shown = value if value < 10**12 else quote(str(value))
                cause = say("says {name} is {value}, but it must be {range}.")
                raise LineError(
                    "map-range", cause, header, name=rule.name, value=shown, range=_range(rule)
                )
        return numbers

    def sized_map(self, header: Line, numbers: Sequence[int], rows: Sequence[Line]) -> GridMap:
        height, width, *parameters = numbers
        widths = {len(row.cells or "") for row in rows}
        if widths != {width} and (len(widths) > 1 or len(rows) == 1):
            self._check_widths(rows[:height], width)
        if not rows:
            cause = say("says {size}, but no rows follow.", size=_size(height, width))
            raise LineError("map-no-rows", cause, header)
        found_width = len(rows[0].cells or "")
        if len(rows) > height and found_width == width:
            raise LineError(
                "map-extra-row",
                "{text} is an extra row: line {header} says the map has {height} rows. "
                "Correct the size, or add the next map's size line.",
                rows[height],
                HOW_TO_MARK_A_TITLE,
                header=header.number,
                height=height,
            )
        if (len(rows), found_width) != (height, width):
            swapped = (found_width, len(rows)) == (height, width)
            fix = say("Give the rows first, then the columns.") if swapped else None
            raise wrong_size(header, (height, width), (len(rows), found_width), fix)
        return self._finish(header, rows, tuple(parameters))

    def unsized_map(self, rows: Sequence[Line]) -> GridMap:
        [(width, _)] = Counter(len(row.cells or "") for row in rows).most_common(1)
        self._check_widths(rows, width)
        for rule, count, size in (
            (self._format.rows, len(rows), plural("{count} row", "{count} rows", len(rows))),
            (self._format.columns, width, plural("{count} column", "{count} columns", width)),
        ):
            if not rule.allows(count):
                cause = say(
                    "starts a grid of {size}, but a map has {range}.", size=size, range=_range(rule)
                )
                raise LineError("map-range", cause, rows[0], HOW_TO_MARK_A_TITLE)
        self._check_typed_alike(rows)
        return self._finish(rows[0], rows, ())

    def _check_widths(self, rows: Sequence[Line], width: int) -> None:
        for row in rows:
            if (found := len(row.cells or "")) != width:
                cells = plural("{count} cell", "{count} cells", found)
                cause = say("has {cells}, not {width}.")
                raise LineError("map-row-length", cause, row, cells=cells, width=width)

    def _check_typed_alike(self, rows: Sequence[Line]) -> None:
        """With no size to go by, only its look tells a word such as "Beer" from a row."""
        fix = say(
            "Type all rows alike, or give the map a size line. {title}", title=HOW_TO_MARK_A_TITLE
        )
        for row in rows:
            gaps = row.content.split()
            if "," not in row.content and 1 < len(gaps) < len(row.cells or ""):
                raise LineError("map-gap", "{text} has a gap, which may hide a cell.", row, fix)
        for row, others in ((rows[0], rows[1:]), (rows[-1], rows[:-1])):
            if others and not any(_look(row) == _look(other) for other in others):
                raise LineError("map-odd-row", "{text} is typed unlike the other rows.", row, fix)

    def _finish(self, start: Line, rows: Sequence[Line], parameters: tuple[int, ...]) -> GridMap:
        usual = min(row.empty_columns_before for row in rows)
        for row in rows:
            if row.empty_columns_before != usual:
                cause = say("the cell in column {column} is empty.", column=usual + 1)
                raise LineError("map-bad-row", cause, row)

        grid = GridMap(tuple(row.cells or "" for row in rows), parameters)
        cells = "".join(grid.rows)
        unique = [kind for kind in self._format.cells if kind.unique]
        for kind in unique:
            if (second := cells.find(kind.symbol, cells.find(kind.symbol) + 1)) >= 0:
                cause = say("has a second {symbol}. A map has exactly one {kind}.")
                row = rows[second // grid.width]
                raise LineError("map-cell-twice", cause, row, symbol=kind.symbol, kind=_name(kind))
        for kind in unique:
            if kind.symbol not in cells:
                cause = say("starts a map with no {symbol}. A map has exactly one {kind}.")
                hint = say("A blank line ends a grid that has no size line.")
                fix = hint if start is rows[0] else None
                raise LineError(
                    "map-cell-missing", cause, start, fix, symbol=kind.symbol, kind=_name(kind)
                )
        return grid


def wrong_size(
    line: Line, stated: tuple[int, int], found: tuple[int, int], fix: Wording | None = None
) -> LineError:
    cause = say(
        "says {stated}, but the map is {found}.", stated=_size(*stated), found=_size(*found)
    )
    return LineError("map-size", cause, line, fix)


def _look(row: Line) -> tuple[bool, bool, bool]:
    """Whether the row is in another case, in mixed case, and has separators."""
    mixed_case = row.content not in (row.content.upper(), row.content.lower())
    return (
        row.has_other_case,
        mixed_case and row.has_other_case,
        len(row.content) > len(row.cells or ""),
    )


def _range(rule: HeaderNumber) -> Wording:
    return say("from {least} to {most}", least=rule.minimum, most=rule.maximum)


def _size(height: int, width: int) -> Wording:
    return say("{height} by {width}", height=height, width=width)


def _name(kind: CellKind) -> Wording:
    return Wording(kind.name, kind.name_zh)
