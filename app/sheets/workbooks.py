"""Reads the sheets of an xlsx workbook as a spreadsheet program shows them."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape

from app.domain.limits import MIB, describe_size
from app.domain.people import tidy
from app.domain.wording import Wording, say
from app.files.magic import XLSX, document_kind
from app.files.zips import Allowance, ZipBounds, list_zip
from app.sheets.tables import (
    MAX_COLUMNS,
    MAX_ROWS,
    Row,
    Table,
    UnreadableError,
    too_many_rows,
    wrong_kind,
)

MAX_UNPACKED_BYTES = 16 * MIB
MAX_PARTS = 2_000
MAX_SHEETS = 50
# Time and memory follow the number of XML elements. A cell takes two to four.
MAX_ELEMENTS = 400_000
# For one row, and for the styles: openpyxl holds these in memory as a whole.
MAX_HELD_ELEMENTS = 30_000
# With the empty cells between those of a sheet.
MAX_AREA = 2_000_000
# Excel turns further digits of a number into zeros.
EXACT_DIGITS = 15
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}):([A-Z]{1,3}\d{1,7})["']""")
_FORMAT_PIECE = re.compile(r'"[^"]*"|\\.|_.|.')


def read_workbook(data: bytes) -> list[Table]:
    try:
        repacked = _repacked(data)
        with closing(
            load_workbook(repacked, read_only=True, data_only=True, keep_links=False)
        ) as book:
            tables: list[Table] = []
            for sheet in book.worksheets:
                hidden = sheet.sheet_state != "visible"
                room = MAX_ROWS - sum(len(table.rows) for table in tables)
                rows = [] if hidden else _rows(sheet, room)
                tables.append(Table(rows, sheet=tidy(sheet.title), hidden=hidden))
            return tables
    except UnreadableError:
        raise
    except Exception as error:  # openpyxl meets damage with errors of any kind
        raise UnreadableError(
            "workbook-damaged",
            "the workbook is damaged or cut short. Open it and save it again as .xlsx or CSV.",
        ) from error


def _repacked(data: bytes) -> io.BytesIO:
    """A zip of the XML parts alone, which openpyxl can read within bounded time and memory."""
    many_parts = say("has more than {limit:,} parts", limit=MAX_PARTS)
    many_bytes = say("unpacks to more than {limit}", limit=describe_size(MAX_UNPACKED_BYTES))
    bounds = ZipBounds(
        entries=Allowance(MAX_PARTS, lambda _: _too_large(many_parts)),
        unpacked_bytes=Allowance(MAX_UNPACKED_BYTES, lambda _: _too_large(many_bytes)),
    )
    entries = {entry.stored_name: entry for entry in list_zip(io.BytesIO(data), "", bounds)}
    _require_workbook(list(entries))
    repacked, elements, sheets = io.BytesIO(), 0, 0
    with zipfile.ZipFile(repacked, "w") as target:
        for name in (name for name in entries if name.lower().endswith((".xml", ".rels"))):
            part = b"".join(entries[name].chunks(name))
            elements += _elements(part)
            if elements > MAX_ELEMENTS or _most_held(name, part) > MAX_HELD_ELEMENTS:
                raise _too_large(say("has too many cells or styles"))
            sheets += len(re.findall(rb"<(?:\w{1,20}:)?sheet\s", part))
            if sheets > MAX_SHEETS:
                raise _too_large(say("has more than {limit} sheets", limit=MAX_SHEETS))
            target.writestr(name, part)
    return repacked


def _elements(xml: bytes) -> int:
    return xml.count(b"<") - xml.count(b"</")


def _most_held(name: str, part: bytes) -> int:
    if name == "xl/styles.xml":
        return _elements(part)
    return max(map(_elements, re.split(rb"<(?:\w{1,20}:)?row[\s>]", part)[1:]), default=0)


def _require_workbook(names: list[str]) -> None:
    if (kind := document_kind(names)) and kind is not XLSX:
        raise wrong_kind(kind)
    if "[Content_Types].xml" not in names:
        cause = say("it is a zip archive, not a workbook. Send the roster inside it.")
        raise UnreadableError("file-kind", cause)


def _too_large(cause: Wording) -> UnreadableError:
    message = say("the workbook {cause}. Copy the list into a new one, or save it as CSV.")
    return UnreadableError("workbook-too-large", message, cause=cause)


def _rows(sheet: Any, room: int) -> list[Row]:
    # Exports often state a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    texts: dict[int, dict[int, str]] = {}
    # Missing rows come as empty ones, which are cheap only while no width is asked for.
    area = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        area += len(cells) + 1
        if area > MAX_AREA:
            raise _too_large(say("has too many cells"))
        if len(texts) > room:
            raise too_many_rows()
        if cells and (filled := dict(_filled(cells[:MAX_COLUMNS]))):
            texts[number] = filled
    _fill_merged_cells(sheet, texts)
    return [
        Row(number, tuple(filled.get(column, "") for column in range(1, max(filled) + 1)))
        for number, filled in texts.items()
    ]


def _filled(cells: tuple[Any, ...]) -> Iterator[tuple[int, str]]:
    for column, cell in enumerate(cells, 1):
        if cell.value is not None and (text := tidy(_shown(cell))):
            yield column, text


def _fill_merged_cells(sheet: Any, texts: dict[int, dict[int, str]]) -> None:
    """A cell merged downwards, such as a section, holds for each of its rows."""
    # openpyxl reports merges only in the mode that builds an object for every cell they cover.
    with sheet._get_source() as source:
        merges = _MERGED.findall(source.read())
    room = MAX_ELEMENTS
    for corners in merges:
        (top, left), (bottom, _) = (coordinate_to_tuple(each.decode()) for each in corners)
        if text := texts.get(top, {}).get(left):
            below = range(top + 1, min(bottom, next(reversed(texts))) + 1)
            room -= len(below)
            if room < 0:
                raise _too_large(say("has too many merged cells"))
            for number in filter(texts.__contains__, below):
                texts[number].setdefault(left, text)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        # With slashes, it cannot pass for a student id.
        return f"{value:%Y/%m/%d}"
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1:
        return str(value)
    digits = str(int(value))
    was_rounded = "E+" in cell.number_format and digits.endswith("0000")
    if was_rounded or len(digits) > EXACT_DIGITS:
        return f"{value:.2E}"
    return _formatted(digits, cell.number_format)


def _formatted(digits: str, number_format: str) -> str:
    """Applies formats such as 000000, 0000-000 and "S"0000, which make a number an id."""
    pieces = _FORMAT_PIECE.findall(number_format[:255].partition(";")[0])
    pieces = [piece for piece in pieces if piece[0] != "_"]
    if "0" not in pieces or any(len(piece) == 1 and piece not in "0- " for piece in pieces):
        return digits
    padded = digits.zfill(pieces.count("0"))
    first = len(padded) - pieces.count("0") + 1
    places = iter([padded[:first], *padded[first:]])
    return "".join(next(places) if piece == "0" else piece.strip('"\\') for piece in pieces)
