"""Reads CSV and its relatives, whatever the separator and the encoding."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from app.domain.people import tidy
from app.domain.wording import say
from app.files.encoding import Decoding
from app.sheets import headings
from app.sheets.tables import MAX_COLUMNS, MAX_ROWS, Row, Table, UnreadableError, too_many_rows

USUAL_SEPARATORS = ",\t;|"
SEPARATORS = ",\t;|，；、: "
# The header is among these first rows, as far as choosing the separator goes.
HEAD_ROWS = 100
HEAD_CHARACTERS = 32_000


def read_delimited(data: bytes, decoding: Decoding) -> Table:
    decoded = decoding.decode(data)
    # DOS ends a file with Ctrl-Z, and some exports pad it with NUL.
    text = re.sub(r"\r{1,2}\n|\r", "\n", decoded.text.rstrip("\x1a\0"))
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        cause = say("it is neither text nor a workbook: row {row} holds a NUL byte.")
        raise UnreadableError("zero-byte", cause, row=row)
    if re.match(r"\s*(<[!?a-zA-Z]|MIME-Version:)", text):
        raise UnreadableError(
            "file-kind",
            "it is a web page or XML, as some systems export under the name .xls. "
            "Open it in a spreadsheet program and save it as .xlsx or CSV.",
        )
    if declared := re.match(r'(?i)"?sep=([^"\n])"?[,;\t]*(?=\n)', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        head = text[:HEAD_CHARACTERS]
        fits = {each: _fit(head, each) for each in SEPARATORS}
        if not any(fits.values()):
            fits = {each: _even_rows(head, each) for each in USUAL_SEPARATORS}
        separator = max(fits, key=fits.__getitem__)
    rows = list(islice(_rows(text, separator, strict=True), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise too_many_rows()
    return Table(rows, separator=separator, encoding=decoded.encoding)


def _fit(head: str, separator: str) -> int:
    best = 0
    with suppress(UnreadableError):
        for row in islice(_rows(head, separator, strict=False), HEAD_ROWS):
            known = headings.known_fields(row.cells)
            if known > best and not (separator == " " and _splits_a_heading(row)):
                best = known
    return best


def _even_rows(head: str, separator: str) -> int:
    """How many rows it cuts into the same number of cells. For headings that we do not know."""
    widths: Counter[int] = Counter()
    with suppress(UnreadableError):
        rows = islice(_rows(head, separator, strict=False), HEAD_ROWS)
        widths.update(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values(), default=0)


def _splits_a_heading(row: Row) -> bool:
    return any(
        headings.field_of(left + right)
        for left, right in pairwise(row.filled)
        if (left + right).isascii()
    )


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    # Strict reading notices a quote that swallows later rows, but allows no padding after one.
    text = re.sub(rf'" +(?={re.escape(separator)}|\n|\Z)', '"', text) if separator != " " else text
    lines = io.StringIO(text.replace("\u3000", " "))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            if cells and any(tidied := tuple(map(tidy, cells[:MAX_COLUMNS]))):
                yield Row(number, tidied)
            number = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(
            "csv-open-quote",
            'in row {row}, {other_cause}a quotation mark (") is not closed at the end of its cell.',
            row=number,
            other_cause=say("a cell is far too long, or ") if "limit" in str(error) else "",
        ) from error
