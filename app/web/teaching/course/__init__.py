"""Pages for running the course: people, assignments, grades and the judge itself.

A page such as `_new` starts with `_` because no user name or slug can.
"""

from fastapi import APIRouter

from app.web.teaching.course import (
    assignments,
    extensions,
    grades,
    overview,
    people,
    person,
    roster,
    submissions,
)

router = APIRouter()
# In this order, so that `_new` and its like are not taken for names.
for module in (overview, roster, people, person, assignments, grades, extensions, submissions):
    router.include_router(module.router)
