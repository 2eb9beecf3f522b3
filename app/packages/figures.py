"""Draws a statement's PDF figures as pictures, since browsers show no PDF as an image."""

import io
import re
import resource
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from PIL import Image

from app.children import ChildError, call_once
from app.domain.figures import drawing_of, is_drawing
from app.domain.limits import MIB
from app.domain.wording import Wording, say
from app.files.names import listing
from app.packages import bounds
from app.packages.files import File, Files, Spool

SOURCE = re.compile(r"(?:problem_)?statement/problem(?:\.[\w-]+)?\.(?:md|tex)")
FIGURE = re.compile(r"(?:problem_)?statement/(?!problem\.)(?:.*/)?([^/]+)\.(?i:pdf)")
# A name in LaTeX's braces, where it may lack its ending, or an image in Markdown or HTML.
PICTURE_NAME = re.compile(r"""\{([^{}]++)\}|(?:!\[[^][]*+\]\(|\bsrc=["']?)([^\s()"'<>]++)""")
PAGE = re.compile(r"\bpage *= *([1-9][0-9]{0,3})\b")
# Pixels for each of CSS, so that lines are sharp on any screen.
DENSITY = 2
CSS_PIXELS_A_POINT = 96 / 72
MAX_SIDE_PIXELS = 2400
MAX_DRAWINGS = 50
SECONDS_EACH = 10
SECONDS_IN_ALL = 60
MEMORY_BYTES = 1024 * MIB


def drawings(files: Files, spool: Spool, notes: list[Wording]) -> dict[str, File]:
    """The pictures to add to the package. A figure that cannot be drawn is only noted."""
    made: dict[str, File] = {}
    failed = []
    deadline = time.monotonic() + SECONDS_IN_ALL
    for path, pages in _figures(files):
        pictures: dict[str, bytes] = {}
        if (room := MAX_DRAWINGS - len(made)) > 0 and time.monotonic() < deadline:
            with suppress(ChildError):
                draw = partial(_draw, files[path].locate(), pages[:room])
                pictures = call_once(draw, SECONDS_EACH)
        made |= {drawing_of(path, page): spool.add([data]) for page, data in pictures.items()}
        if not pictures:
            failed.append(path)
    if failed:
        note = say("These figures cannot be shown as pictures: {names}.")
        notes.append(note.format(names=listing(failed)))
    return made


def natural_width(files: Files, name: str) -> float | None:
    """Of a picture, in CSS pixels. Only its header is read."""
    try:
        with Image.open(files[name].locate(), formats=("PNG", "JPEG", "GIF")) as picture:
            return picture.width / (DENSITY if is_drawing(name) else 1)
    except (KeyError, OSError, ValueError, Image.DecompressionBombError):
        return None


def _figures(files: Files) -> Iterator[tuple[str, list[str]]]:
    """The PDFs that a statement may show, each with the pages that it may ask for."""
    if not (candidates := list(filter(None, map(FIGURE.fullmatch, sorted(files))))):
        return
    sources = [path for path in files if SOURCE.fullmatch(path)][: 2 * bounds.MAX_STATEMENTS]
    text = "\n".join(
        files[path].read().decode(errors="replace").replace("\\_", "_")
        for path in sources
        if files[path].size <= bounds.MAX_STATEMENT_BYTES
    )
    names = (unquote("".join(each)).strip() for each in PICTURE_NAME.findall(text))
    stems = {re.sub(r"(?i)\.pdf$", "", name.rpartition("/")[2]) for name in names}
    pages = sorted({"1", *PAGE.findall(text)}, key=int)
    yield from ((match[0], pages) for match in candidates if match[1] in stems)


def _draw(pdf: Path, pages: list[str]) -> dict[str, bytes]:
    """PNG files, by page. Only for a child process, whose memory it limits."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Here, so that the server never loads it.
    import pypdfium2  # type: ignore[import-untyped]

    document, pictures = pypdfium2.PdfDocument(pdf), {}
    for number in (each for each in pages if int(each) <= len(document)):
        page, png = document[int(number) - 1], io.BytesIO()
        scale = min(DENSITY * CSS_PIXELS_A_POINT, MAX_SIDE_PIXELS / max(page.get_size()))
        page.render(scale=scale).to_pil().save(png, "PNG")
        pictures[number] = png.getvalue()
    return pictures
