"""Reads one line on its own: as cells, as numbers, or as neither."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from app.domain.errors import InvalidFileError, TooLargeError
from app.domain.grid import MapFormat
from app.domain.wording import Wording, say
from app.problems.reading.budget import MAX_DIGITS
from app.problems.reading.characters import CharacterFolder
from app.problems.reading.notes import Tidied, quote

_DELIMITERS = ",;|"
_NUMBER = r"[0-9]++(?:\.0++)?+"
_NUMBERS = re.compile(rf"{_NUMBER}(?:(?: *+(?:[xX×✕*]|by) *+|[ ,]++){_NUMBER})*+")
_CHINESE_SIZE = re.compile(r"([0-9]++) *+行[ ,]*+([0-9]++) *+列")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),0+(?![0-9])")
# Excel's hint at the delimiter, and the rule under a Markdown table's first row.
_TABLE_MARKUP = re.compile(r'"?sep=[,;|\t ]?"?[,;]*|\|(?: *+:?-{3,}+:? *+\|)++', re.IGNORECASE)


@dataclass(slots=True)
class Line:
    """A line that is not blank. Where digits are cells, it may be both cells and numbers."""

    file: str
    number: int
    typed: str
    # Folded to ASCII, without quotes and padding, and with a comma for each delimiter.
    content: str
    cells: str | None = None
    numbers: tuple[int, ...] | None = None
    empty_columns_before: int = 0

    @property
    def is_text(self) -> bool:
        return self.cells is None and self.numbers is None

    @property
    def has_other_case(self) -> bool:
        """Whether the row was typed in another letter case than the problem's."""
        return self.cells is not None and not set(self.cells) <= set(self.content)


class LineError(InvalidFileError):
    """A fault in one line, which the cause may quote as {text}. The `fix` follows the cause."""

    def __init__(
        self,
        code: str,
        cause: str | Wording,
        line: Line,
        fix: Wording | None = None,
        /,
        **values: object,
    ) -> None:
        cause = say(cause, text=quote(line.typed), **values)
        if fix:
            cause = say("{cause} {fix}", cause=cause, fix=fix)
        super().__init__(code, cause, file=line.file, line=line.number)


class LineScanner:
    def __init__(self, map_format: MapFormat) -> None:
        self._format = map_format
        symbols = map_format.symbols
        self._folder = CharacterFolder(symbols)
        other_case = {
            symbol.swapcase(): symbol
            for symbol in symbols
            if len(symbol.swapcase()) == 1 and symbol.swapcase() not in symbols
        }
        self.symbols = symbols
        self.symbols_in_any_case = symbols | other_case.keys()
        self._clean_row = re.compile(f"[{re.escape(''.join(symbols))}]+")
        self._row_in_any_case = re.compile(f"[{re.escape(''.join(self.symbols_in_any_case))}]+")
        self._recase = str.maketrans(other_case)
        self._delimiters = [each for each in _DELIMITERS if each not in symbols]
        self._has_digit_cells = any(map(str.isdigit, symbols))

    def scan(self, lines: Iterable[str], file: str, tidied: set[Tidied]) -> Iterator[Line]:
        is_clean_row = self._clean_row.fullmatch
        for number, typed in enumerate(lines, start=1):
            if not typed:
                tidied.add(Tidied.BLANK_LINES)
            elif is_clean_row(typed) and not self._has_digit_cells:
                yield Line(file, number, typed, typed, typed)
            elif line := self._scan_line(number, typed, file, tidied):
                yield line

    def why_not_a_row(self, line: Line) -> Wording:
        """The first fault of a line that has no cells."""
        for character in line.content:
            if character not in self.symbols_in_any_case and character not in " ,":
                cells = " ".join(cell.symbol for cell in self._format.cells)
                found = _describe_character(character)
                return say("{found} is not one of the cells {cells}", found=found, cells=cells)
        for column, cell in enumerate(line.content.split(","), line.empty_columns_before + 1):
            if not cell.strip():
                return say("the cell in column {column} is empty", column=column)
            if len(cell.strip()) > 1:
                return say(
                    "column {column} holds {text}, more than one cell",
                    column=column,
                    text=quote(cell),
                )
        return say("it is not a row")

    def _scan_line(self, number: int, typed: str, file: str, tidied: set[Tidied]) -> Line | None:
        text, changes = self._folder.fold(typed)
        if _TABLE_MARKUP.fullmatch(text.strip(" ")):
            tidied.add(Tidied.SEPARATORS)
            return None
        delimited = self._unify_delimiters(text, changes)
        content = delimited.strip(" ,")
        if not content:
            tidied.update(changes or {Tidied.BLANK_LINES})
            return None

        line = Line(file, number, typed, content)
        line.empty_columns_before = delimited.count(",", 0, delimited.index(content[0]))
        line.cells = self._read_cells(content, changes)
        line.numbers = _read_numbers(line)
        if line.numbers and line.cells is None:
            canonical = [str(value) for value in line.numbers]
            if content.replace(",", " ").split() != canonical:
                changes.add(Tidied.SIZES)
            elif "," not in content and content != " ".join(canonical):
                changes.add(Tidied.SPACING)
        if not line.is_text:
            if "," in delimited:
                changes.add(Tidied.SEPARATORS)
            if text != text.strip():
                changes.add(Tidied.SPACING)
            tidied.update(changes)
        return line

    def _unify_delimiters(self, text: str, changes: set[Tidied]) -> str:
        if '"' in text and '"' not in self.symbols and text.count('"') % 2 == 0:
            text = text.replace('"', "")
            changes.add(Tidied.SEPARATORS)
        if ";" in text or "\t" in text.strip():
            text = _DECIMAL_COMMA.sub(".0", text)
        for delimiter in self._delimiters:
            text = text.replace(delimiter, ",")
        # Tabs separate cells only where nothing else does. Otherwise they are spacing.
        tabs_separate = "," not in text and "\t" in text.strip(" \t")
        return text.replace("\t", "," if tabs_separate else " ")

    def _read_cells(self, content: str, changes: set[Tidied]) -> str | None:
        cells = content.replace(" ", "")
        if "," in cells:
            # Exactly one character between each two commas.
            if cells[1::2].strip(","):
                return None
            cells = cells[::2]
        if not self._row_in_any_case.fullmatch(cells):
            return None
        if len(cells) < len(content):
            changes.add(Tidied.SEPARATORS)
        recased = cells.translate(self._recase)
        if recased != cells:
            changes.add(Tidied.LETTER_CASE)
        return recased


def _read_numbers(line: Line) -> tuple[int, ...] | None:
    content = line.content
    if chinese_size := _CHINESE_SIZE.match(content):
        content = f"{chinese_size[1]} {chinese_size[2]}{content[chinese_size.end() :]}"
    if not _NUMBERS.fullmatch(content):
        return None
    numbers = [each.partition(".")[0] for each in re.findall(_NUMBER, content)]
    if max(map(len, numbers)) <= MAX_DIGITS:
        return tuple(map(int, numbers))
    if line.cells is not None:
        return None
    raise TooLargeError(
        "number-too-long",
        "{file}, line {line}: a number is past the limit of {limit} digits.",
        file=line.file,
        line=line.number,
        limit=MAX_DIGITS,
    )


def _describe_character(character: str) -> Wording | str:
    """Gives the code of anything but ASCII, since a Cyrillic Е looks just like an E."""
    code = f"U+{ord(character):04X}"
    if not character.isprintable():
        return say("the character {code}", code=code)
    return f'"{character}"' if character.isascii() else f'"{character}" ({code})'
