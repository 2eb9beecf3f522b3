"""Searches graphs, and draws random ones of several shapes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from random import Random
from typing import TypeAlias

from app.inputs.expressions import MisfitError

Pair: TypeAlias = tuple[int, int]


def nearest_source(
    edges: Iterable[Pair], sources: Iterable[int], *, directed: bool = False
) -> dict[int, int]:
    """Maps each vertex that the sources reach to the nearest of them."""
    neighbours = defaultdict(list)
    for source, target in edges:
        neighbours[source].append(target)
        if not directed:
            neighbours[target].append(source)
    nearest = {source: source for source in sources}
    queue = list(nearest)
    for vertex in queue:
        for neighbour in neighbours[vertex]:
            if neighbour not in nearest:
                nearest[neighbour] = nearest[vertex]
                queue.append(neighbour)
    return nearest


def is_acyclic(edges: Iterable[Pair]) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for source, target in edges:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


def random_parents(rng: Random, vertices: int) -> list[int]:
    """The parents of vertices 1, 2, ... in a path, a star, or a binary, deep or random tree."""
    shapes = (
        lambda child: child - 1,
        lambda child: 0,
        lambda child: (child - 1) // 2,
        lambda child: rng.randrange(max(0, child - 3), child),
        lambda child: rng.randrange(child),
    )
    parent_of = rng.choices(shapes, (2, 1, 1, 2, 5))[0]
    return list(map(parent_of, range(1, vertices)))


def random_edges(rng: Random, vertices: int, count: int, traits: Set[str]) -> list[Pair]:
    """Edges between vertices from 0. Traits are graph facts, `distinct`, `loopless` or `rising`."""
    spanning = bool(traits & {"tree", "connected", "rooted"})
    forward = bool(traits & {"acyclic", "rising"})
    edges: list[Pair] = []
    if spanning or (count >= vertices - 1 and rng.random() < 0.5):
        if count < vertices - 1:
            raise MisfitError
        edges = [(parent, child) for child, parent in enumerate(random_parents(rng, vertices), 1)]
    if not forward and "rooted" not in traits and rng.random() < 0.6:
        edges = [_either_way(rng, edge) for edge in edges]

    def key(edge: Pair) -> Pair:
        return (min(edge), max(edge)) if "simple" in traits else edge

    seen = set(map(key, edges))
    unique = bool(traits & {"simple", "distinct"})
    loopless = bool(traits & {"simple", "acyclic", "loopless"}) or (
        vertices > 1 and rng.random() < 0.6
    )
    pairs = _random_pairs(rng, vertices, count, unique and loopless)
    while len(edges) < count:
        edge = next(pairs, None)
        if edge is None:
            raise MisfitError
        edge = (min(edge), max(edge)) if forward else edge
        if not (loopless and edge[0] == edge[1]) and not (unique and key(edge) in seen):
            seen.add(key(edge))
            edges.append(edge)
    if rng.random() < 0.3:
        return edges
    rng.shuffle(edges)
    return edges if "rising" in traits else _relabelled(rng, edges, vertices, "rooted" in traits)


def _either_way(rng: Random, edge: Pair) -> Pair:
    return edge if rng.random() < 0.5 else (edge[1], edge[0])


def _random_pairs(rng: Random, vertices: int, count: int, unique: bool) -> Iterator[Pair]:
    if unique and vertices * vertices <= 6 * count:
        pairs = list(combinations(range(vertices), 2))
        pairs += [(target, source) for source, target in pairs]
        rng.shuffle(pairs)
        yield from pairs
    elif vertices > 0:
        for _ in range(6 * count + 30):
            yield rng.randrange(vertices), rng.randrange(vertices)


def _relabelled(rng: Random, edges: Sequence[Pair], vertices: int, keep_root: bool) -> list[Pair]:
    if vertices > 2 * len(edges) + 2:
        return list(edges)
    labels = list(range(keep_root, vertices))
    rng.shuffle(labels)
    labels = [0] * keep_root + labels
    return [(labels[source], labels[target]) for source, target in edges]
