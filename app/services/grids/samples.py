"""A problem's samples, as its page shows them."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import select

from app.db import blobs
from app.db.models import Case, RevisionCase
from app.domain.cases import Visibility
from app.domain.limits import KIB
from app.domain.permissions import Actor
from app.domain.text import excerpt
from app.services.core.context import Context
from app.services.grids import inline_drawings
from app.services.grids.inline_drawings import Drawing
from app.services.problems import availability, kinds, revisions
from app.services.problems.cases import CaseView, case_view

MOST_SAMPLES = 10
SHOWN_BYTES = 16 * KIB


@dataclass(frozen=True)
class Sample:
    case: CaseView
    input: str
    expected: str
    is_cut: bool
    drawings: Mapping[int, Drawing]


def first_samples(context: Context, actor: Actor, slug: str) -> list[Sample]:
    with context.database.read() as session:
        problem = availability.visible_problem(session, actor, slug)
        revision = revisions.current_revision(session, problem.id)
        listed = (
            select(Case)
            .filter_by(owner_id=None)
            .join(RevisionCase)
            .filter_by(revision_id=revision.id, visibility=Visibility.SAMPLE)
        )
        cases = session.scalars(listed.order_by(RevisionCase.position).limit(MOST_SAMPLES)).all()
        hashes = [each for case in cases for each in (case.input_sha256, case.expected_sha256)]
        starts = blobs.beginnings(session, hashes, SHOWN_BYTES + 1)

    def shown(case: Case) -> Sample:
        given, expected = starts[case.input_sha256], starts[case.expected_sha256]
        grid_problem = (
            kinds.capabilities(context, problem).drawing if len(given) <= SHOWN_BYTES else None
        )
        return Sample(
            case_view(case, Visibility.SAMPLE),
            excerpt(given, SHOWN_BYTES),
            excerpt(expected, SHOWN_BYTES),
            max(len(given), len(expected)) > SHOWN_BYTES,
            inline_drawings.of_sample(grid_problem, given, actor.language) if grid_problem else {},
        )

    return list(map(shown, cases))
