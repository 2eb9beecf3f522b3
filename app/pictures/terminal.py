"""Colours and wraps text for a terminal."""

from collections.abc import Iterable

from app.domain.text import shown_width
from app.pictures.colours import channels, is_dark

WIDTH = 100

_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)


def on_colour(text: str, colour: str) -> str:
    """Sets both colours, so that it reads the same on dark and light terminals."""
    return (
        f"\x1b[38;5;{231 if is_dark(colour) else 16};48;5;{_nearest_of_256(colour)}m{text}\x1b[0m"
    )


def wrapped(items: Iterable[str], gap: str = "   ") -> list[str]:
    """Indented lines that break only between items."""
    lines: list[str] = []
    for item in items:
        if lines and shown_width(longer := lines[-1] + gap + item) <= WIDTH:
            lines[-1] = longer
        else:
            lines.append("  " + item)
    return lines


def _nearest_of_256(colour: str) -> int:
    wanted = channels(colour)
    red, green, blue = (
        min(range(6), key=lambda level: abs(_CUBE_LEVELS[level] - channel)) for channel in wanted
    )
    grey = min(23, max(0, round((sum(wanted) / 3 - 8) / 10)))
    candidates = {
        16 + 36 * red + 6 * green + blue: [_CUBE_LEVELS[level] for level in (red, green, blue)],
        232 + grey: [8 + 10 * grey] * 3,
    }
    return min(
        candidates,
        key=lambda code: sum((a - b) ** 2 for a, b in zip(candidates[code], wanted, strict=True)),
    )
