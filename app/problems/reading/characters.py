"""Folds the characters that keyboards and editors put in place of ASCII."""

import re

from app.problems.reading.notes import Tidied

# Zero-width characters, direction marks that reorder nothing, BOMs and Ctrl-Z.
_INVISIBLE = "\x1a\xad\u180e\u200b\u200c\u200d\u200e\u202a\u202c\u2060\ufeff"
_SPACES = "\f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_FULL_WIDTH_OFFSET = ord("Ａ") - ord("A")

_FOLDS: dict[Tidied, dict[str, str]] = {
    Tidied.INVISIBLE: dict.fromkeys(_INVISIBLE, ""),
    Tidied.SPACING: dict.fromkeys(_SPACES, " "),
    Tidied.FULL_WIDTH: {chr(code + _FULL_WIDTH_OFFSET): chr(code) for code in range(0x21, 0x7F)},
    Tidied.DOTS: {"…": "...", "。": ".", "｡": "."},
    Tidied.SEPARATORS: {"、": ",", "“": '"', "”": '"'},
}


class CharacterFolder:
    """Leaves alone whatever the problem itself uses as a cell."""

    def __init__(self, symbols: frozenset[str]) -> None:
        self._kinds = {
            character: kind
            for kind, folds in _FOLDS.items()
            for character in folds.keys() - symbols
        }
        self._table = {ord(each): _FOLDS[kind][each] for each, kind in self._kinds.items()}
        self._foldable = re.compile(f"[{re.escape(''.join(self._kinds))}]")

    def fold(self, text: str) -> tuple[str, set[Tidied]]:
        if not self._foldable.search(text):
            return text, set()
        kinds = {self._kinds[each] for each in set(text) if each in self._kinds}
        return text.translate(self._table), kinds
