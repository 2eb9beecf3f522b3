"""What a browser posted. A large upload waits in a temporary file."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from fastapi import Request

from app.domain.errors import InvalidInputError
from app.domain.limits import MIB
from app.domain.text import quoted
from app.domain.wording import say
from app.files.uploads import Upload
from app.http.bodies import open_form

MOST_FILES = 1000
SEND_A_ZIP = say("Put tests or maps in one zip.")
# A bank's preview has a box for each problem.
MOST_FIELDS = 4000
# The route's own limit on the body is the one that counts.
LARGEST_FIELD = 64 * MIB


@dataclass(frozen=True)
class Form:
    fields: dict[str, list[str]] = field(default_factory=dict)
    uploads: dict[str, list[Upload]] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def text(self, name: str, default: str = "") -> str:
        return self.fields.get(name, [default])[0]

    def texts(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def integer(self, name: str) -> int | None:
        """None if the field was left empty."""
        text = self.text(name).strip()
        if text and not re.fullmatch(r"-?\d{1,15}", text):
            cause = say("{text} is not a whole number.")
            raise InvalidInputError("not-a-number", cause, text=quoted(text))
        return int(text) if text else None


@asynccontextmanager
async def read_form(request: Request) -> AsyncIterator[Form]:
    form = Form()
    async with open_form(request, MOST_FILES, MOST_FIELDS, LARGEST_FIELD, SEND_A_ZIP) as sent:
        for name, value in sent.multi_items():
            if isinstance(value, str):
                # Browsers send every line end of a text field as CRLF.
                form.fields.setdefault(name, []).append(value.replace("\r\n", "\n"))
            elif value.filename:  # a file field that was left empty has none
                form.uploads.setdefault(name, []).append(Upload(value.filename, value.file))
        yield form
