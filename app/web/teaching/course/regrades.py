"""Students' regrade requests, and answering them."""

from functools import partial

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.http.errors import validated
from app.http.parameters import Id
from app.services.core.paging import PageRequest, every
from app.services.grading import regrades
from app.services.grading.regrades import RegradeAnswer
from app.web.dependencies import CurrentVisit, Paging
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/regrades")


@router.get("")
def regrades_page(visit: CurrentVisit, page: Paging) -> Response:
    return _page(visit, page)


@router.post("/{request_id}")
def answer_request(visit: CurrentVisit, page: Paging, request_id: Id) -> Response:
    try:
        given = validated(RegradeAnswer, text=visit.form.text(f"answer-{request_id}"))
        regrades.answer(visit.context, visit.actor, request_id, given)
    except MENDABLE as error:
        return _page(visit, page, error)
    return visit.redirect(
        f"{visit.base}/teach/regrades", visit.say("The student can read the answer now.")
    )


def _page(visit: Visit, page: PageRequest, error: GridjudgeError | None = None) -> Response:
    listing = partial(regrades.list_requests, visit.context, visit.actor)
    return visit.form_page(
        "teaching/course/regrades.html",
        error,
        unanswered=every(partial(listing, answered=False))[::-1],
        answered=listing(page, answered=True),
    )
