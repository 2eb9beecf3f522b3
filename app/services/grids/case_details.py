"""For instructors: one case with the beginning of its files, and its maps with their answers."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Case, RevisionCase
from app.domain.cases import Visibility
from app.domain.errors import NotFoundError
from app.domain.grid import GridMap
from app.domain.limits import KIB
from app.domain.permissions import Actor, Permission
from app.domain.text import excerpt
from app.pictures.svg_parts import draw_thumbnail
from app.problems.folder import GridProblem
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.core.stored_bytes import read_blob
from app.services.grids import inline_drawings
from app.services.grids.inline_drawings import Drawing
from app.services.problems import case_timings, cases, kinds, revisions
from app.services.problems.cases import CaseView

SHOWN_BYTES = 8 * KIB


@dataclass(frozen=True)
class Beginning:
    text: str
    # Of the whole file, in bytes.
    size: int

    @property
    def is_whole(self) -> bool:
        return self.size <= SHOWN_BYTES


@dataclass(frozen=True)
class CaseDetails:
    case: CaseView
    # False for a retired case, and for a student's personal maps.
    is_current: bool
    is_retired: bool
    input: Beginning
    expected: Beginning


@dataclass(frozen=True)
class AnsweredMap:
    # From 1.
    number: int
    answer: str
    # None if the map is too large.
    drawing: Drawing | None


def get_case(context: Context, actor: Actor, slug: str, case_id: int) -> CaseDetails:
    with context.database.read() as session:
        case = _find(session, actor, slug, case_id)
        revision = revisions.current_revision(session, case.problem_id)
        entry = session.get(RevisionCase, (revision.id, case_id))
        view = cases.case_view(case, entry.visibility if entry else Visibility.HIDDEN)
        view.warnings = case_timings.current_warnings(session, case_id, actor.language)
        return CaseDetails(
            view,
            entry is not None,
            case.retired_at is not None and case.owner_id is None,
            _beginning(session, case.input_sha256),
            _beginning(session, case.expected_sha256),
        )


def list_maps(
    context: Context, actor: Actor, slug: str, case_id: int, page: PageRequest
) -> Page[AnsweredMap]:
    problem, maps, answers = _maps(context, actor, slug, case_id)
    shown = page_of_list(range(len(maps)), page)
    items = [
        AnsweredMap(
            at + 1, answers[at], inline_drawings.with_route(problem, maps[at], actor.language)
        )
        for at in shown.items
    ]
    return Page(items=items, next=shown.next)


def read_map(context: Context, actor: Actor, slug: str, case_id: int, number: int) -> str:
    """One of a case's maps, as an input file."""
    problem, maps, _ = _maps(context, actor, slug, case_id)
    if not 1 <= number <= len(maps):
        raise NotFoundError("no-map", "Case {id} has no map {number}.", id=case_id, number=number)
    return problem.map_format.write([maps[number - 1]])


def thumbnail(context: Context, actor: Actor, slug: str, case_id: int) -> str:
    """Of its first map, as SVG."""
    problem, maps, _ = _maps(context, actor, slug, case_id)
    return draw_thumbnail(problem.map_format, maps[0])


def _find(session: Session, actor: Actor, slug: str, case_id: int) -> Case:
    actor.require(Permission.VIEW_TEST_DATA, slug)
    case = session.get(Case, case_id)
    if case is None or case.problem_id != revisions.find_problem(session, slug).id:
        raise NotFoundError("no-case", "There is no case {id}.", id=case_id)
    return case


def _beginning(session: Session, sha256: str) -> Beginning:
    data = blobs.beginnings(session, [sha256], SHOWN_BYTES + 1)[sha256]
    return Beginning(excerpt(data, SHOWN_BYTES), blobs.size_of(session, sha256))


def _maps(
    context: Context, actor: Actor, slug: str, case_id: int
) -> tuple[GridProblem, list[GridMap], list[str]]:
    """The problem, and the case's maps and their answers."""
    with context.database.read() as session:
        case = _find(session, actor, slug, case_id)
    problem = kinds.map_solver(context, slug)
    text, answers = (
        read_blob(context, each).decode() for each in (case.input_sha256, case.expected_sha256)
    )
    return problem, problem.map_format.read(text), answers.split("\n")
