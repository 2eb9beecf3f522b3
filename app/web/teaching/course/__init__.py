"""Pages for running a course: people, assignments and grades. Each course has them all.

A page such as `_new` starts with `_` because no user name or slug can.
"""

from fastapi import APIRouter

from app.web.teaching.course import (
    announcements,
    assignments,
    audit,
    extensions,
    grade_import,
    grades,
    grading,
    invigilation,
    lms_grades,
    lms_roster,
    overview,
    people,
    person,
    regrades,
    roster,
    settings,
    submissions,
)

router = APIRouter()
# In this order, so that `_new` and its like are not taken for names.
for module in (
    overview,
    settings,
    roster,
    lms_roster,
    lms_grades,
    people,
    person,
    assignments,
    grades,
    grading,
    grade_import,
    extensions,
    invigilation,
    announcements,
    regrades,
    audit,
    submissions,
):
    router.include_router(module.router)
