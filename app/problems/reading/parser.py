"""Groups the lines of one file into maps."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NoReturn

from app.domain.errors import InvalidFileError
from app.domain.grid import GridMap, MapFormat
from app.domain.wording import Wording, say
from app.problems.reading.budget import Budget
from app.problems.reading.checks import MapChecks, wrong_size
from app.problems.reading.lines import Line, LineError, LineScanner
from app.problems.reading.notes import FileNotes, Tidied
from app.problems.reading.titles import HOW_TO_MARK_A_TITLE, Neighbour, TitleCheck, stated_size


class MapParser:
    """Reads one file, once. Either every map in it has a size line, or none has."""

    def __init__(
        self,
        lines: Iterable[str],
        file: str,
        map_format: MapFormat,
        known_formats: Collection[MapFormat],
        notes: FileNotes,
        budget: Budget,
    ) -> None:
        self._file = file
        self._format = map_format
        self._notes = notes
        self._budget = budget
        self._scanner = LineScanner(map_format)
        self._titles = TitleCheck(map_format, self._scanner, known_formats)
        self._checks = MapChecks(map_format)
        self._lines = self._scanner.scan(lines, file, notes.tidied)
        self._next = next(self._lines, None)
        self._previous_map: Neighbour | None = None

    def maps(self) -> Iterator[GridMap]:
        titles = self._take_text()
        while (line := self._next) and not self._is_end_mark(line):
            self._budget.maps.spend(1, self._file)
            if self._is_size_line(line):
                yield self._read_sized_map(titles, line)
            else:
                yield self._read_unsized_map(titles, line)
            titles = self._take_text()
        self._drop(titles)
        self._read_to_the_end()
        if self._previous_map is None:
            raise InvalidFileError(
                "no-maps",
                "the file holds no map. A map is a size line, {names}, followed by its rows.",
                file=self._file,
                names=self._checks.header_names,
            )

    def _advance(self) -> None:
        self._next = next(self._lines, None)

    def _is_size_line(self, line: Line) -> bool:
        """Whether the line is meant as one, right or wrong."""
        if line.numbers is None:
            return False
        return line.cells is None or len(line.numbers) == len(self._format.header)

    def _is_end_mark(self, line: Line) -> bool:
        return line.numbers == (0,) * len(self._format.header)

    def _next_row(self) -> Line | None:
        line = self._next
        return line if line and line.cells is not None and not self._is_size_line(line) else None

    def _take_text(self) -> list[Line]:
        lines = []
        while (line := self._next) and line.is_text:
            self._budget.dropped_lines.spend(1, self._file)
            self._budget.dropped_characters.spend(len(line.content), self._file)
            lines.append(line)
            self._advance()
        return lines

    def _check_title(
        self, line: Line, grid: Neighbour | None, text_below: Line | None = None
    ) -> None:
        neighbours = [each for each in (self._previous_map, grid) if each]
        self._titles.check(line, neighbours, text_below)

    def _drop(self, titles: Sequence[Line], grid_below: Neighbour | None = None) -> None:
        for line, text_below in zip_longest(titles, titles[1:]):
            self._check_title(line, grid_below, text_below)
            self._notes.titles.append((line.number, line.typed.strip(",; \t") or line.typed))

    def _read_sized_map(self, titles: Sequence[Line], header: Line) -> GridMap:
        self._drop(titles)
        numbers = self._checks.header_numbers(header)
        if self._previous_map and not self._previous_map.has_size_line:
            cause = say("is a size line, but the grid above has none. Give every map a size line.")
            raise LineError("map-no-size-line", cause, header)
        self._advance()

        height = numbers[0]
        rows: list[Line] = []
        while len(rows) < height and (line := self._next) and line.cells is not None:
            rows.append(line)
            self._advance()
        if len(rows) < height and (line := self._next) and line.is_text:
            fault = self._scanner.why_not_a_row(line)
            cause = say("{text} stands where row {row} of {rows} belongs, but {fault}.")
            raise LineError("map-bad-row", cause, line, row=len(rows) + 1, rows=height, fault=fault)
        while len(rows) <= self._format.rows.maximum and (line := self._next_row()):
            rows.append(line)
            self._advance()

        grid = self._checks.sized_map(header, numbers, rows)
        self._previous_map = Neighbour(rows[-1], has_size_line=True)
        return grid

    def _read_unsized_map(self, titles: Sequence[Line], first_row: Line) -> GridMap:
        self._drop(titles, Neighbour(first_row, has_size_line=False))
        if self._format.parameters or (self._previous_map and self._previous_map.has_size_line):
            self._refuse_missing_size_line(first_row)
        rows = self._take_grid(first_row)
        neighbour = Neighbour(rows[-1], has_size_line=False)
        if line := self._next:
            # A faulty row cuts the grid short: name the row, not what is left of the grid.
            if line.is_text:
                self._check_title(line, neighbour)
            elif self._is_size_line(line) and not self._is_end_mark(line):
                self._checks.header_numbers(line)
                self._refuse_missing_size_line(first_row)

        grid = self._checks.unsized_map(rows)
        if titles and (size := stated_size(titles[-1])) and size != (grid.height, grid.width):
            raise wrong_size(titles[-1], size, (grid.height, grid.width))
        self._notes.tidied.add(Tidied.NO_SIZES)
        self._previous_map = neighbour
        return grid

    def _take_grid(self, first_row: Line) -> list[Line]:
        """Evenly spaced rows: a blank line ends a grid, unless one follows every row."""
        # Only then would a wrong split be caught, by a map with no start or with two.
        may_be_double_spaced = self._format.rows.minimum > 1 and any(
            cell.unique for cell in self._format.cells
        )
        rows = [first_row]
        self._advance()
        step = 1
        if may_be_double_spaced and (second := self._next_row()):
            step = second.number - first_row.number
        while (line := self._next_row()) and line.number - rows[-1].number <= step:
            if line.number - rows[-1].number < step:
                cause = say(
                    "{text} is set apart from the grid below it. Remove the blank lines, or give "
                    "the map a size line."
                )
                raise LineError("map-row-apart", cause, first_row, HOW_TO_MARK_A_TITLE)
            if len(rows) == self._format.rows.maximum:
                cause = say("is past the {count} rows that a map may have.", count=len(rows))
                raise LineError("map-range", cause, line)
            rows.append(line)
            self._advance()
        return rows

    def _refuse_missing_size_line(self, row: Line) -> NoReturn:
        reason = say("other maps in the file have one")
        if names := [number.name for number in self._format.parameters]:
            listed = Wording(" and ".join(names), "、".join(names))
            reason = say("a grid alone does not give {names}", names=listed)
        raise LineError(
            "map-no-size-line",
            "{text} reads as a row with no size line above it. "
            "Add the line {names}, since {reason}.",
            row,
            HOW_TO_MARK_A_TITLE,
            names=self._checks.header_names,
            reason=reason,
        )

    def _read_to_the_end(self) -> None:
        end_mark = self._next
        if end_mark is None:
            self._notes.tidied.add(Tidied.NO_END_MARK)
            return
        while (line := self._next) and self._is_end_mark(line):
            if line is not end_mark:
                self._budget.dropped_lines.spend(1, self._file)
                self._notes.tidied.add(Tidied.EXTRA_END_MARK)
            self._advance()
            self._drop(self._take_text())
        if line and (line.cells is not None or len(line.numbers or ()) > 1):
            raise LineError(
                "map-after-end",
                "holds a map after the end mark on line {end}. Keep one {mark}, on the last line.",
                line,
                end=end_mark.number,
                mark=self._checks.end_mark,
            )
        if line:
            cause = say("has {text} after the end mark. If it is an answer, delete it.")
            raise LineError("map-after-end", cause, line)
