"""The parts of an input that can be drawn."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    label: str | None = None


@dataclass(frozen=True)
class Graph:
    vertices: tuple[int, ...]
    edges: tuple[Edge, ...]
    directed: bool


@dataclass(frozen=True)
class Grid:
    rows: tuple[tuple[str, ...], ...]
