"""What the course's pages offer to choose from, and what was chosen in an address."""

from collections.abc import Collection

from app.domain.errors import InvalidInputError
from app.domain.permissions import CourseRole
from app.domain.text import quoted
from app.domain.wording import say
from app.services.core.paging import every
from app.services.courses import sections
from app.services.courses.members import MemberFilter
from app.services.courses.sections import SectionView
from app.services.grading import assignments
from app.services.grading.assignment_views import AssignmentView
from app.web.visit import Visit

ACTIVE_STUDENTS = MemberFilter(role=CourseRole.STUDENT, active=True)


def all_sections(visit: Visit) -> list[SectionView]:
    return every(sections.list_sections, visit.context.database, visit.actor)


def all_assignments(visit: Visit) -> list[AssignmentView]:
    """By due time."""
    listed = every(assignments.list_assignments, visit.context, visit.actor)
    return sorted(listed, key=lambda assignment: assignment.due_at)


def chosen(visit: Visit, name: str, offered: Collection[str]) -> str:
    """A query parameter. It is empty if the filter is not used."""
    value = visit.request.query_params.get(name, "")
    if value and value not in offered:
        cause = say("{text} is not one of: {all}.")
        raise InvalidInputError("bad-option", cause, text=quoted(value), all=", ".join(offered))
    return value
