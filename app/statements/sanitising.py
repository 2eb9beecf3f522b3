"""The last step of rendering: whatever came before, only these tags and addresses remain."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

import nh3

from app.statements.dialect import BLOCK_TAGS, INLINE_TAGS, VOID_TAGS

FileUrl = Callable[[str], str | None]

# Keeps a statement's anchors apart from the page's own ids.
ID_PREFIX = "statement-"
LINK_SCHEMES = {"http", "https", "mailto"}
SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
MATH_TAGS = {"math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"}
MATH_TAGS |= {"mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub"}
MATH_TAGS |= {"msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"}
MATH_ATTRIBUTES = {"accent", "accentunder", "columnalign", "columnlines", "columnspacing", "depth"}
MATH_ATTRIBUTES |= {"display", "displaystyle", "fence", "form", "height", "largeop", "linebreak"}
MATH_ATTRIBUTES |= {"linethickness", "lspace", "mathvariant", "maxsize", "minsize", "notation"}
MATH_ATTRIBUTES |= {"movablelimits", "rowlines", "rowspacing", "rspace", "scriptlevel"}
MATH_ATTRIBUTES |= {"separator", "stretchy", "width"}
ATTRIBUTES = dict.fromkeys(MATH_TAGS, MATH_ATTRIBUTES) | {
    "a": {"href", "id", "title"},
    "img": {"src", "alt", "title", "width", "height"},
    "li": {"id"},
    "ol": {"start"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan"},
}


def sanitise(markup: str, file_url: FileUrl) -> str:
    return nh3.clean(
        markup,
        tags=VOID_TAGS | INLINE_TAGS | BLOCK_TAGS | MATH_TAGS,
        attributes=ATTRIBUTES | {"*": set()},
        attribute_filter=partial(resolved, file_url),
        url_schemes=LINK_SCHEMES,
        id_prefix=ID_PREFIX,
    )


def own_file(address: str) -> str | None:
    """The name of the file beside the statement that an address means, if it means one."""
    name = posixpath.normpath(unquote(address).strip())
    outside = SCHEME.match(name) or "\\" in name or name.split("/")[0] in ("", ".", "..")
    return None if outside or not name.isprintable() else name


def is_web_link(address: str) -> bool:
    scheme = SCHEME.match(address)
    return scheme is not None and scheme[1].lower() in LINK_SCHEMES


def resolved(file_url: FileUrl, _tag: str, attribute: str, value: str) -> str | None:
    if attribute not in ("href", "src") or (attribute == "href" and is_web_link(value)):
        return value
    if attribute == "href" and value.startswith("#"):
        return f"#{ID_PREFIX}{value[1:]}"
    name = own_file(value)
    try:
        return file_url(name) if name else None
    except Exception:  # nh3 would swallow it and keep the address as the author wrote it
        return None
