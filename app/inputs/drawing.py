"""Finds the graph or the grid in an input."""

from app.inputs.checking import subject_of
from app.inputs.facts import Subject
from app.inputs.figures import Edge, Graph, Grid
from app.inputs.grammar import GRAPH_FACTS, Fact, Grammar, Line, Repeat, String
from app.inputs.records import Record, Scope, token_of, walk

MAX_VERTICES = 10_000


def figure_in(grammar: Grammar, record: Record) -> Graph | Grid | None:
    """The first graph, or else the first grid. One of several cases would mislead, so is none."""
    scope: Scope = {}
    grids: list[Grid] = []
    graphs: list[tuple[Fact, Subject]] = []
    for statement, holder in walk(grammar.block, record, scope):
        if isinstance(statement, Fact) and statement.name in (*GRAPH_FACTS, "parents"):
            if not graphs or graphs[0][0] is statement:
                graphs.append((statement, subject_of(grammar, statement, holder, scope)))
        elif isinstance(statement, Repeat) and (grid := _grid(statement, holder[statement])):
            grids.append(grid)
    if graphs:
        return _graph(grammar, *graphs[0]) if len(graphs) == 1 else None
    return grids[0] if len(grids) == 1 else None


def _graph(grammar: Grammar, fact: Fact, subject: Subject) -> Graph | None:
    if fact.name == "parents":
        edges = [Edge(*pair) for pair in subject.parent_edges()]
        return Graph(tuple(range(subject.low, subject.low + len(edges) + 1)), tuple(edges), True)
    if subject.high - subject.low >= MAX_VERTICES:
        return None
    source, target = fact.fields
    line = grammar.line_of[source]
    labels = [each.name for each in line.fields if each.name not in fact.fields and not each.count]
    edges = [
        Edge(row[source], row[target], " ".join(token_of(row[name]) for name in labels) or None)
        for row in subject.rows
        if source in row and target in row
    ]
    directed = bool(grammar.facts_on(source) & {"directed", "acyclic", "rooted"})
    return Graph(tuple(range(subject.low, subject.high + 1)), tuple(edges), directed)


def _grid(repeat: Repeat, rows: list[Record]) -> Grid | None:
    lines = [each for each in repeat.body if not isinstance(each, Fact)]
    if len(lines) != 1 or not isinstance(lines[0], Line) or len(lines[0].fields) != 1:
        return None
    field = lines[0].fields[0]
    width = field.count or (field.kind.length if isinstance(field.kind, String) else None)
    if not width or not width.exact or not rows or not rows[0][field.name]:
        return None
    return Grid(tuple(tuple(map(token_of, row[field.name])) for row in rows))
