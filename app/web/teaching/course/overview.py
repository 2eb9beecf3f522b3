"""The course at a glance."""

from collections.abc import Sequence
from functools import partial

from fastapi import APIRouter, Response

from app.db.base import now
from app.domain.deadlines import AssignmentState
from app.domain.permissions import Permission
from app.services.core.paging import every
from app.services.courses import members
from app.services.grading import regrades
from app.services.grading.assignment_views import AssignmentView
from app.services.operations import status
from app.services.problems import catalog
from app.services.reports import activity, mistakes
from app.web.addresses import course_base
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import choices

router = APIRouter(prefix="/teach")

# Each takes a pass over the problem's submissions.
PROBLEMS_WITH_MISTAKES = 4


@router.get("")
def overview_page(visit: CurrentVisit) -> Response:
    context, actor = visit.context, visit.actor
    if not actor.may(Permission.VIEW_MEMBERS):
        return visit.redirect(f"{course_base(visit.taught[-1].slug)}/teach")
    assigned = choices.all_assignments(visit)
    titles = catalog.titles(context, actor)
    readable = [
        slug for slug in _topical(assigned) or titles if actor.may(Permission.VIEW_REPORTS, slug)
    ]
    reports = {
        slug: mistakes.class_mistakes(context, actor, slug)
        for slug in readable[:PROBLEMS_WITH_MISTAKES]
    }
    # These two are of the whole installation.
    sees_all = actor.may(Permission.VIEW_STATUS)
    return visit.page(
        "teaching/course/overview.html",
        students=members.count_members(context.database, actor, choices.ACTIVE_STUDENTS),
        assignments=assigned,
        titles=titles,
        activity=activity.get_activity(context, actor, zone=visit.zone) if sees_all else None,
        mistakes={slug: report for slug, report in reports.items() if report.items},
        judge=status.get_status(context, actor) if sees_all else None,
        unanswered=every(partial(regrades.list_requests, context, actor, answered=False)),
    )


def _topical(assigned: Sequence[AssignmentView]) -> list[str]:
    """The problems that the class has been given, those due nearest to now first."""
    moment = now()
    begun = [each for each in assigned if each.state is not AssignmentState.UPCOMING]
    begun.sort(key=lambda each: (each.state is AssignmentState.CLOSED, abs(each.due_at - moment)))
    return list(dict.fromkeys(slug for each in begun for slug in each.problems))
