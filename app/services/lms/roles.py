"""Maps LTI's roles to a role in a course. Only roles in the LMS's course count."""

import re
from collections.abc import Collection

from app.domain.permissions import CourseRole

TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# A role or a sub-role in full, or the short name that LTI still allows for a role.
CONTEXT_ROLE = re.compile(
    r"http://purl\.imsglobal\.org/vocab/lis/v2/membership(?:#(\w+)|/(\w+)#(\w+))|(\w+)"
)
ASSISTING = ("TeachingAssistant", "Grader")
RANKS = (CourseRole.STUDENT, CourseRole.ASSISTANT, CourseRole.INSTRUCTOR)


def course_role(roles: Collection[str]) -> CourseRole | None:
    """None for those who neither teach nor learn there, such as observers and designers."""
    found = [match for each in roles if (match := CONTEXT_ROLE.fullmatch(each))]
    principal = {match[1] or match[2] or match[4] for match in found}
    narrower = {match[3] for match in found if match[2] == "Instructor"}
    if TEST_USER in roles:
        return CourseRole.STUDENT if principal else None
    # An assistant carries the role Instructor too, so this comes first.
    if any(name.startswith(ASSISTING) for name in principal | narrower):
        return CourseRole.ASSISTANT
    if principal & {"Instructor", "Administrator"}:
        return CourseRole.INSTRUCTOR
    return CourseRole.STUDENT if "Learner" in principal else None


def higher(role: CourseRole, other: CourseRole | None) -> CourseRole:
    return max(role, other or role, key=RANKS.index)
