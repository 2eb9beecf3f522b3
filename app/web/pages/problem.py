"""A problem's statement beside the editor, and submitting a program from it."""

import secrets

from fastapi import APIRouter, Response

from app.domain.cases import Visibility
from app.domain.errors import GridjudgeError
from app.domain.submissions import MAX_SOURCE_BYTES, SubmissionKind
from app.http.limiters import writers
from app.services.core.paging import PageRequest, every
from app.services.grading import credited_history, worth
from app.services.grids import samples
from app.services.problems import cases, catalog, kinds
from app.services.problems.cases import CaseView
from app.services.problems.catalog import ProblemView
from app.services.submissions import explanations, history
from app.services.submissions.explanations import CounterexampleView
from app.services.submissions.history_filters import HistoryFilter
from app.services.workers import languages
from app.web import highlighting
from app.web.dependencies import CurrentVisit
from app.web.pages import sending
from app.web.pages.statement import statement_of
from app.web.parts import asks_for_part
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}")

RECENT_SUBMISSIONS = 5
FIRST_LANGUAGE = "cpp"


@router.get("")
def problem_page(
    visit: CurrentVisit, slug: str, edit: sending.Earlier = None, companions: sending.Earlier = None
) -> Response:
    """`companions` is apart from `edit`, which leaves the address once there is a draft."""
    if edit is None:
        return workbench(visit, slug, companions=companions)
    earlier = history.get_submission(visit.context, visit.actor, edit)
    content, *_ = history.get_program(visit.context, visit.actor, edit).values()
    example = explanations.get_explanation(visit.context, visit.actor, edit).counterexample
    return workbench(
        visit,
        slug,
        companions=companions,
        source=highlighting.readable(content),
        language=earlier.language,
        # So that the mended program can be tried on it at once.
        counterexample=example if example and fits_editor(example) else None,
    )


def fits_editor(example: CounterexampleView) -> bool:
    return len(example.input) <= samples.SHOWN_BYTES


@router.post("", max_body_size=sending.MAX_FORM_BYTES)
@writers.limit
def submit_program(visit: CurrentVisit, slug: str) -> Response:
    try:
        return sending.submit(visit, slug, sending.program_draft(visit))
    except MENDABLE as error:
        if asks_for_part(visit.request):
            raise
        return workbench(visit, slug, error)


def workbench(
    visit: Visit,
    slug: str,
    error: GridjudgeError | None = None,
    *,
    companions: int | None = None,
    **given: object,
) -> Response:
    context, actor = visit.context, visit.actor
    companions = companions or sending.posted_companions(visit)
    problem = catalog.get_problem(context, actor, slug)
    frame = problem_frame(visit, slug, problem)
    own = HistoryFilter(user=actor.username, problem=slug)
    recent = credited_history.list_lines(context, actor, own, PageRequest(RECENT_SUBMISSIONS)).items
    used = (each.language for each in recent if each.kind is SubmissionKind.SOURCE)
    values = {
        "statement": statement_of(problem),
        "samples": samples.first_samples(context, actor, slug),
        "recent": recent,
        "languages": [
            each
            for each in every(languages.list_languages, context)
            if problem.languages is None or each.id in problem.languages
        ],
        "language": next(used, FIRST_LANGUAGE),
        "source": "",
        "companions": companions,
        "file_names": list(history.get_files(context, actor, companions)) if companions else [],
        "trial": None,
        "counterexample": None,
        "largest_source": MAX_SOURCE_BYTES,
    }
    return visit.form_page("problem.html", error, **frame | values | given)


def problem_frame(
    visit: Visit,
    slug: str,
    problem: ProblemView | None = None,
    kind: SubmissionKind = SubmissionKind.SOURCE,
) -> dict[str, object]:
    """What problem_frame.html needs."""
    problem = problem or catalog.get_problem(visit.context, visit.actor, slug)
    return {
        "problem": problem,
        "can": kinds.capabilities(visit.context, problem),
        "worth": worth.worth_now(visit.context, visit.actor, slug, kind),
        "form_id": secrets.token_urlsafe(12),
    }


def cases_of(visit: Visit, slug: str, visibility: Visibility) -> list[CaseView]:
    listed = every(cases.list_cases, visit.context, visit.actor, slug)
    return [case for case in listed if case.visibility is visibility]
