"""Who is asking, and what they may do. Code asks for a permission, never for a role.

An account with the role `instructor` administers the installation, and may do everything. Anybody
else has the permissions of their role in the course that the request is about, and those that
their courses give them on single problems.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum

from app.domain.errors import ForbiddenError, NotFoundError
from app.domain.restrictions import UNRESTRICTED, Origin, Restrictions
from app.domain.text import quoted
from app.domain.wording import say

# Every installation has it, and a route that names no course means it.
MAIN_COURSE = "main"


class Role(StrEnum):
    STUDENT = "student"
    INSTRUCTOR = "instructor"


class CourseRole(StrEnum):
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


class Permission(Enum):
    """What goes beyond one's own account and work. Each value ends "Only an instructor may"."""

    # In the whole installation.
    VIEW_ACCOUNTS = say("see other people's accounts")
    MANAGE_ACCOUNTS = say("manage accounts")
    ADD_COURSES = say("add courses")
    VIEW_WHOLE_AUDIT = say("read the audit trail of the whole judge")
    VIEW_STATUS = say("see the judge's status")
    MANAGE_LMS = say("manage the links to learning management systems")
    EXCEED_QUOTA = say("submit without a quota")
    OPEN_TEACHING_PAGES = say("open this page")
    ADD_PROBLEMS = say("add problems")

    # In one course.
    VIEW_MEMBERS = say("see the course's members")
    MANAGE_MEMBERS = say("manage the course's members")
    MANAGE_COURSE = say("manage the course")
    VIEW_ALL_ASSIGNMENTS = say("see every assignment")
    VIEW_UNOPENED = say("see an assignment's problems before it opens")
    MANAGE_ASSIGNMENTS = say("manage assignments")
    MANAGE_EXTENSIONS = say("manage extensions")
    ANNOUNCE = say("make announcements and answer questions")
    VIEW_GRADES = say("read the gradebook")
    GRADE = say("grade")
    COMPARE_SOURCES = say("compare the course's sources")
    VIEW_AUDIT = say("read the audit trail")

    # On one problem.
    VIEW_HIDDEN_PROBLEMS = say("see hidden problems")
    # Also what could spell them: outputs, exact times, a validator's messages, routes on maps.
    VIEW_TEST_DATA = say("see hidden cases and answers")
    VIEW_ALL_EXPLANATIONS = say("see explanations that are turned off")
    REJUDGE_ONE = say("rejudge a submission")
    MANAGE_PROBLEMS = say("manage problems and their cases")
    VIEW_ALL_SUBMISSIONS = say("see other people's submissions")
    REJUDGE = say("rejudge")
    VIEW_REPORTS = say("read reports on the class")


_ASSISTING = frozenset(
    {
        Permission.VIEW_MEMBERS,
        Permission.VIEW_ALL_ASSIGNMENTS,
        Permission.MANAGE_EXTENSIONS,
        Permission.ANNOUNCE,
        Permission.VIEW_GRADES,
        Permission.GRADE,
    }
)
IN_OWN_COURSE: Mapping[CourseRole, frozenset[Permission]] = {
    CourseRole.STUDENT: frozenset(),
    CourseRole.ASSISTANT: _ASSISTING,
    CourseRole.INSTRUCTOR: _ASSISTING
    | {
        Permission.MANAGE_MEMBERS,
        Permission.MANAGE_COURSE,
        Permission.VIEW_UNOPENED,
        Permission.MANAGE_ASSIGNMENTS,
        Permission.COMPARE_SOURCES,
        Permission.VIEW_AUDIT,
    },
}
# What a role in any course gives everywhere.
ANYWHERE: Mapping[CourseRole, frozenset[Permission]] = {
    CourseRole.STUDENT: frozenset(),
    CourseRole.ASSISTANT: frozenset({Permission.OPEN_TEACHING_PAGES}),
    CourseRole.INSTRUCTOR: frozenset({Permission.OPEN_TEACHING_PAGES, Permission.ADD_PROBLEMS}),
}
# services/accounts/rights.py says who has which of these on a problem.
SEES_PROBLEM = frozenset({Permission.VIEW_HIDDEN_PROBLEMS})
READS_TESTS = SEES_PROBLEM | {
    Permission.VIEW_TEST_DATA,
    Permission.VIEW_ALL_EXPLANATIONS,
    Permission.REJUDGE_ONE,
}
MANAGES_PROBLEM = READS_TESTS | {
    Permission.MANAGE_PROBLEMS,
    Permission.VIEW_ALL_SUBMISSIONS,
    Permission.REJUDGE,
    Permission.VIEW_REPORTS,
}

