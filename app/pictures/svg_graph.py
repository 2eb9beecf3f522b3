"""Draws a small graph, with its loops, parallel edges, arrows and labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.inputs.figures import Graph
from app.pictures.graph_layout import Places, place_vertices
from app.pictures.markup import element, label, label_width, number

RADIUS = 17
LABEL_SIZE, LONGEST_LABEL = 13, 24
# Where along its edge a label may stand, the best first.
LABEL_POSITIONS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78)
ARROW_LENGTH = 10


@dataclass(frozen=True)
class Curve:
    """A cubic Bézier curve."""

    start: complex
    first_pull: complex
    second_pull: complex
    end: complex

    def at(self, share: float) -> complex:
        rest = 1 - share
        pulls = 3 * rest * share * (rest * self.first_pull + share * self.second_pull)
        return rest**3 * self.start + pulls + share**3 * self.end

    @property
    def points(self) -> list[complex]:
        return [self.at(step / 20) for step in range(21)]


def draw_graph(graph: Graph) -> tuple[str, list[complex]] | None:
    """The markup, and points that bound it. None if it is too large to read."""
    texts = [edge.label or "" for edge in graph.edges]
    if any(len(text) > LONGEST_LABEL for text in texts):
        return None
    widest = max((label_width(text, LABEL_SIZE) for text in texts), default=0)
    if not (places := place_vertices(graph, max(64, widest + 30))):
        return None
    curves = list(_curves(graph, places, widest))
    parts = [_edge(curve, graph.directed) for curve in curves]
    bounds = [point for curve in curves for point in curve.points]
    for text, centre in _label_places(texts, curves):
        reach = complex(label_width(text, LABEL_SIZE) / 2 + 3, LABEL_SIZE / 2 + 2)
        parts.append(_edge_label(text, centre, reach))
        bounds += [centre - reach, centre + reach]
    for vertex, centre in places.items():
        parts.append(_vertex(vertex, centre))
        bounds += [centre - RADIUS * (1 + 1j), centre + RADIUS * (1 + 1j)]
    return "".join(parts), bounds


def _curves(graph: Graph, places: Places, label_room: float) -> Iterator[Curve]:
    pairs = [tuple(sorted((edge.source, edge.target))) for edge in graph.edges]
    totals, drawn = Counter(pairs), Counter[tuple[int, ...]]()
    middle = sum(places.values()) / len(places)
    for edge, pair in zip(graph.edges, pairs, strict=True):
        start, end = places[edge.source], places[edge.target]
        if edge.source == edge.target:
            outwards, reach = _unit(start - middle), 72 + 34 * drawn[pair]
            first = start + reach * outwards * _unit(2 - 1j)
            second = start + reach * outwards * _unit(2 + 1j)
        else:
            # From the lower vertex, so that edges in opposite directions bend apart.
            across = 1j * _unit(places[pair[1]] - places[pair[0]])
            gap = 32 + abs(across.real) * label_room / 2
            bend = across * gap * (drawn[pair] - (totals[pair] - 1) / 2)
            first, second = (2 * start + end) / 3 + bend, (start + 2 * end) / 3 + bend
        drawn[pair] += 1
        yield Curve(
            start + RADIUS * _unit(first - start), first, second, end + RADIUS * _unit(second - end)
        )


def _label_places(texts: Sequence[str], curves: Sequence[Curve]) -> list[tuple[str, complex]]:
    """Each as near the middle of its edge as the other edges and labels allow."""
    placed: list[tuple[str, complex]] = []
    outlines = [curve.points for curve in curves]
    for index, (text, curve) in enumerate(zip(texts, curves, strict=True)):
        if not text:
            continue
        others = [point for each in outlines[:index] + outlines[index + 1 :] for point in each]
        crowding = {
            centre: 100 * sum(_overlap(text, centre, *each) for each in placed)
            + sum(_overlap(text, centre, "", point) for point in others)
            for centre in map(curve.at, LABEL_POSITIONS)
        }
        placed.append((text, min(crowding, key=crowding.__getitem__)))
    return placed


def _overlap(text: str, centre: complex, other: str, other_centre: complex) -> bool:
    apart = centre - other_centre
    width = label_width(text + other, LABEL_SIZE) / 2 + 6
    return abs(apart.real) < width and abs(apart.imag) < LABEL_SIZE + 4


def _edge(curve: Curve, has_arrow: bool) -> str:
    rest = " ".join(map(_pair, (curve.first_pull, curve.second_pull, curve.end)))
    path = f"M{_pair(curve.start)} C{rest}"
    line = element("path", d=path, fill="none", stroke="currentColor", stroke_width=1.5)
    if not has_arrow:
        return element("g", line, class_="edge")
    back = ARROW_LENGTH * _unit(curve.second_pull - curve.end)
    corners = (curve.end, curve.end + back * (1 + 0.45j), curve.end + back * (1 - 0.45j))
    arrow = element("polygon", points=" ".join(map(_pair, corners)))
    return element("g", line, arrow, class_="edge")


def _edge_label(text: str, centre: complex, reach: complex) -> str:
    corner, size = centre - reach, 2 * reach
    backing = element(
        "rect", x=corner.real, y=corner.imag, width=size.real, height=size.imag, rx=4, fill="none"
    )
    words = label(text, centre.real, centre.imag, LABEL_SIZE)
    return element("g", backing, words, class_="edge-label")


def _vertex(vertex: int, centre: complex) -> str:
    x, y, name = centre.real, centre.imag, str(vertex)
    ring = element("circle", cx=x, cy=y, r=RADIUS, fill="none", stroke="currentColor")
    words = label(name, x, y, min(15, 48 / len(name)), font_weight="bold")
    return element("g", ring, words, class_="vertex")


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-6 else -1j


def _pair(point: complex) -> str:
    return f"{number(point.real)},{number(point.imag)}"
