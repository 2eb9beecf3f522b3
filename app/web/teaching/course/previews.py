"""A file that is previewed before it is imported. The preview's form carries it along."""

from base64 import b64decode, b64encode
from io import BytesIO

from app.domain.errors import InvalidInputError
from app.domain.wording import say
from app.files.uploads import Upload
from app.web.visit import Visit


def sent_file(visit: Visit) -> Upload:
    """The form's own, or the one that it carries: as "previewed" if the import is confirmed."""
    return (
        _carried(visit)
        if "previewed" in visit.form or "carried" in visit.form
        else _uploaded(visit)
    )


def to_carry(file: Upload) -> dict[str, str]:
    return {"file_name": file.name, "content": b64encode(file.data).decode()}


def _uploaded(visit: Visit) -> Upload:
    files = visit.files("file")
    if len(files) != 1:
        raise InvalidInputError("file-missing", "Choose one file.")
    return files[0]


def _carried(visit: Visit) -> Upload:
    try:
        data = b64decode(visit.form.text("previewed") or visit.form.text("carried"), validate=True)
    except ValueError as error:
        cause = say("The preview is damaged. Send the file again.")
        raise InvalidInputError("form-invalid", cause) from error
    return Upload(visit.form.text("file_name"), BytesIO(data), visit.decoding)
