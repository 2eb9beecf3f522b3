"""How much a piece of code tells: the more students have it, the less."""

import math
from array import array
from collections.abc import Mapping, Sequence
from itertools import accumulate

from app.similarity.fingerprints import RUN, Document

# This many may share code without making it common, even if few others use their language.
LARGEST_RING = 10
SMALLEST_RING = 3


class Rarity:
    """Among the sources of one family of languages."""

    def __init__(
        self, documents: Sequence[Document], holders: Mapping[int, Sequence[int]], class_size: int
    ) -> None:
        """`holders` is from `shared_runs`."""
        author_of = [document.source.author for document in documents]
        students = len(set(author_of) - {None})
        self.authors = {
            value: len({author_of[each] for each in indexes} - {None})
            for value, indexes in holders.items()
        }
        # Code that more authors than this have counts for nothing.
        self.most = max(students // 2, min(LARGEST_RING, class_size // 2), SMALLEST_RING)
        self._weights = [
            math.log(2 * self.most / max(count, 2), self.most) if count <= self.most else 0.0
            for count in range(students + 2)
        ]

    def running_weights(self, document: Document) -> Sequence[float]:
        """The weight of the tokens before each position. A token has the mean of its runs'."""
        counts = (self.authors.get(value, 1) for value in document.hashes)
        runs = [0.0, *accumulate(self._weights[count] for count in counts)]
        weights = [0.0]
        for position, is_starter in enumerate(document.is_starter):
            first, end = max(0, position - RUN + 1), min(position + 1, len(document.hashes))
            has_weight = end > first and not is_starter
            weights.append((runs[end] - runs[first]) / (end - first) if has_weight else 0.0)
        return array("d", accumulate(weights))
