"""An index of the runs of tokens that several authors have."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence

from app.similarity.fingerprints import Document

# Most runs have one author. They are sorted out in this many parts, so that they never fill a dict.
PARTS = 64


def shared_runs(documents: Sequence[Document]) -> dict[int, Sequence[int]]:
    """By a run's hash, the positions of the documents that hold it, in order."""
    authors = [document.source.author for document in documents]
    return {
        value: array("I", holders)
        for value, holders in _all_runs(documents)
        if any(authors[each] != authors[holders[0]] for each in holders)
    }


def _all_runs(documents: Sequence[Document]) -> Iterator[tuple[int, list[int]]]:
    parts = [(array("q"), array("I")) for _ in range(PARTS)]
    for index, document in enumerate(documents):
        for value in set(document.hashes):
            values, indexes = parts[value % PARTS]
            values.append(value)
            indexes.append(index)
    while parts:
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for value, index in zip(*parts.pop(), strict=True):
            holders[value].append(index)
        yield from holders.items()
