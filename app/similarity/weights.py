"""How much a piece of code tells: the more students have it, the less."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain

from app.similarity.fingerprints import RUN, Document

# This many may share code without making it common, even if few others use their language.
LARGEST_RING = 10
SMALLEST_RING = 3


class Rarity:
    """Among the sources of one family of languages."""

    def __init__(self, documents: Sequence[Document], class_size: int) -> None:
        by_author: defaultdict[int, set[int]] = defaultdict(set)
        for document in documents:
            if document.source.author is not None:
                by_author[document.source.author].update(document.hashes)
        self.authors = Counter(chain.from_iterable(by_author.values()))
        # Code that more authors than this have counts for nothing.
        self.most = max(len(by_author) // 2, min(LARGEST_RING, class_size // 2), SMALLEST_RING)
        self._weights = [
            math.log(2 * self.most / max(count, 2), self.most) if count <= self.most else 0.0
            for count in range(len(by_author) + 1)
        ]

    def running_weights(self, document: Document) -> list[float]:
        """The weight of the tokens before each position. A token has the mean of its runs'."""
        runs = [0.0, *accumulate(self._weights[self.authors[value]] for value in document.hashes)]
        weights = []
        for position in range(len(document.tokens)):
            first, end = max(0, position - RUN + 1), min(position + 1, len(document.hashes))
            weights.append((runs[end] - runs[first]) / (end - first) if end > first else 0.0)
        return [0.0, *accumulate(weights)]
