"""What the LMS has been told of the grades."""

from fastapi import APIRouter, Response

from app.services.core.paging import every
from app.services.grading import assignments
from app.services.lms import grade_reports
from app.services.lms.grade_reports import Resend, State
from app.web.dependencies import CurrentVisit

router = APIRouter(prefix="/teach/assignments")


@router.get("/_lms-grades")
def returned_grades_page(visit: CurrentVisit) -> Response:
    summaries = every(grade_reports.list_summaries, visit.context, visit.actor)
    return visit.page("teaching/course/lms_summary.html", summaries=summaries)


@router.get("/{slug}/lms-grades")
def assignment_in_lms_page(visit: CurrentVisit, slug: str) -> Response:
    grades = grade_reports.list_grades(visit.context, visit.actor, slug).items
    return visit.page(
        "teaching/course/lms_grades.html",
        assignment=assignments.get_assignment(visit.context, visit.actor, slug),
        grades=sorted(grades, key=lambda each: list(State).index(each.state)),
        counts=grade_reports.counts_of(grades),
    )


@router.post("/{slug}/lms-grades")
def resend_grades(visit: CurrentVisit, slug: str) -> Response:
    wanted = Resend(user=visit.form.text("user") or None)
    grade_reports.resend(visit.context, visit.actor, slug, wanted)
    flash = visit.say("Queued for sending. Refresh the page to follow it.")
    return visit.redirect(f"{visit.base}/teach/assignments/{slug}/lms-grades", flash)
