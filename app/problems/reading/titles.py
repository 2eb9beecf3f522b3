"""Tells a title or comment from a faulty row or size line.

Dropping a row changes the answer, while refusing a title costs one edit. So whatever could be
either is refused.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from app.domain.grid import MapFormat
from app.domain.wording import say
from app.problems.reading.lines import Line, LineError, LineScanner

HOW_TO_MARK_A_TITLE = say('If it is a title, start it with "# " or delete it.')

_FENCE = re.compile(r"(?:`{3,}|~{3,}) ?[\w+-]*")
_COMMENT_MARK = re.compile(r"[#%]++ |/[/*]|<!--")
_RULE = re.compile(r"([-=_*~+#—─])(?: ?\1){2,}")
_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?")
_LABEL_WORDS = "case|map|maze|grid|sample|example|input|data|level|week"
_LABEL = re.compile(
    rf"""[-=*_\[(<【\ ]*+
    (?: (?:test[ ]?)? (?:{_LABEL_WORDS}|test|set)[ #:._-]+\d+
      | (?:{_LABEL_WORDS}|[图圖例题題#])\d+
      | \d+[.):\]】]
      | {_DATE.pattern}
    )[-=*_\])>】:\ ]*+""",
    re.IGNORECASE | re.VERBOSE,
)
_STARTS_LIKE_A_SIZE = re.compile(r"\W*+\d++\D{1,4}\d")
_CAPITALISED_WORD = re.compile(r"(?<![A-Za-z])[A-Z][a-z]{2}")
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_STATED_SIZES = (
    re.compile(r"(?<!\d)(\d{1,9}) ?(?:[x×*]|by|(?:rows?|行)\W{0,3}) ?(\d{1,9})", re.IGNORECASE),
    re.compile(
        r"(?:rows?|\b[a-z] ?=)\W{0,3}(\d{1,9})\W{1,3}(?:col\w{0,4}|[a-z])\W{0,3}(\d{1,9})", re.I
    ),
    re.compile(r"^(?:size)?\W*+(\d{1,9})[ ,]++(\d{1,9})\W*$", re.IGNORECASE),
)


@dataclass(frozen=True)
class Neighbour:
    """A row of a map that the doubtful line could belong to."""

    row: Line
    # With a size line, a map is known to be complete.
    has_size_line: bool

    @property
    def width(self) -> int:
        return len(self.row.cells or "")

    @cached_property
    def has_other_case(self) -> bool:
        return self.row.has_other_case


def stated_size(title: Line) -> tuple[int, int] | None:
    """The size in a title such as "Map 2 (3x4)"."""
    for pattern in _STATED_SIZES:
        if match := pattern.search(title.content):
            return int(match[1]), int(match[2])
    return None


class TitleCheck:
    def __init__(
        self, map_format: MapFormat, scanner: LineScanner, known: Collection[MapFormat]
    ) -> None:
        self._scanner = scanner
        self._header_names = " ".join(number.name for number in map_format.header)
        self._other_alphabets = [
            *(each.symbols for each in known if each.symbols != map_format.symbols),
            frozenset("".join(cell.name_zh for cell in map_format.cells)),
        ]
        self._runs = {
            any_case: re.compile(
                rf"(?<![A-Za-z{letters}])[{letters}](?:[ ,]*+[{letters}])*(?![A-Za-z{letters}])"
            )
            for any_case, letters in (
                (False, re.escape("".join(scanner.symbols))),
                (True, re.escape("".join(scanner.symbols_in_any_case))),
            )
        }

    def check(self, line: Line, neighbours: Sequence[Neighbour], text_below: Line | None) -> None:
        """Raises unless the line is a title or comment, which can be dropped."""
        text = line.content.replace('"', "")
        if _FENCE.fullmatch(text) or self._is_label(text):
            return
        if _COMMENT_MARK.match(text) and not _is_spelled_out(text):
            if self._hides_a_row(text, neighbours):
                cause = say(
                    "{text} reads as a comment, but could be a row of the grid next to it. Delete "
                    "it, or give the map a size line."
                )
                raise LineError("map-comment-or-row", cause, line)
            return
        if _resembles_a_size_line(text) and not self._is_mostly_cells(_compact(text)):
            cause = say('{text} looks like a size line, but is not just the numbers "{names}".')
            raise LineError(
                "map-size-line", cause, line, HOW_TO_MARK_A_TITLE, names=self._header_names
            )
        if self._resembles_a_row(text, neighbours) or self._starts_a_grid(text, text_below):
            fault = self._scanner.why_not_a_row(line)
            cause = say("{text} looks like a row of a map, but {fault}.")
            raise LineError("map-bad-row", cause, line, HOW_TO_MARK_A_TITLE, fault=fault)
        if self._is_misdecoded_map(line.typed):
            cause = say("{text} holds a map in another encoding. Save the whole file as UTF-8.")
            raise LineError("mixed-encodings", cause, line)

    def _is_label(self, text: str) -> bool:
        """Such as "Test 2" or "(3)", but not "1." where the dot is a cell."""
        return _LABEL.fullmatch(text) is not None and (
            len(text) > 3 or self._scanner.symbols.isdisjoint(text)
        )

    def _hides_a_row(self, comment: str, neighbours: Sequence[Neighbour]) -> bool:
        body = _compact(comment.lstrip("#%/"))
        return set(body) <= self._scanner.symbols_in_any_case and any(
            not each.has_size_line and each.width == len(body) for each in neighbours
        )

    def _starts_a_grid(self, text: str, text_below: Line | None) -> bool:
        """Whether both lines hold as many cells, like a grid with a remark on every row."""
        if text_below is None:
            return False
        above, below = (
            {
                len(_compact(run))
                for any_case, pattern in self._runs.items()
                for run in pattern.findall(each)
                if not any_case or run.islower()
            }
            for each in (text, text_below.content)
        )
        return max(above & below, default=0) > 1

    def _cell_count(self, characters: str) -> int:
        return sum(map(characters.count, self._scanner.symbols_in_any_case))

    def _is_mostly_cells(self, characters: str) -> bool:
        return 2 * self._cell_count(characters) >= len(characters)

    def _resembles_a_row(self, text: str, neighbours: Sequence[Neighbour]) -> bool:
        characters = _compact(text)
        widths = [each.width for each in neighbours]
        if _RULE.fullmatch(text):
            return any(
                not each.has_size_line and each.width == len(characters) for each in neighbours
            )

        rows_have_other_case = any(each.has_other_case for each in neighbours)
        # A whole row with something else on its line, such as a row number or a remark.
        runs = self._runs[rows_have_other_case].findall(text)
        if widths and any(len(_compact(run)) >= min(widths) for run in runs):
            return True
        if _CAPITALISED_WORD.search(text) and not rows_have_other_case:
            return False

        cell_count = self._cell_count(characters)
        foreign_letters = set(filter(str.isalpha, characters)) - self._scanner.symbols_in_any_case
        is_one_typo_away = len(characters) - cell_count <= 1
        if cell_count and (is_one_typo_away or not foreign_letters) and not _DATE.match(text):
            return True
        if any(set(characters) <= alphabet for alphabet in self._other_alphabets):
            return True
        if characters != text and not _is_spelled_out(text):
            return 4 * cell_count >= 3 * len(characters)

        # One word, or single characters: the shape of a row.
        if self._is_mostly_cells(characters) or not any(map(str.isalnum, characters)):
            return True
        if _CJK.search(text) and not cell_count:
            return False
        if text.islower() and not rows_have_other_case and 4 * cell_count < len(characters):
            return False
        return any(abs(len(characters) - width) <= min(cell_count, 1) for width in widths)

    def _is_misdecoded_map(self, typed: str) -> bool:
        """Text that a shell appended to a UTF-16 file reads as one line of Chinese."""
        return not typed.isascii() and any(
            len(row) > 1 and set(row) <= self._scanner.symbols_in_any_case
            for codec in ("utf-16-le", "utf-16-be")
            for piece in typed.encode(codec).decode("latin-1").split("\n")[1:]
            for row in [re.sub(r'[\s,;|"]', "", piece)]
        )


def _compact(text: str) -> str:
    return text.replace(" ", "").replace(",", "")


def _is_spelled_out(text: str) -> bool:
    """Whether every character stands apart, as the cells of a spaced row do."""
    return not re.search(r"[^ ,]{2}", text)


def _resembles_a_size_line(text: str) -> bool:
    if _DATE.match(text) or not any(map(str.isdigit, text)):
        return False
    return sum(map(str.isalpha, text)) <= 1 or _STARTS_LIKE_A_SIZE.match(text) is not None
