"""Answers for open cases, and the files and pictures of cases."""

from fastapi import APIRouter, Response

from app.domain.cases import Visibility
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.submissions import SubmissionKind
from app.domain.text import quoted
from app.domain.wording import say
from app.http.bodies import attachment
from app.http.limiters import writers
from app.http.parameters import Id
from app.services.core.paging import every
from app.services.grids import inline_drawings, picture_files
from app.services.problems import cases
from app.services.submissions import drafts, history
from app.services.submissions.history_filters import HistoryFilter
from app.web.dependencies import CurrentVisit
from app.web.pages import sending
from app.web.pages.painting import WantedMap, picture
from app.web.pages.problem import cases_of, problem_frame
from app.web.parts import asks_for_part
from app.web.visit import MENDABLE, Visit

router = APIRouter()

FIELD_PREFIX = "answer-"


@router.get("/problems/{slug}/answers")
def answers_page(visit: CurrentVisit, slug: str, edit: sending.Earlier = None) -> Response:
    """Starts from the latest answers, because each submission must bring them all."""
    latest = _latest_answers(visit, slug) if edit is None else None
    start = latest or edit
    answers = {} if start is None else sending.sent_answers(visit, start)
    return _page(visit, slug, answers=answers, latest=latest)


@router.post("/problems/{slug}/answers", max_body_size=sending.MAX_FORM_BYTES)
@writers.limit
def submit_answers(visit: CurrentVisit, slug: str) -> Response:
    try:
        fields = dict.fromkeys([*visit.form.fields, *visit.form.uploads])
        answers = {
            name.removeprefix(FIELD_PREFIX): text
            for name in fields
            if name.startswith(FIELD_PREFIX) and (text := _answer(visit, name)).strip()
        }
        if not answers:
            raise InvalidInputError("answers-missing", "Give an answer for at least one case.")
        return sending.submit(visit, slug, drafts.answers_draft(answers))
    except MENDABLE as error:
        if asks_for_part(visit.request):
            raise
        return _page(visit, slug, error, answers={})


@router.get("/cases/{case_id}/input")
def download_input(visit: CurrentVisit, case_id: Id) -> Response:
    content = cases.download_input(visit.context, visit.actor, case_id)
    return attachment(f"{case_id}.in", content)


@router.get("/cases/{case_id}/expected")
def download_expected(visit: CurrentVisit, case_id: Id) -> Response:
    content = cases.download_expected(visit.context, visit.actor, case_id)
    return attachment(f"{case_id}.ans", content)


@router.get("/cases/{case_id}/picture")
async def case_picture(
    visit: CurrentVisit, case_id: Id, wanted: WantedMap = None, legend: bool = True
) -> Response:
    return await picture(picture_files.draw_case, visit, case_id, wanted, legend=legend)


def _answer(visit: Visit, field: str) -> str:
    typed, files = visit.form.text(field), visit.files(field)
    if not files:
        return typed
    text = sending.text_of(files[0])
    if not text.strip():
        cause = say("The file {name} holds no answer.")
        raise InvalidInputError("answers-missing", cause, name=quoted(files[0].name))
    sending.check_text_is_spare(typed, files)
    return text


def _latest_answers(visit: Visit, slug: str) -> int | None:
    own = HistoryFilter(user=visit.actor.username, problem=slug)
    lines = every(history.list_lines, visit.context, visit.actor, own)
    return next((each.id for each in lines if each.kind is SubmissionKind.ANSWERS), None)


def _page(
    visit: Visit,
    slug: str,
    error: GridjudgeError | None = None,
    *,
    answers: dict[str, str],
    latest: int | None = None,
) -> Response:
    return visit.form_page(
        "answers.html",
        error,
        **problem_frame(visit, slug, kind=SubmissionKind.ANSWERS),
        cases=cases_of(visit, slug, Visibility.OPEN),
        answers=answers,
        latest=latest,
        legend_of=inline_drawings.legend_of_cells,
    )
