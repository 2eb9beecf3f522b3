"""New cases from files, typed text or a generator, and the page that shows what was added."""

from dataclasses import replace

from anyio import to_thread
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from app.domain.cases import Visibility
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.limits import UploadLimits
from app.files.names import printable_line
from app.http.bodies import MAX_UPLOAD_BYTES
from app.http.errors import validated
from app.http.limiters import importers, solvers
from app.services.core.paging import PageRequest, every
from app.services.grids import case_details, map_generation
from app.services.grids.map_generation import Generation
from app.services.grids.map_uploads import UploadView
from app.services.importing import case_uploads
from app.services.importing.case_uploads import Placement
from app.services.problems import cases, kinds
from app.web.dependencies import CurrentVisit
from app.web.forms import MOST_FILES
from app.web.teaching.problems import sent_files
from app.web.teaching.problems.frame import problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}")

# The case's own page has the rest.
MOST_CASES_DRAWN = 10
MOST_MAPS_DRAWN = 6


class Naming(BaseModel):
    """What every form that adds cases says of them."""

    name: str = Field(max_length=100)
    visibility: Visibility

    @classmethod
    def of(cls, visit: Visit) -> "Naming":
        visibility = visit.form.text("visibility", Visibility.HIDDEN)
        return validated(cls, name=printable_line(visit.form.text("name")), visibility=visibility)


@router.get("/cases/new")
def upload_page(visit: CurrentVisit, slug: str) -> Response:
    return _upload_form(visit, slug)


@router.post("/cases/new", max_body_size=MAX_UPLOAD_BYTES)
async def upload_cases(visit: CurrentVisit, slug: str) -> Response:
    def work() -> Response:
        try:
            return added_page(visit, slug, _store_sent(visit, slug))
        except MENDABLE as error:
            return _upload_form(visit, slug, error)

    has_maps = await to_thread.run_sync(_takes_maps, visit, slug)
    return await (solvers if has_maps else importers).run(work)


@router.get("/cases/generate")
def generate_page(visit: CurrentVisit, slug: str) -> Response:
    return _generators(visit, slug)


@router.post("/cases/generate")
@solvers.limit
def generate_case(visit: CurrentVisit, slug: str) -> Response:
    try:
        numbers = {name: visit.form.integer(name) for name in ("rows", "columns", "maps")}
        wanted = validated(
            Generation,
            kind=visit.form.text("kind"),
            seed=visit.form.text("seed").strip() or None,
            **{name: number for name, number in numbers.items() if number is not None},
            **dict(Naming.of(visit)),
        )
        made = map_generation.generate_case(visit.context, visit.actor, slug, wanted)
    except MENDABLE as error:
        return _generators(visit, slug, error)
    return added_page(visit, slug, made)


@router.get("/timings")
def timings_page(
    visit: CurrentVisit, slug: str, first: int = 0, last: int | None = None
) -> Response:
    """How the accepted examples fare on the cases with these ids and those between."""
    listed = every(cases.list_cases, visit.context, visit.actor, slug)
    timed = [case for case in listed if first <= case.id and (last is None or case.id <= last)]
    return problem_page(visit, slug, "timings", timed=timed)


def store_maps(visit: Visit, slug: str, text: str, default_name: str) -> UploadView:
    placement = _placement(visit)
    # Errors and notes start with this name.
    upload = sent_files.typed(visit.say("Your input"), text)
    named = replace(placement, name=placement.name or default_name)
    added = case_uploads.add_upload(visit.context, visit.actor, slug, upload, named)
    return added.model_copy(update={"file_roles": []})


def added_page(visit: Visit, slug: str, added: UploadView) -> Response:
    drawn = added.items[:MOST_CASES_DRAWN] if _takes_maps(visit, slug) else []
    first_maps = PageRequest(MOST_MAPS_DRAWN)
    maps = {
        case.id: case_details.list_maps(visit.context, visit.actor, slug, case.id, first_maps)
        for case in drawn
    }
    return problem_page(visit, slug, "added", added=added, maps=maps)


def _takes_maps(visit: Visit, slug: str) -> bool:
    return kinds.capabilities_by_slug(visit.context, slug).case_upload == "maps"


def _upload_form(visit: Visit, slug: str, error: GridjudgeError | None = None) -> Response:
    groups = every(case_uploads.list_groups, visit.context, visit.actor, slug)
    return problem_page(visit, slug, "upload", error, groups=groups, most_files=MOST_FILES)


def _store_sent(visit: Visit, slug: str) -> UploadView:
    context, actor, placement = visit.context, visit.actor, _placement(visit)
    files, text = visit.files("file"), visit.form.text("input")
    if bool(files) == bool(text.strip()):
        raise InvalidInputError("file-missing", "Either choose files or type an input.")
    has_maps = _takes_maps(visit, slug)
    if has_maps and not files:
        return store_maps(visit, slug, text, "typed")
    if not files:
        return case_uploads.add_typed_test(context, actor, slug, text, placement)
    if has_maps and len(files) == 1:
        return case_uploads.add_upload(context, actor, slug, files[0], placement)
    with sent_files.as_zip(visit, files) as upload:
        return case_uploads.add_upload(context, actor, slug, upload, placement)


def _placement(visit: Visit) -> Placement:
    naming, answer = Naming.of(visit), visit.form.text("expected")
    group = visit.form.text("group").strip() or None
    return Placement(
        naming.visibility, group, naming.name or None, answer if answer.strip() else None
    )


def _generators(visit: Visit, slug: str, error: GridjudgeError | None = None) -> Response:
    return problem_page(
        visit,
        slug,
        "generate",
        error,
        generators=every(map_generation.list_generators, visit.context, visit.actor, slug),
        map_format=kinds.map_solver(visit.context, slug).map_format,
        most_maps=UploadLimits().max_maps,
    )
