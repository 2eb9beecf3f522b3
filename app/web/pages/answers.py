"""Answers for open cases, and the files and pictures of cases."""

from fastapi import APIRouter, Response

from app.domain.cases import Visibility
from app.domain.errors import GridjudgeError, InvalidInputError
from app.http.bodies import attachment
from app.http.limiters import writers
from app.http.parameters import Id
from app.services.grids import picture_files
from app.services.problems import cases
from app.services.submissions import drafts
from app.web import highlighting
from app.web.dependencies import CurrentVisit
from app.web.pages import sending
from app.web.pages.painting import WantedMap, picture
from app.web.pages.problem import cases_of, problem_frame
from app.web.visit import MENDABLE, Visit

router = APIRouter()

FIELD_PREFIX = "answer-"


@router.get("/problems/{slug}/answers")
def answers_page(visit: CurrentVisit, slug: str, edit: sending.Earlier = None) -> Response:
    return _page(visit, slug, answers={} if edit is None else sending.sent_answers(visit, edit))


@router.post("/problems/{slug}/answers", max_body_size=sending.MAX_FORM_BYTES)
@writers.limit
def submit_answers(visit: CurrentVisit, slug: str) -> Response:
    """A case's file wins over its text field."""
    typed = {name: texts[0] for name, texts in visit.form.fields.items()}
    try:
        sent = {
            name: highlighting.readable(visit.decoding.decode(files[0].data).text)
            for name, files in visit.form.uploads.items()
        }
        answers = {
            name.removeprefix(FIELD_PREFIX): text
            for name, text in (typed | sent).items()
            if name.startswith(FIELD_PREFIX) and text.strip()
        }
        if not answers:
            raise InvalidInputError("answers-missing", "Give an answer for at least one case.")
        return sending.submit(visit, slug, drafts.answers_draft(answers))
    except MENDABLE as error:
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
async def case_picture(visit: CurrentVisit, case_id: Id, wanted: WantedMap = None) -> Response:
    return await picture(picture_files.draw_case, visit, case_id, wanted)


def _page(
    visit: Visit, slug: str, error: GridjudgeError | None = None, *, answers: dict[str, str]
) -> Response:
    return visit.form_page(
        "answers.html",
        error,
        **problem_frame(visit, slug),
        cases=cases_of(visit, slug, Visibility.OPEN),
        answers=answers,
    )
