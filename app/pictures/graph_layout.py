"""Places a small graph's vertices: a tree in levels, anything else on a circle."""

import cmath
import math

from app.inputs.figures import Graph

MOST_VERTICES_ON_A_CIRCLE, MOST_EDGES = 12, 24
MOST_LEVELS, MOST_LEAVES = 7, 10
LEVEL_HEIGHT = 76

# Points are complex numbers, whose imaginary part grows downwards.
Places = dict[int, complex]


def place_vertices(graph: Graph, spacing: float) -> Places | None:
    """Neighbours are at least `spacing` apart. None if the graph is too large to read."""
    if not graph.vertices or len(graph.edges) > MOST_EDGES:
        return None
    if places := _in_levels(graph, spacing):
        return places
    if len(graph.vertices) > MOST_VERTICES_ON_A_CIRCLE:
        return None
    return _on_circle(graph, spacing)


def _in_levels(graph: Graph, spacing: float) -> Places | None:
    """The first vertex is the root. None unless the graph is a tree that fits."""
    if len(graph.edges) != len(graph.vertices) - 1:
        return None
    neighbours: dict[int, set[int]] = {vertex: set() for vertex in graph.vertices}
    for edge in graph.edges:
        neighbours[edge.source].add(edge.target)
        neighbours[edge.target].add(edge.source)
    places: Places = {}
    leaves: list[int] = []

    def place(vertex: int, level: int) -> float:
        places[vertex] = 0
        below = [
            place(each, level + 1) for each in sorted(neighbours[vertex]) if each not in places
        ]
        x = (below[0] + below[-1]) / 2 if below else len(leaves) * spacing
        if not below:
            leaves.append(vertex)
        places[vertex] = complex(x, level * LEVEL_HEIGHT)
        return x

    place(graph.vertices[0], 0)
    is_low = all(point.imag < MOST_LEVELS * LEVEL_HEIGHT for point in places.values())
    is_tree = len(places) == len(graph.vertices)
    return places if is_tree and is_low and len(leaves) <= MOST_LEAVES else None


def _on_circle(graph: Graph, spacing: float) -> Places:
    count = len(graph.vertices)
    turn = 2 * math.pi / count
    side = spacing * (1.8 if count <= 6 else 1.3)
    radius = side / (2 * math.sin(turn / 2)) if count > 1 else 0
    first = math.pi if count == 2 else -math.pi / 2
    return {
        vertex: cmath.rect(radius, first + position * turn)
        for position, vertex in enumerate(graph.vertices)
    }
