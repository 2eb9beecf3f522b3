"""Checks a size line and a block of rows against the problem's format."""

from collections import Counter
from collections.abc import Sequence
from typing import NoReturn

from app.domain.errors import InvalidFileError
from app.domain.grid import GridMap, HeaderNumber, MapFormat
from app.problems.reading.lines import Line
from app.problems.reading.titles import HOW_TO_MARK_A_TITLE
from app.problems.reading.wording import count_of, quote


class MapChecks:
    def __init__(self, map_format: MapFormat, file: str) -> None:
        self._format = map_format
        self._file = file
        self.header_names = quote(" ".join(number.name for number in map_format.header))
        self.end_mark = quote(" ".join("0" for _ in map_format.header))

    def refuse(self, line: Line, cause: str) -> NoReturn:
        raise InvalidFileError(cause, file=self._file, line=line.number)

    def header_numbers(self, header: Line) -> tuple[int, ...]:
        numbers = header.numbers or ()
        wanted = len(self._format.header)
        if len(numbers) != wanted:
            fix = ""
            if not any(numbers):
                fix = f" The end mark is {self.end_mark}."
            elif len(numbers) == 1:
                fix = " If it counts or numbers the maps, or is an answer, delete it."
            self.refuse(
                header,
                f"has {count_of(len(numbers), 'number')}, {quote(header.content)}, but a size "
                f"line has {wanted}: {self.header_names}.{fix}",
            )
        for rule, value in zip(self._format.header, numbers, strict=True):
            if not rule.allows(value):
                shown = value if value < 10**12 else quote(str(value))
                self.refuse(header, f"says {rule.name} is {shown}, but it must be {_range(rule)}.")
        return numbers

    def sized_map(self, header: Line, numbers: Sequence[int], rows: Sequence[Line]) -> GridMap:
        height, width, *parameters = numbers
        widths = {len(row.cells or "") for row in rows}
        if widths != {width} and (len(widths) > 1 or len(rows) == 1):
            self._check_widths(rows[:height], width)
        if not rows:
            self.refuse(header, f"says {height} by {width}, but no rows follow.")
        found_width = len(rows[0].cells or "")
        if len(rows) > height and found_width == width:
            self.refuse(
                rows[height],
                f"{quote(rows[height].typed)} is an extra row: line {header.number} says the map "
                f"has {height} rows. Correct the size, or add the next map's size line. "
                f"{HOW_TO_MARK_A_TITLE}",
            )
        if (len(rows), found_width) != (height, width):
            swapped = (found_width, len(rows)) == (height, width)
            fix = " Give the rows first, then the columns." if swapped else ""
            self.refuse(
                header,
                f"says {height} by {width}, but the map is {len(rows)} by {found_width}.{fix}",
            )
        return self._finish(header, rows, tuple(parameters))

    def unsized_map(self, rows: Sequence[Line]) -> GridMap:
        [(width, _)] = Counter(len(row.cells or "") for row in rows).most_common(1)
        self._check_widths(rows, width)
        for rule, count, noun in (
            (self._format.rows, len(rows), "row"),
            (self._format.columns, width, "column"),
        ):
            if not rule.allows(count):
                self.refuse(
                    rows[0],
                    f"starts a grid of {count_of(count, noun)}, but a map has {_range(rule)}. "
                    f"{HOW_TO_MARK_A_TITLE}",
                )
        self._check_typed_alike(rows)
        return self._finish(rows[0], rows, ())

    def _check_widths(self, rows: Sequence[Line], width: int) -> None:
        for row in rows:
            if (found := len(row.cells or "")) != width:
                self.refuse(row, f"has {count_of(found, 'cell')}, not {width}.")

    def _check_typed_alike(self, rows: Sequence[Line]) -> None:
        """With no size to go by, only its look tells a word such as "Beer" from a row."""
        fix = f"Type all rows alike, or give the map a size line. {HOW_TO_MARK_A_TITLE}"
        for row in rows:
            gaps = row.content.split()
            if "," not in row.content and 1 < len(gaps) < len(row.cells or ""):
                self.refuse(row, f"{quote(row.typed)} has a gap, which may hide a cell. {fix}")
        for row, others in ((rows[0], rows[1:]), (rows[-1], rows[:-1])):
            if others and not any(_look(row) == _look(other) for other in others):
                self.refuse(row, f"{quote(row.typed)} is typed unlike the other rows. {fix}")

    def _finish(self, start: Line, rows: Sequence[Line], parameters: tuple[int, ...]) -> GridMap:
        usual = min(row.empty_columns_before for row in rows)
        for row in rows:
            if row.empty_columns_before != usual:
                self.refuse(row, f"the cell in column {usual + 1} is empty.")

        grid = GridMap(tuple(row.cells or "" for row in rows), parameters)
        cells = "".join(grid.rows)
        unique = [kind for kind in self._format.cells if kind.unique]
        for kind in unique:
            if (second := cells.find(kind.symbol, cells.find(kind.symbol) + 1)) >= 0:
                self.refuse(
                    rows[second // grid.width],
                    f"has a second {kind.symbol}. A map has exactly one {kind.name}.",
                )
        for kind in unique:
            if kind.symbol not in cells:
                hint = (
                    " A blank line ends a grid that has no size line." if start is rows[0] else ""
                )
                self.refuse(
                    start,
                    f"starts a map with no {kind.symbol}. A map has exactly one {kind.name}.{hint}",
                )
        return grid


def _look(row: Line) -> tuple[bool, bool, bool]:
    """Whether the row is in another case, in mixed case, and has separators."""
    mixed_case = row.content not in (row.content.upper(), row.content.lower())
    return (
        row.has_other_case,
        mixed_case and row.has_other_case,
        len(row.content) > len(row.cells or ""),
    )


def _range(rule: HeaderNumber) -> str:
    return f"from {rule.minimum} to {rule.maximum}"
