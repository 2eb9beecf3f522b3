"""Reads a program that is sent as a form or as JSON, for a submission or a trial run."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData

from app.domain.errors import InvalidInputError
from app.domain.wording import joined, say
from app.files.encoding import Decoding
from app.http import bodies
from app.http.errors import invalid
from app.services.core.context import Context
from app.services.submissions.drafts import Draft, files_draft

TEXT = {"type": "string"}


class SentProgram(BaseModel, extra="forbid"):
    language: str | None = None
    source: str | None = None
    files: dict[str, str] | None = None
    entry_point: str | None = None

    def draft(self, context: Context) -> Draft:
        texts = {"": self.source} if self.source is not None else self.files or {}
        files = [(name, text.encode()) for name, text in texts.items()]
        return files_draft(context, files, self.language, self.entry_point)


Sent = TypeVar("Sent", bound=SentProgram)


def read_json(model: type[Sent], body: bytes, decoding: Decoding) -> Sent:
    try:
        # A JSON file that was saved on Windows may have a BOM or a local encoding.
        return model.model_validate_json(decoding.decode(body).text)
    except ValidationError as error:
        if error.errors()[0]["type"] != "json_invalid":
            raise invalid(error) from error
        advice = say("To send a source file with curl, use -F file=@PATH.")
        message = joined([invalid(error).message, advice])
        raise InvalidInputError("field-invalid", message) from error


def draft_of_form(context: Context, form: FormData, decoding: Decoding, *more_fields: str) -> Draft:
    uploads = bodies.uploads_in(form, decoding)
    bodies.check_fields(form, ["file", "language", "entry_point", *more_fields])
    files = [(each.name, each.data) for each in uploads]
    language, entry_point = (bodies.text_in(form, name) for name in ("language", "entry_point"))
    return files_draft(context, files, language, entry_point, uploads[0].decoding)
