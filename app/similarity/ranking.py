"""Ranks the pairs of authors whose sources share the most uncommon code."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby

from app.similarity.fingerprints import RUN, Document
from app.similarity.shared_runs import shared_runs
from app.similarity.sources import Source, family_of
from app.similarity.starter import StarterFile, starter_runs
from app.similarity.tiling import tiles_of
from app.similarity.weights import Rarity

LOWEST_SCORE = 20
# A source counts as at least this many uncommon tokens: a few shared lines prove nothing.
SMALLEST_WEIGHT = 50
# Tiling every pair would take minutes. An index of shared runs picks each source's neighbours.
NEIGHBOURS = 15
INDEX_ENTRIES_PER_SOURCE = 30_000


@dataclass(frozen=True, slots=True)
class Pair:
    # From 0 to 100: of the two sources, the larger share of uncommon code found in the other.
    score: float
    left: str
    right: str


@dataclass(frozen=True)
class Ranking:
    pairs: Sequence[Pair]
    # The keys of the sources of which only the beginning was compared.
    incomplete: Sequence[str]


def rank(sources: Sequence[Source], starter: Sequence[StarterFile] = ()) -> Ranking:
    """One pair for any two authors, highest first. Within a pair, sources keep their order."""
    handed_out = cache(partial(starter_runs, starter))
    documents = [Document.of(source, handed_out(family_of(source.language))) for source in sources]
    class_size = len({source.author for source in sources} - {None})
    families: defaultdict[str, list[Document]] = defaultdict(list)
    for document in documents:
        families[family_of(document.source.language)].append(document)
    scored = [pair for family in families.values() for pair in scored_pairs(family, class_size)]
    author_of = {source.key: source.author for source in sources}
    best: dict[frozenset[int | None], Pair] = {}
    for pair in sorted(scored, key=lambda pair: -pair.score):
        best.setdefault(frozenset((author_of[pair.left], author_of[pair.right])), pair)
    return Ranking(
        list(best.values()), [each.source.key for each in documents if not each.complete]
    )


def scored_pairs(documents: Sequence[Document], class_size: int) -> Iterator[Pair]:
    holders = shared_runs(documents)
    rarity = Rarity(documents, holders, class_size)
    weights = [rarity.running_weights(document) for document in documents]
    by_right = sorted((right, left) for left, right in candidates(documents, holders, rarity))
    scores = {}
    for right, pairs in groupby(by_right, lambda pair: pair[0]):
        places = documents[right].places()
        for _, left in pairs:
            tiles = tiles_of(documents[left], documents[right], places)
            scores[left, right] = max(
                share(weights[left], [(tile.left, tile.length) for tile in tiles]),
                share(weights[right], [(tile.right, tile.length) for tile in tiles]),
            )
    for (left, right), score in sorted(scores.items()):
        if score >= LOWEST_SCORE:
            yield Pair(score, documents[left].source.key, documents[right].source.key)


def share(running: Sequence[float], spans: Sequence[tuple[int, int]]) -> float:
    covered = sum(running[start + length] - running[start] for start, length in spans)
    return round(100 * covered / max(running[-1], SMALLEST_WEIGHT), 1)


def candidates(
    documents: Sequence[Document], holders: Mapping[int, Sequence[int]], rarity: Rarity
) -> set[tuple[int, int]]:
    pairs = set()
    for index, document in enumerate(documents):
        shared: Counter[int] = Counter()
        entries = 0
        telling = {
            value: holders[value]
            for start, value in enumerate(document.hashes)
            if value in holders and rarity.authors[value] <= rarity.most
            if document.is_starter.find(0, start, start + RUN) >= 0
        }
        for others in sorted(telling.values(), key=len):
            entries += len(others)
            if entries > INDEX_ENTRIES_PER_SOURCE:
                break
            shared.update(others)
        seen = {document.source.author}
        for other, _ in shared.most_common():
            if (author := documents[other].source.author) not in seen:
                seen.add(author)
                pairs.add((min(index, other), max(index, other)))
            if len(seen) > NEIGHBOURS:
                break
    return pairs
