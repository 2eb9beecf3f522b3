"""Who is asking."""

from dataclasses import dataclass
from enum import StrEnum

from app.domain.errors import ForbiddenError


class Role(StrEnum):
    STUDENT = "student"
    INSTRUCTOR = "instructor"


@dataclass(frozen=True)
class Actor:
    id: int
    username: str
    role: Role
    # The language that they read.
    language: str = "en"

    @property
    def is_instructor(self) -> bool:
        return self.role is Role.INSTRUCTOR

    def require_instructor(self, action: str) -> None:
        if not self.is_instructor:
            raise ForbiddenError(f"Only an instructor may {action}.")
