"""Bounds what is taken from a student's program or from a tool."""

from collections.abc import Sequence

from app.domain.limits import KIB
from app.domain.text import printable

MAX_LINE_LENGTH = 200
MAX_DETAIL_LINES = 24
MAX_CYCLE_LINES = 9
LAST_WORDS_BYTES = 256 * KIB


def clipped(text: str, max_length: int = MAX_LINE_LENGTH) -> str:
    return printable(text if len(text) <= max_length else text[:max_length] + "…")


def last_lines(output: bytes) -> list[str]:
    """The end of a run's output, in lines short enough for any pattern."""
    text = output[-LAST_WORDS_BYTES:].decode(errors="replace")
    return [line[:1000] for line in text.split("\n")]


def detail_of(lines: Sequence[str]) -> str:
    shown = _folded([clipped(line.rstrip()) for line in lines if line.strip()])
    if len(shown) > MAX_DETAIL_LINES:
        half = MAX_DETAIL_LINES // 2
        shown = [*shown[:half], "  [...]", *shown[-half:]]
    return "\n".join(shown)


def _folded(lines: list[str]) -> list[str]:
    """Shows a recursion's cycle of lines once."""
    shown, start = [], 0
    while start < len(lines):
        size, times = _cycle_at(lines, start)
        shown += lines[start : start + size]
        if times > 1:
            shown.append(f"  [repeated {times - 1} more times]")
        start += size * times
    return shown


def _cycle_at(lines: list[str], start: int) -> tuple[int, int]:
    for size in range(1, MAX_CYCLE_LINES + 1):
        cycle, times = lines[start : start + size], 1
        while lines[start + size * times : start + size * (times + 1)] == cycle:
            times += 1
        if times > 2:
            return size, times
    return 1, 1
