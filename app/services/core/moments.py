"""A time as callers give it. Its zone is never guessed."""

import re
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BeforeValidator

from app.domain.errors import InvalidValueError
from app.domain.wording import say


def _as_rfc_3339(value: object) -> object:
    if isinstance(value, datetime):
        return value
    # Pydantic would read 20260301 as seconds since 1970.
    if not isinstance(value, str) or not re.match(r"\d{4}-\d\d-\d\d.", value):
        cause = say("Give a date, a time and a zone, such as 2026-03-01T08:00:00+08:00")
        raise InvalidValueError("time-invalid", cause)
    # The + of an offset that was not escaped in a URL arrives as a space.
    return re.sub(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)", r"\1+", value)


def _in_utc(value: datetime) -> datetime:
    try:
        return value.astimezone(UTC)
    except OverflowError as error:
        raise InvalidValueError("time-invalid", "The year is out of range") from error


Moment = Annotated[AwareDatetime, BeforeValidator(_as_rfc_3339), AfterValidator(_in_utc)]
