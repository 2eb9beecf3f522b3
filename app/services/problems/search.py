"""Finds problems by words and tags, among those that the reader may see.

The words are compared here and not in SQL, since SQLite and PostgreSQL fold case differently.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Problem
from app.domain.permissions import Actor, Permission
from app.packages.tags import folded
from app.services.problems import availability


class Entry(NamedTuple):
    id: int
    slug: str
    titles: Mapping[str, str]
    # Only those that the reader may see.
    tags: Sequence[str]

    @property
    def words(self) -> str:
        """The text that a search looks in."""
        return folded(" ".join([self.slug, *self.titles.values(), *self.tags]))


@dataclass(frozen=True)
class ProblemFilter:
    # Each of its words must be part of the slug, of a title in any language, or of a tag.
    text: str = ""
    # It must have them all.
    tags: Sequence[str] = ()
    # None for any.
    slugs: Collection[str] | None = None

    def apply(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        if self.slugs is not None:
            entries = [each for each in entries if each.slug in self.slugs]
        if tags := {folded(" ".join(tag.split())) for tag in self.tags} - {""}:
            entries = [each for each in entries if tags.issubset(map(folded, each.tags))]
        if words := set(folded(self.text).split()):
            entries = [each for each in entries if all(map(each.words.__contains__, words))]
        return entries


EVERY_PROBLEM = ProblemFilter()


def visible_entries(session: Session, actor: Actor) -> list[Entry]:
    """The oldest first. A tag can give the method away, so it is withheld whenever hints are."""
    in_exam = availability.problems_without_explanations(session, actor.id)
    query = select(Problem.id, Problem.slug, Problem.titles, Problem.tags, Problem.explanations)
    query = query.where(availability.is_visible_to(session, actor)).order_by(Problem.id)
    entries = []
    for key, slug, titles, tags, explanations in session.connection().execute(query):
        has_hints = explanations and key not in in_exam
        is_shown = has_hints or actor.may(Permission.VIEW_ALL_EXPLANATIONS, key)
        entries.append(Entry(key, slug, titles, tags if tags and is_shown else ()))
    return entries


def count_tags(entries: Iterable[Entry]) -> dict[str, int]:
    """How many problems have each, in alphabetical order. The first spelling stands for all."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for tag, count in Counter(tag for each in entries for tag in each.tags).items():
        counts[spellings.setdefault(folded(tag), tag)] += count
    return {tag: counts[tag] for _, tag in sorted(spellings.items())}
