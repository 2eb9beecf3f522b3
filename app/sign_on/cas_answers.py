"""Reads a CAS server's answer to a ticket.

The reader of python-cas expands entities, fails on GBK, and knows one layout of attributes.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I)
_DECLARATION = re.compile(rb"\s*(<\?xml[^>]*>)?\s*")
# GB18030 holds the two others. Java servers name Latin-1 when nobody has told them otherwise.
_READ_AS = {"gbk": "gb18030", "gb2312": "gb18030", "iso8859-1": "ascii"}


@dataclass(frozen=True)
class Failure:
    code: str


@dataclass(frozen=True)
class Success:
    user: str
    # Names in lower case, with their values.
    attributes: tuple[tuple[str, str], ...]

    def values(self, name: str) -> tuple[str, ...]:
        own = (value for key, value in self.attributes if key == name.lower() and value)
        return tuple(dict.fromkeys(own))

    def first_of(self, names: Iterable[str]) -> str:
        return next((value for name in names for value in self.values(name)), "")


def read_answer(body: bytes, content_type: str = "") -> Success | Failure | None:
    """None if it is not a CAS answer. One with a DTD never is."""
    try:
        root: Element = fromstring(_text(body, content_type), forbid_dtd=True)
    except (ParseError, ValueError):
        return None
    if _name(root) != "serviceResponse":
        return None
    outcomes = _children(root, "authenticationFailure") or _children(root, "authenticationSuccess")
    if len(outcomes) != 1:
        return None
    outcome = outcomes[0]
    if _name(outcome) == "authenticationFailure":
        return Failure(outcome.get("code", ""))
    users = _children(outcome, "user")
    if len(users) != 1 or len(users[0]) or not _content(users[0]):
        return None
    return Success(_content(users[0]), tuple(_attributes(outcome)))


def _text(body: bytes, content_type: str) -> str:
    """In the first encoding that fits: the header's, the declared one, UTF-8 or GBK."""
    body = body.removeprefix(codecs.BOM_UTF8)
    start = _DECLARATION.match(body)
    assert start
    named, rest = (
        _CHARSET.findall(f"{content_type} {start[0].decode('latin-1')}"),
        body[start.end() :],
    )
    for name in (*named, "utf-8", "gbk"):
        with suppress(LookupError, UnicodeError):
            codec = codecs.lookup(name).name
            return rest.decode(_READ_AS.get(codec, codec))
    return rest.decode("latin-1")


def _attributes(success: Element) -> Iterator[tuple[str, str]]:
    """They stand beside the user or in a wrapper: as <id>, or as an <attribute> named id."""
    for child in success:
        is_wrapper = len(child) and _name(child) != "attribute"
        for each in child if is_wrapper else [child]:
            if _name(each) != "attribute":
                yield _name(each).lower(), _content(each)
                continue
            name = each.get("name") or "".join(map(_content, _children(each, "name")))
            values = [_content(value) for value in _children(each, "value")]
            for value in values or [each.get("value", _content(each))]:
                yield name.strip().lower(), value.strip()


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _children(parent: Element, name: str) -> list[Element]:
    return [each for each in parent if _name(each) == name]


def _content(element: Element) -> str:
    return (element.text or "").strip()
