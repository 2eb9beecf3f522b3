"""A picture's size as an `<img>` attribute takes it: pixels, or a share of the line."""

import re

PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "bp": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54}
PIXELS |= {"mm": 9.6 / 2.54, "em": 16, "ex": 8}
NUMBER = r"[0-9]{1,5}(?:\.[0-9]{0,20})?|\.[0-9]{1,20}"
ABSOLUTE = re.compile(rf"({NUMBER}) ?({'|'.join(PIXELS)})")
PERCENT = re.compile(rf"({NUMBER})%")
OF_THE_LINE = re.compile(rf"({NUMBER})? ?\\(?:(?:text|line|column|paper)width|hsize)")


def css_length(text: str) -> str:
    """Empty if it is none, such as `auto`."""
    text = text.strip().removesuffix("!important")
    if match := PERCENT.fullmatch(text):
        return percent(float(match[1]) / 100)
    match = ABSOLUTE.fullmatch(text)
    return pixels(float(match[1]) * PIXELS[match[2]]) if match else ""


def share_of_line(latex: str) -> float | None:
    """0.5 for `0.5\\textwidth`."""
    match = OF_THE_LINE.fullmatch(latex.strip())
    return float(match[1] or 1) if match else None


def percent(share: float) -> str:
    return f"{min(100, max(1, round(share * 100)))}%" if share else ""


def pixels(count: float) -> str:
    return str(max(1, round(count))) if count else ""
