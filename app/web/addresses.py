"""Where a course's pages are."""

from app.domain.permissions import MAIN_COURSE

COURSE_PREFIX = "/courses/{course}"


def course_base(slug: str) -> str:
    """`main` has no prefix, so a judge with one course shows none."""
    return "" if slug == MAIN_COURSE else COURSE_PREFIX.format(course=slug)
