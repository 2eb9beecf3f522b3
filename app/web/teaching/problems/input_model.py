"""A problem's input model: seeing, correcting and approving it, and the programs behind it."""

from collections.abc import Callable

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.wording import say
from app.files.encoding import decode
from app.http.errors import validated
from app.services.core.paging import every
from app.services.problems import catalog
from app.services.reports import model_notices, model_review
from app.services.reports.model_review import ProgramUpload, Role, Versioned, WrittenModel
from app.services.submissions import drafts
from app.services.workers import languages
from app.web.dependencies import CurrentVisit
from app.web.pages.sending import MAX_FORM_BYTES, check_text_is_spare
from app.web.teaching.problems import sent_files
from app.web.teaching.problems.frame import address, problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}/input-model")


@router.get("")
def input_model_page(visit: CurrentVisit, slug: str) -> Response:
    return _page(visit, slug)


@router.get("/notice")
def notice_part(visit: CurrentVisit, slug: str) -> Response:
    return visit.fragment(
        "teaching/problems/model_notice.html",
        model_notice=model_notices.get_notice(visit.context, visit.actor, slug),
        problem=catalog.get_problem(visit.context, visit.actor, slug),
        here=address(slug),
    )


@router.post("", max_body_size=MAX_FORM_BYTES)
def write_model(visit: CurrentVisit, slug: str) -> Response:
    def write() -> None:
        text, version = visit.form.text("text"), visit.form.integer("version")
        written = validated(WrittenModel, text=text, version=version)
        model_review.write_model(visit.context, visit.actor, slug, written)

    return _change(visit, slug, write, visit.say("The model is saved."))


@router.post("/approve", max_body_size=MAX_FORM_BYTES)
def approve_model(visit: CurrentVisit, slug: str) -> Response:
    """The text box comes along, so that a correction in it is not taken for approved."""

    def approve() -> None:
        seen = validated(Versioned, version=visit.form.integer("version"))
        model = model_review.get_model(visit.context, visit.actor, slug)
        typed = visit.form.text("text").strip()
        if seen.version == model.version and typed not in ("", (model.text or "").strip()):
            cause = say("You have changed the model's text. Save it, or undo the change.")
            raise InvalidInputError("model-unsaved", cause)
        model_review.approve(visit.context, visit.actor, slug, seen)

    return _change(visit, slug, approve, visit.say("The model is approved."))


@router.post("/forget")
def forget_written_model(visit: CurrentVisit, slug: str) -> Response:
    return _change(
        visit,
        slug,
        lambda: model_review.forget_written_model(visit.context, visit.actor, slug),
        visit.say("The model is learned from the tests again."),
    )


@router.post("/programs/{role}", max_body_size=MAX_FORM_BYTES)
def set_program(visit: CurrentVisit, slug: str, role: Role) -> Response:
    def store() -> None:
        model_review.set_program(visit.context, visit.actor, slug, role, _program(visit, role))

    return _change(visit, slug, store, visit.say("The program is saved."))


@router.post("/programs/{role}/remove")
def remove_program(visit: CurrentVisit, slug: str, role: Role) -> Response:
    return _change(
        visit,
        slug,
        lambda: model_review.set_program(visit.context, visit.actor, slug, role, None),
        visit.say("The program is removed."),
    )


def _program(visit: Visit, role: Role) -> ProgramUpload:
    """A named submission, or else a chosen file, or else what was pasted."""
    form = visit.form
    if "submission" in form:
        return validated(ProgramUpload, submission=form.integer("submission"))
    check_text_is_spare(form.text(f"{role}_source"), visit.files("file"))
    pasted = sent_files.typed("", form.text(f"{role}_source"))
    file = next(iter(visit.files("file")), pasted)
    data, language = file.data, form.text(f"{role}_language") or None
    draft = drafts.source_draft(visit.context, data, language, file.name, file.decoding)
    source = decode(data, draft.encodings[data])
    return validated(ProgramUpload, language=draft.language, source=source)


def _change(visit: Visit, slug: str, change: Callable[[], object], flash: str) -> Response:
    try:
        change()
    except MENDABLE as error:
        return _page(visit, slug, error)
    return visit.redirect(address(slug, "/input-model"), flash)


def _page(visit: Visit, slug: str, error: GridjudgeError | None = None) -> Response:
    return problem_page(
        visit,
        slug,
        "input_model",
        error,
        model=model_review.get_model(visit.context, visit.actor, slug),
        languages=every(languages.list_languages, visit.context),
    )
