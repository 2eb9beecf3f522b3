"""The course at a glance, and how the judge itself is doing."""

from collections.abc import Sequence

from fastapi import APIRouter, Response

from app.db.base import now
from app.domain.deadlines import AssignmentState
from app.domain.permissions import Role
from app.services.accounts import directory
from app.services.accounts.directory import UserFilter
from app.services.core.jobs import JOB_TYPES
from app.services.grading.assignment_views import AssignmentView
from app.services.operations import status
from app.services.reports import activity, mistakes
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import choices

router = APIRouter(prefix="/teach")

# Each takes a pass over the problem's submissions.
PROBLEMS_WITH_MISTAKES = 4


@router.get("")
def overview_page(visit: CurrentVisit) -> Response:
    context, actor = visit.context, visit.actor
    assigned = choices.all_assignments(visit)
    titles = {each.slug: each.title for each in choices.all_problems(visit)}
    reports = {
        slug: mistakes.class_mistakes(context, actor, slug)
        for slug in (_topical(assigned) or list(titles))[:PROBLEMS_WITH_MISTAKES]
    }
    students = UserFilter(role=Role.STUDENT, active=True)
    return visit.page(
        "teaching/course/overview.html",
        students=directory.count_users(context.database, actor, students),
        assignments=assigned,
        titles=titles,
        activity=activity.get_activity(context, actor, zone=visit.zone),
        mistakes={slug: report for slug, report in reports.items() if report.items},
        judge=status.get_status(context, actor),
    )


@router.get("/status")
def status_page(visit: CurrentVisit) -> Response:
    judge = status.get_status(visit.context, visit.actor)
    return visit.page("teaching/course/status.html", judge=judge, moment=now(), job_types=JOB_TYPES)


def _topical(assigned: Sequence[AssignmentView]) -> list[str]:
    """The problems that the class has been given, those due nearest to now first."""
    moment = now()
    begun = [each for each in assigned if each.state is not AssignmentState.UPCOMING]
    begun.sort(key=lambda each: (each.state is AssignmentState.CLOSED, abs(each.due_at - moment)))
    return list(dict.fromkeys(slug for each in begun for slug in each.problems))
