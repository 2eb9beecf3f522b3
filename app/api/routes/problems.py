"""Languages and problems."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.responses import StreamingResponse

from app.api.dependencies import AppContext, Caller, Paging, Slug
from app.http import bodies
from app.services.core.paging import Page
from app.services.problems import catalog, listing, problem_files, removal
from app.services.problems.catalog import ProblemChange, ProblemView
from app.services.problems.listing import ProblemSummary, TagView
from app.services.problems.search import ProblemFilter
from app.services.workers import languages
from app.services.workers.languages import LanguageView

router = APIRouter(tags=["problems"])


async def _wanted(
    q: Annotated[
        str, Query(max_length=200, description="Words in the slug, in any title or in a tag.")
    ] = "",
    tag: Annotated[list[str] | None, Query(description="Repeat it to require several.")] = None,
) -> ProblemFilter:
    return ProblemFilter(q, tag or ())


Wanted = Annotated[ProblemFilter, Depends(_wanted)]


@router.get("/languages")
def list_languages(context: AppContext, _: Caller, page: Paging) -> Page[LanguageView]:
    """The languages that passed their self-test in the sandbox."""
    return languages.list_languages(context, page)


@router.get("/problems")
def list_problems(
    context: AppContext, caller: Caller, page: Paging, wanted: Wanted
) -> Page[ProblemView]:
    return listing.find_problems(context, caller, wanted).views(page)


@router.get("/problem-summaries")
def list_summaries(
    context: AppContext, caller: Caller, page: Paging, wanted: Wanted
) -> Page[ProblemSummary]:
    """The same list without statements and limits, which is much quicker."""
    return listing.find_problems(context, caller, wanted).summaries(page)


@router.get("/problem-tags")
def list_tags(context: AppContext, caller: Caller, page: Paging) -> Page[TagView]:
    return listing.list_tags(context, caller, page)


@router.get("/problems/{slug}")
def get_problem(context: AppContext, caller: Caller, slug: Slug) -> ProblemView:
    return catalog.get_problem(context, caller, slug)


@router.patch("/problems/{slug}")
def change_problem(
    context: AppContext, caller: Caller, slug: Slug, change: ProblemChange
) -> ProblemView:
    """For instructors. Old verdicts stand until a rejudge."""
    return catalog.change_problem(context, caller, slug, change)


@router.delete("/problems/{slug}", status_code=204)
def delete_problem(context: AppContext, caller: Caller, slug: Slug) -> None:
    """For instructors. Only an imported problem without submissions, and in no assignment."""
    removal.delete_problem(context, caller, slug)


@router.get(
    "/problems/{slug}/files/{name:path}",
    response_class=StreamingResponse,
    responses={200: {"content": {"*/*": {"schema": bodies.BINARY_SCHEMA}}}},
)
def read_file(context: AppContext, caller: Caller, slug: Slug, name: str) -> StreamingResponse:
    """One of the problem's `files`: a statement's picture or PDF, or an attachment."""
    file = problem_files.open_file(context, caller, slug, name)
    return bodies.streamed(file.content, file.media_type, file.headers)
