"""Writes SVG elements. Every attribute and text goes through `escape`."""

import html
import re
import unicodedata

# Stands for the picture's own prefix in ids, until the finished document is known.
ID_PREFIX = "\0"

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class LocalId(str):
    """An id, or a reference to one, that holds `ID_PREFIX`."""


def local_id(name: str) -> LocalId:
    return LocalId(ID_PREFIX + escape(name))


def reference(name: str) -> LocalId:
    return LocalId(f"url(#{local_id(name)})")


def escape(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("", text))


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def element(tag: str, *children: str, **attributes: str | float) -> str:
    """`children` are markup. `stroke_width` becomes stroke-width, and `class_` class."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>" if children else f"<{tag}{written}/>"


def label(content: str, x: float, y: float, size: float, **attributes: str | float) -> str:
    """Text whose middle is at height `y`. Not every renderer knows dominant-baseline."""
    return element("text", escape(content), x=x, y=y + 0.36 * size, font_size=size, **attributes)


def placed(x: float, y: float, scale: float, *children: str, **attributes: str | float) -> str:
    transform = f"translate({number(x)} {number(y)}) scale({scale:.5g})"
    return element("g", *children, transform=transform, **attributes)


def label_width(content: str, size: float) -> float:
    """A generous guess: the font is the reader's."""
    return size * sum(1 if unicodedata.east_asian_width(each) in "WF" else 0.6 for each in content)


def _attribute(value: str | float) -> str:
    if isinstance(value, LocalId):
        return value
    return escape(value) if isinstance(value, str) else number(value)
