"""Tells an instructor what became of each file that they sent."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field

from app.domain.cases import Visibility
from app.domain.wording import Wording

Role = Literal[
    "input", "answer", "program", "validator", "statement", "attachment", "other", "skipped"
]


class FileRole(BaseModel):
    file: str = Field(examples=["tests/1.in"])
    role: Role = Field(description="A statement's pictures count as `statement`.")
    case: str | None = Field(default=None, description="Its name, for an input or an answer.")
    public: bool = Field(default=False, description="Whether students can read it.")
    reason: str | None = Field(default=None, description="Why it was skipped.")


def of_case(
    name: str, visibility: Visibility, given: str | None, answer: str | None = None
) -> list[FileRole]:
    """`given` and `answer` are the names of its files, if it came from any."""
    roles = []
    if given:
        is_public = visibility is not Visibility.HIDDEN
        roles.append(FileRole(file=given, role="input", case=name, public=is_public))
    if answer:
        is_public = visibility is Visibility.SAMPLE
        roles.append(FileRole(file=answer, role="answer", case=name, public=is_public))
    return roles


def of_skipped(reasons: Mapping[str, Wording], language: str) -> list[FileRole]:
    return [
        FileRole(file=path, role="skipped", reason=why.in_language(language))
        for path, why in reasons.items()
    ]
