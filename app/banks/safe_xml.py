"""Parses XML without fetching anything or expanding an entity."""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from app.domain.errors import InvalidFileError
from app.domain.wording import say


def parse(chunks: Iterable[bytes], name: str, target: Any = None, *, first_line: int = 1) -> Any:
    """The root element, or what a parser `target` returns. The bytes are UTF-8."""
    parser = DefusedXMLParser(target=target, encoding="utf-8")
    try:
        for chunk in chunks:
            parser.feed(chunk)
        return parser.close()
    except DefusedXmlException as error:
        cause = say("the XML declares an entity, and entities are never expanded.")
        raise InvalidFileError("xml-entity", cause, file=name) from error
    except ParseError as error:
        # defusedxml gives an undefined entity no code.
        why = ErrorString(error.code) if error.code else str(error).partition(":")[0]
        line = first_line + error.position[0] - 1
        cause = say("this is not valid XML: {why}.", why=why)
        raise InvalidFileError("xml-invalid", cause, file=name, line=line) from error