# A problem's id or its slug.
ProblemKey = int | str
# Asks whether there is one at all, to refuse early where the problem is not known yet.
SOME_PROBLEM = "*"


@dataclass(frozen=True)
class Post:
    """Somebody's place in one course."""

    course_id: int
    role: CourseRole
    # The sections that an assistant is limited to. With none, all.
    sections: frozenset[str] = frozenset()
    # The course's own, if it has one.
    time_zone: str | None = None


@dataclass(frozen=True)
class Actor:
    id: int
    username: str
    role: Role
    # The language that they read.
    language: str = "en"
    # Their full name, if the judge knows it.
    name: str = ""
    # The slug of the course that the request is about.
    course: str = MAIN_COURSE
    # By the course's slug. An administrator needs neither of these.
    posts: Mapping[str, Post] = field(default_factory=dict, hash=False)
    on_problems: Mapping[ProblemKey, frozenset[Permission]] = field(
        default_factory=dict, hash=False
    )

    origin: Origin = Origin()  # noqa: RUF009
    # From their exams. http/callers.py sets them for each request.
    restrictions: Restrictions = UNRESTRICTED

    def may(self, permission: Permission, problem: ProblemKey | None = None) -> bool:
        """A permission on problems needs `problem`, or it asks about all of them."""
        if self.role is Role.INSTRUCTOR:
            return True
        post = self.posts.get(self.course)
        return (
            (post is not None and permission in IN_OWN_COURSE[post.role])
            or (problem is not None and permission in self.on_problems.get(problem, ()))
            or any(permission in ANYWHERE[each.role] for each in self.posts.values())
        )

    def require(self, permission: Permission, problem: ProblemKey | None = None) -> None:
        if self.may(permission, problem):
            return
        cause = say("Only an instructor may {action}.")
        is_of_course = permission in IN_OWN_COURSE[CourseRole.INSTRUCTOR]
        if self.may(Permission.ADD_PROBLEMS) and is_of_course:
            cause = say("Only an instructor of this course may {action}.")
        elif self.may(Permission.ADD_PROBLEMS):
            cause = say("That reaches beyond your courses, so only an administrator may {action}.")
        raise ForbiddenError("permission-denied", cause, action=permission.value)

    def in_course(self, slug: str) -> "Actor":
        """The same person, asking about this course. To a stranger it does not exist."""
        if self.role is not Role.INSTRUCTOR and slug not in self.posts and slug != MAIN_COURSE:
            raise no_such_course(slug)
        return replace(self, course=slug)

    @property
    def is_a_student(self) -> bool:
        """In any course."""
        return any(post.role is CourseRole.STUDENT for post in self.posts.values())

    @property
    def section_limit(self) -> frozenset[str]:
        """The sections of this course whose students they may see. With none, all."""
        post = self.posts.get(self.course)
        return post.sections if post else frozenset()

    def problems_where(self, permission: Permission) -> list[int]:
        """The ids of the problems on which their courses give them this permission."""
        granted = self.on_problems.items()
        return [key for key, own in granted if isinstance(key, int) and permission in own]


def no_such_course(slug: str) -> NotFoundError:
    return NotFoundError("no-course", "There is no course {slug}.", slug=quoted(slug))
