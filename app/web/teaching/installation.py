"""The list of courses, and how the judge itself is doing."""

from fastapi import APIRouter, Response

from app.db.base import now
from app.domain.errors import GridjudgeError
from app.http.errors import validated
from app.services.core.jobs import JOB_TYPES
from app.services.courses import courses
from app.services.courses.courses import NewCourse
from app.services.operations import status
from app.web.addresses import course_base
from app.web.dependencies import CurrentVisit
from app.web.teaching.short_names import in_the_form_s_words
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach")


@router.get("/status")
def status_page(visit: CurrentVisit) -> Response:
    judge = status.get_status(visit.context, visit.actor)
    return visit.page("teaching/course/status.html", judge=judge, moment=now(), job_types=JOB_TYPES)


@router.get("/courses")
def courses_page(visit: CurrentVisit) -> Response:
    return _courses(visit)


@router.post("/courses")
def create_course(visit: CurrentVisit) -> Response:
    try:
        new = validated(
            NewCourse, slug=visit.form.text("slug").strip(), title=visit.form.text("title")
        )
        made = courses.create_course(visit.context, visit.actor, new)
    except MENDABLE as error:
        return _courses(visit, in_the_form_s_words(error))
    return visit.redirect(f"{course_base(made.slug)}/teach", visit.say("The course is made."))


def _courses(visit: Visit, error: GridjudgeError | None = None) -> Response:
    return visit.form_page("teaching/course/courses.html", error)
