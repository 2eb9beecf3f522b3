"""Translates Pydantic's validation errors."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import PydanticKnownError

from app.domain.errors import GridjudgeError
from app.domain.wording import Wording, say


def finding(fault: Mapping[str, Any]) -> Wording:
    """The message of one item of `ValidationError.errors()`, without a final stop."""
    values = fault.get("ctx", {})
    if isinstance(own := values.get("error"), GridjudgeError):
        return Wording(own.message.en.rstrip("."), own.message.zh.rstrip("。"))
    # The catalogue has Pydantic's own templates.
    template = say(PydanticKnownError(fault["type"], values or None).message_template)
    english = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return Wording(english, template.zh.format(**values).replace("' or '", "' 或 '"))
