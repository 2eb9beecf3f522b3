"""Finds the file that a LaTeX statement means by a picture's name, and the size to show it at."""

import re
from collections.abc import Callable, Collection
from urllib.parse import quote

from app.domain.figures import drawing_of, is_drawing
from app.statements import lengths
from app.statements.latex_tokens import CLOSE, OPEN, Stream
from app.statements.sanitising import own_file

# Given a picture's name, its own width in CSS pixels, if that is known.
WidthOf = Callable[[str], float | None]

SUFFIXES = ("", ".png", ".jpg", ".jpeg", ".svg", ".pdf", ".PNG", ".JPG", ".gif")
MAX_FOLDERS = 20


def options_of(tokens: Stream | None) -> dict[str, str]:
    pairs = (each.partition("=") for each in without_braces(tokens or Stream()).split(","))
    return {key.strip(): value.strip() for key, _, value in pairs}


def without_braces(tokens: Stream) -> str:
    return Stream(token for token in tokens if token not in (OPEN, CLOSE)).source()


class Pictures:
    def __init__(self, files: Collection[str], width_of: WidthOf) -> None:
        # Of the page's width: less than 1 inside a minipage.
        self.line_share = 1.0
        self._files, self._width_of = files, width_of
        self._folders = [""]

    def look_in(self, graphics_path: Stream) -> None:
        self._folders = ["", *re.findall(r"\{([^{}]*)\}", graphics_path.source())[:MAX_FOLDERS]]

    def find(self, written: str, options: dict[str, str]) -> str | None:
        """None for a name that leads elsewhere. The file need not exist."""
        places = [own_file(quote(folder + written.replace("\\_", "_"))) for folder in self._folders]
        names = (place + suffix for place in places if place for suffix in SUFFIXES)
        name = next((name for name in names if name in self._files), places[0])
        drawing = drawing_of(name or "", options.get("page", "1"))
        return drawing if drawing in self._files else name

    def size(self, name: str, options: dict[str, str]) -> tuple[str, str]:
        """The width and the height. Either may be empty."""
        if share := lengths.share_of_line(options.get("width", "")):
            return lengths.percent(share * self.line_share), ""
        width, height = (lengths.css_length(options.get(side, "")) for side in ("width", "height"))
        if width or height:
            return width, height
        scale = options.get("scale", "")
        if re.fullmatch(lengths.NUMBER, scale):
            return lengths.pixels(float(scale) * (self._width_of(name) or 0)), ""
        # A PDF is drawn with more pixels than it is wide.
        return lengths.pixels(self._width_of(name) or 0) if is_drawing(name) else "", ""
