"""A statement as a page shows it, and the files that belong to it."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from fastapi import APIRouter, Response
from markupsafe import Markup

from app.http import bodies
from app.services.problems import problem_files
from app.services.problems.catalog import ProblemView
from app.statements.rendering import render_markdown
from app.web.dependencies import CurrentVisit

router = APIRouter()


@dataclass(frozen=True)
class Statement:
    html: Markup
    # Its address, if the statement is a PDF.
    pdf: str | None
    # The name, address and size of each.
    attachments: list[tuple[str, str, int]]


@router.get("/problems/{slug}/files/{name:path}")
def problem_file(visit: CurrentVisit, slug: str, name: str) -> Response:
    file = problem_files.open_file(visit.context, visit.actor, slug, name)
    return bodies.streamed(file.content, file.media_type, file.headers)


def statement_of(problem: ProblemView) -> Statement:
    """What parts/statement.html needs."""
    folder = f"/problems/{quote(problem.slug, safe='')}/files/"
    addresses = {file.name: folder + quote(file.name) for file in problem.files}
    text, pdf = problem.statement, None
    # An imported PDF statement is stored as a link to its file.
    for name, address in addresses.items():
        if name.endswith(".pdf") and text.startswith(link := f"[{name}]({name})\n"):
            text, pdf = text.removeprefix(link), address
    return Statement(
        _rendered(text, tuple(addresses.items())),
        pdf,
        [(file.name, addresses[file.name], file.size) for file in problem.files if file.attachment],
    )


@lru_cache(maxsize=32)
def _rendered(text: str, addresses: tuple[tuple[str, str], ...]) -> Markup:
    return Markup(render_markdown(text, dict(addresses).get).strip())
