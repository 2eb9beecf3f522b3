"""Arithmetic on colours written as #rrggbb."""

import colorsys
import re

INK = "#1c2330"
PAPER = "#ffffff"
FAINT_INK = "#5a6473"
MOVE_COLOUR = "#1740b8"
SHOT_COLOUR = "#b80f2e"


def read_colour(written: str) -> str | None:
    """#rgb or #rrggbb. Nothing else is let through: a paint can also name an address."""
    if re.fullmatch("#[0-9a-fA-F]{3}", written):
        return "#" + "".join(2 * digit for digit in written[1:].lower())
    return written.lower() if re.fullmatch("#[0-9a-fA-F]{6}", written) else None


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def spread_colour(position: int) -> str:
    """Steps by the golden angle, so that no hue comes twice and neighbours differ in lightness."""
    lightness = (0.78, 0.48, 0.64)[position % 3]
    shares = colorsys.hls_to_rgb((0.55 + position * 0.381966) % 1, lightness, 0.5)
    return "#" + bytes(round(255 * share) for share in shares).hex()


def is_dark(colour: str) -> bool:
    red, green, blue = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue < 135


def ink_on(colour: str) -> str:
    return PAPER if is_dark(colour) else INK


def blend(colour: str, other: str, share_of_other: float) -> str:
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share_of_other) for a, b in pairs).hex()
