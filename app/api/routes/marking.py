"""Human judgement: overrides, excusals, manual points, comments and regrade requests."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from app.api.dependencies import AppContext, Caller, Paging, SendersDecoding
from app.api.routes.assignments import AssignmentSlug
from app.domain.errors import InvalidInputError
from app.domain.permissions import Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.http import bodies
from app.http.errors import ProblemResponse
from app.http.limiters import roster_readers
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.courses.roster import MAX_BYTES, RosterError
from app.services.grading import comments, grading_queue, mark_import, marks, regrades
from app.services.grading.assignment_views import ScoreView
from app.services.grading.comments import CommentView, NewComment
from app.services.grading.gradebook import GradeRow
from app.services.grading.grading_queue import Ungraded
from app.services.grading.mark_import import GradeImport
from app.services.grading.marks import ManualPoints, NewExcusal, Override
from app.services.grading.regrades import NewRegrade, RegradeAnswer, RegradeView

router = APIRouter(tags=["grading"])

ProblemSlug = Annotated[str, Path(examples=["battle-city"])]
SHEET_BODY = bodies.documented_body(
    {
        "text/csv": {
            "schema": {"type": "string"},
            "example": "user,problem,points,reason\nstudent1,battle-city,80,Regraded\n",
        },
        **bodies.multipart_schema(),
    }
)


@router.post(
    "/assignments/{slug}/grades",
    response_model=GradeImport,
    max_body_size=MAX_BYTES,
    openapi_extra=SHEET_BODY,
)
async def import_grades(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    request: Request,
    decoding: SendersDecoding,
    dry_run: Annotated[bool, Query(description="Only say what would happen.")] = False,
    reason: Annotated[str, Query(max_length=500, description="For the rows that give none.")] = "",
    version: Annotated[str | None, Query(description="Of the dry run.")] = None,
) -> GradeImport | Response:
    """For staff. Overrides and manual points from CSV or xlsx. A faulty row stops them all."""
    caller.require(Permission.GRADE)  # before the body is read
    # An overlooked dry run would change the grades.
    if stray := request.query_params.keys() - {"dry_run", "reason", "version", "encoding", "lang"}:
        raise InvalidInputError(
            "field-unknown", say("{name} would be ignored."), name=quoted(min(stray))
        )
    async with bodies.spooled_file(context, request, decoding) as sent:
        run = partial(
            mark_import.import_grades,
            context,
            caller,
            slug,
            sent,
            dry_run=dry_run,
            reason=reason,
            version=version,
        )
        try:
            return await roster_readers.run(run)
        except RosterError as error:
            return ProblemResponse(
                request, error, errors=[row.model_dump() for row in error.rows(caller.language)]
            )


@router.get("/assignments/{slug}/grades/{username}")
def get_grade(context: AppContext, caller: Caller, slug: AssignmentSlug, username: str) -> GradeRow:
    """For staff. One row of the gradebook."""
    return marks.get_row(context, caller, slug, username)


@router.put("/assignments/{slug}/grades/{username}/{problem}")
def override_grade(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    username: str,
    problem: ProblemSlug,
    given: Override,
) -> ScoreView:
    """For staff. Takes the place of the computed score, also after a rejudge."""
    return marks.put_override(context, caller, slug, username, problem, given)


@router.delete("/assignments/{slug}/grades/{username}/{problem}", status_code=204)
def restore_grade(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    username: str,
    problem: ProblemSlug,
    version: str | None = None,
) -> None:
    """For staff. The computed score holds again."""
    marks.remove_override(context, caller, slug, username, problem, version)


@router.put("/assignments/{slug}/grades/{username}/{problem}/manual")
def give_manual_points(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    username: str,
    problem: ProblemSlug,
    given: ManualPoints,
) -> ScoreView:
    """For staff. They are added to the automatic score."""
    return marks.put_manual_points(context, caller, slug, username, problem, given)


@router.put("/assignments/{slug}/excused/{username}")
def excuse_student(
    context: AppContext, caller: Caller, slug: AssignmentSlug, username: str, given: NewExcusal
) -> GradeRow:
    """For staff. Leaves the whole assignment out of the student's total."""
    marks.excuse(context, caller, slug, username, given)
    return marks.get_row(context, caller, slug, username)


@router.delete("/assignments/{slug}/excused/{username}", status_code=204)
def withdraw_excusal(
    context: AppContext, caller: Caller, slug: AssignmentSlug, username: str
) -> None:
    """For staff."""
    marks.excuse(context, caller, slug, username, None)


@router.get("/assignments/{slug}/ungraded")
def list_ungraded(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    page: Paging,
    problem: str | None = None,
) -> Page[Ungraded]:
    """For staff. The submissions that count and that no grader has read, oldest first."""
    return grading_queue.ungraded_page(context, caller, slug, problem, page)


@router.post("/assignments/{slug}/comments", status_code=201)
def add_comment(
    context: AppContext, caller: Caller, slug: AssignmentSlug, new: NewComment
) -> CommentView:
    """For staff. The student reads it once the assignment has `feedback_released`."""
    return comments.add_comment(context, caller, slug, new)


@router.delete("/assignments/{slug}/comments/{comment_id}", status_code=204)
def delete_comment(
    context: AppContext, caller: Caller, slug: AssignmentSlug, comment_id: Id
) -> None:
    """For its author, and for instructors."""
    comments.delete_comment(context, caller, slug, comment_id)


@router.post("/assignments/{slug}/regrade-requests", status_code=201)
def ask_for_regrade(
    context: AppContext, caller: Caller, slug: AssignmentSlug, new: NewRegrade
) -> RegradeView:
    """For students."""
    return regrades.ask(context, caller, slug, new)


@router.get("/regrade-requests")
def list_regrade_requests(
    context: AppContext,
    caller: Caller,
    page: Paging,
    assignment: str | None = None,
    answered: bool | None = None,
) -> Page[RegradeView]:
    """Newest first. Students get their own."""
    return regrades.list_requests(context, caller, page, assignment, answered)


@router.put("/regrade-requests/{request_id}/answer")
def answer_regrade_request(
    context: AppContext, caller: Caller, request_id: Id, given: RegradeAnswer
) -> RegradeView:
    """For staff. It changes no grade by itself."""
    return regrades.answer(context, caller, request_id, given)
