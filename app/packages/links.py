"""Replaces links with what they point to, by their names alone."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from app.domain.wording import say
from app.files.names import shown_name
from app.packages import bounds
from app.packages.files import PackageFileError
from app.packages.sources import Entry, too_many_entries

Parts = tuple[str, ...]
PathTest = Callable[[str], bool]

MAX_LINKS_IN_A_CHAIN = 16


def without_links(
    entries: Mapping[str, Entry], wanted: PathTest, can_do_without: PathTest = lambda _: False
) -> dict[str, Entry]:
    """The files at the wanted paths. A link to a folder stands for all that is in it.

    A link that leads to nothing in the package is refused, unless one `can_do_without` its path.
    """
    return dict(_Tree(entries, wanted, can_do_without).files((), ()))


class _Tree:
    def __init__(
        self, entries: Mapping[str, Entry], wanted: PathTest, can_do_without: PathTest
    ) -> None:
        self._entries = {tuple(path.split("/")): entry for path, entry in entries.items()}
        self._wanted, self._can_do_without = wanted, can_do_without
        self._children: defaultdict[Parts, set[str]] = defaultdict(set)
        self._targets: dict[Parts, Parts] = {}
        self._visits = 0
        for parts in self._entries:
            for depth, name in enumerate(parts):
                self._children[parts[:depth]].add(name)
        if clashes := self._entries.keys() & self._children.keys():
            cause = say("this is both a folder and a file or link.")
            raise PackageFileError("path-clash", cause, "/".join(min(clashes)))

    def files(self, place: Parts, real: Parts) -> Iterator[tuple[str, Entry]]:
        self._visits += 1
        if self._visits > bounds.MAX_ENTRIES:
            raise too_many_entries(say("With its links followed, the package"))
        if len(place) > bounds.MAX_DEPTH:
            raise PackageFileError("link-cycle", "links lead in a circle.", "/".join(place))
        if real in self._entries:
            yield "/".join(place), self._entries[real]
            return
        for name in sorted(self._children[real]):
            if not self._wanted(path := "/".join((*place, name))):
                continue
            try:
                target = self._followed((*real, name))
            except PackageFileError:
                if not self._can_do_without(path):
                    raise
                self._visits += 1
            else:
                yield from self.files((*place, name), target)

    def _followed(self, link: Parts, chain: int = 0) -> Parts:
        target = self._entries[link].link_target if link in self._entries else None
        if target is None or link in self._targets:
            return self._targets.get(link, link)
        if chain > MAX_LINKS_IN_A_CHAIN:
            raise PackageFileError("link-cycle", "links lead in a circle.", "/".join(link))
        cause = say("the link points outside the package, to {target}.")
        outside = PackageFileError("link-outside", cause, "/".join(link), target=shown_name(target))
        if target.startswith("/"):
            raise outside
        place = link[:-1]
        for name in target.split("/"):
            if name == ".." and not place:
                raise outside
            if name not in ("", "."):
                place = place[:-1] if name == ".." else self._followed((*place, name), chain + 1)
        if place not in self._entries and place not in self._children:
            cause = say("the link points to {target}, which is not there.")
            raise PackageFileError("link-broken", cause, "/".join(link), target=shown_name(target))
        self._targets[link] = place
        return place
