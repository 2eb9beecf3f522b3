"""Who is asking, and what they may do. Code asks for a permission, never for a role."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum

from app.domain.errors import ForbiddenError
from app.domain.wording import say


class Role(StrEnum):
    STUDENT = "student"
    INSTRUCTOR = "instructor"


class Permission(Enum):
    """What goes beyond one's own account and work. Each value ends "Only an instructor may"."""

    VIEW_ACCOUNTS = say("see other people's accounts")
    MANAGE_ACCOUNTS = say("manage accounts")
    VIEW_ALL_ASSIGNMENTS = say("see every assignment")
    MANAGE_ASSIGNMENTS = say("manage assignments")
    MANAGE_EXTENSIONS = say("manage extensions")
    VIEW_GRADES = say("read the gradebook")
    VIEW_HIDDEN_PROBLEMS = say("see hidden problems")
    # Also what could spell them: outputs, exact times, a validator's messages, routes on maps.
    VIEW_TEST_DATA = say("see hidden cases and answers")
    MANAGE_PROBLEMS = say("manage problems and their cases")
    VIEW_ALL_SUBMISSIONS = say("see other people's submissions")
    VIEW_ALL_EXPLANATIONS = say("see explanations that are turned off")
    REJUDGE = say("rejudge")
    VIEW_REPORTS = say("read reports on the class")
    VIEW_STATUS = say("see the judge's status")
    EXCEED_QUOTA = say("submit without a quota")
    OPEN_TEACHING_PAGES = say("open this page")


PERMISSIONS_OF: Mapping[Role, frozenset[Permission]] = {
    Role.STUDENT: frozenset(),
    Role.INSTRUCTOR: frozenset(Permission),
}


@dataclass(frozen=True)
class Actor:
    id: int
    username: str
    role: Role
    # The language that they read.
    language: str = "en"
    # Their full name, if the judge knows it.
    name: str = ""

    def may(self, permission: Permission) -> bool:
        return permission in PERMISSIONS_OF[self.role]

    def require(self, permission: Permission) -> None:
        if not self.may(permission):
            cause = say("Only an instructor may {action}.")
            raise ForbiddenError("permission-denied", cause, action=permission.value)
