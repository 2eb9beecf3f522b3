"""The list of problems in brief, with its tags: for banks too large to read in full."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from app.domain.permissions import Actor
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.problems import catalog, search
from app.services.problems.catalog import TAGS_HELP, ProblemView
from app.services.problems.search import Entry, ProblemFilter


class ProblemSummary(BaseModel):
    slug: str = Field(examples=["battle-city"])
    title: str = Field(examples=["Battle City"])
    tags: list[str] = Field(description=TAGS_HELP)


class TagView(BaseModel):
    name: str = Field(examples=["graphs"])
    problems: int = Field(description="How many of those that the caller sees have it.")


@dataclass(frozen=True)
class ProblemList:
    """The problems that a reader sees, read once for all that a page shows of them."""

    context: Context
    actor: Actor
    visible: Sequence[Entry]
    wanted: ProblemFilter
    found: Sequence[Entry]

    @property
    def tags(self) -> dict[str, int]:
        return search.count_tags(self.visible)

    def title_of(self, entry: Entry) -> str:
        return catalog.translation(entry.titles, self.actor.language) or entry.slug

    def summaries(self, page: PageRequest) -> Page[ProblemSummary]:
        shown, cursor = self._cut(page)
        items = [
            ProblemSummary(slug=each.slug, title=self.title_of(each), tags=list(each.tags))
            for each in shown
        ]
        return Page(items=items, next=cursor, notes=page.notes)

    def views(self, page: PageRequest) -> Page[ProblemView]:
        shown, cursor = self._cut(page)
        items = catalog.views_of(self.context, self.actor, [each.id for each in shown])
        return Page(items=items, next=cursor, notes=page.notes)

    def _cut(self, page: PageRequest) -> tuple[Sequence[Entry], str | None]:
        last = page.last_key or 0
        return page.cut([each for each in self.found if each.id > last], lambda each: each.id)


def find_problems(
    context: Context, actor: Actor, wanted: ProblemFilter = search.EVERY_PROBLEM
) -> ProblemList:
    with context.database.read() as session:
        visible = search.visible_entries(session, actor)
    return ProblemList(context, actor, visible, wanted, wanted.apply(visible))


def list_tags(context: Context, actor: Actor, page: PageRequest) -> Page[TagView]:
    counts = find_problems(context, actor).tags
    return page_of_list([TagView(name=name, problems=n) for name, n in counts.items()], page)
