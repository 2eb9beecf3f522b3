"""The facts that `require` can state, and how each is tested."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from app.domain.wording import Wording, say
from app.inputs.expressions import COMPARISONS
from app.inputs.grammar import ORDERS, Field, Number, String
from app.inputs.graphs import Pair, is_acyclic, nearest_source
from app.inputs.records import Record, token_of, values_of


@dataclass
class Subject:
    """The values that a fact speaks of, in one place of one input."""

    rows: Sequence[Record]
    fields: Sequence[Field]
    argument: str | None = None
    # The range of the first field, if it is a number.
    low: Any = 0
    high: Any = 0
    # The values of the fact's source.
    pool: Sequence[Any] = ()

    @cached_property
    def columns(self) -> list[list[Any]]:
        return [values_of(self.rows, field.name) for field in self.fields]

    @cached_property
    def tuples(self) -> list[Any]:
        return list(zip(*self.columns, strict=False))

    @cached_property
    def matrix(self) -> list[Any]:
        """A string or a list for each row."""
        name = self.fields[0].name
        return [row[name] for row in self.rows if name in row]

    @property
    def of_characters(self) -> bool:
        return isinstance(self.fields[0].kind, String) and not self.fields[0].count

    def occurrences(self) -> int:
        if self.of_characters:
            return sum(row.count(self.argument) for row in self.matrix)
        return list(map(token_of, self.columns[0])).count(self.argument or "")

    def parent_edges(self) -> list[Pair]:
        return [(parent, child) for child, parent in enumerate(self.columns[0], self.low + 1)]


def border_of(matrix: Sequence[Sequence[Any]]) -> list[Pair]:
    return [
        (y, x)
        for y, row in enumerate(matrix)
        if row
        for x in (range(len(row)) if y in (0, len(matrix) - 1) else (0, len(row) - 1))
    ]


def is_square(matrix: Sequence[Sequence[Any]]) -> bool:
    return all(len(row) == len(matrix) for row in matrix)


def _ordered(sign: str, subject: Subject) -> bool:
    values = (value for row in subject.tuples for value in row)
    return all(COMPARISONS[sign](*pair) for pair in pairwise(values))


def _distinct(subject: Subject) -> bool:
    return len(set(subject.tuples)) == len(subject.tuples)


def _permutation(subject: Subject) -> bool:
    values = sorted(subject.columns[0])
    return values == list(range(subject.low, subject.low + len(values)))


def _simple(subject: Subject) -> bool:
    edges = subject.tuples
    return len({(min(edge), max(edge)) for edge in edges if edge[0] != edge[1]}) == len(edges)


def _connected(subject: Subject, directed: bool = False) -> bool:
    reached = nearest_source(subject.tuples, [subject.low], directed=directed)
    return bool(len(reached) == subject.high - subject.low + 1)


def _tree(subject: Subject) -> bool:
    return len(subject.tuples) == subject.high - subject.low and _connected(subject)


def _border(subject: Subject) -> bool:
    matrix = subject.matrix
    return all(token_of(matrix[y][x]) == subject.argument for y, x in border_of(matrix))


def _symmetric(subject: Subject) -> bool:
    matrix = subject.matrix
    return is_square(matrix) and list(map(tuple, matrix)) == list(zip(*matrix, strict=True))


def _diagonal(subject: Subject) -> bool:
    matrix = subject.matrix
    diagonal = (token_of(row[at]) for at, row in enumerate(matrix))
    return is_square(matrix) and all(cell == subject.argument for cell in diagonal)


def _balanced(subject: Subject) -> bool:
    opening, closing = tuple(subject.argument or "()")
    for text in subject.columns[0]:
        depth = 0
        for character in text:
            depth += (character == opening) - (character == closing)
            if depth < 0:
                return False
        if depth:
            return False
    return True


@dataclass(frozen=True)
class Rule:
    holds: Callable[[Subject], bool]
    suits: Callable[[Sequence[Field], str | None], bool]
    takes: Callable[[], Wording]


def _is_integer(field: Field) -> bool:
    return isinstance(field.kind, Number) and field.kind.digits is None


def _is_row(field: Field) -> bool:
    return bool(field.count) or isinstance(field.kind, String)


def _on_columns(holds: Callable[[Subject], bool], *, comparable: bool = False) -> Rule:
    def suits(fields: Sequence[Field], argument: str | None) -> bool:
        mixed = len({isinstance(field.kind, Number) for field in fields}) > 1
        several_lists = len(fields) > 1 and any(field.count for field in fields)
        return argument is None and not several_lists and not (comparable and mixed)

    return Rule(holds, suits, lambda: say("one list, or fields that can be compared"))


def _on_integers(holds: Callable[[Subject], bool]) -> Rule:
    def suits(fields: Sequence[Field], argument: str | None) -> bool:
        return argument is None and len(fields) == 1 and _is_integer(fields[0])

    return Rule(holds, suits, lambda: say("one field of integers"))


def _on_edges(holds: Callable[[Subject], bool]) -> Rule:
    def suits(fields: Sequence[Field], argument: str | None) -> bool:
        ends = all(_is_integer(field) and not field.count for field in fields)
        return argument is None and len(fields) == 2 and ends

    return Rule(holds, suits, lambda: say("the two integers at the ends of an edge"))


def _on_value(holds: Callable[[Subject], bool], *, in_rows: bool = False) -> Rule:
    def suits(fields: Sequence[Field], argument: str | None) -> bool:
        field = fields[0]
        if len(fields) > 1 or not argument or (in_rows and not _is_row(field)):
            return False
        return len(argument) == 1 or bool(field.count) or not isinstance(field.kind, String)

    return Rule(holds, suits, lambda: say("a string or a list, and one of its elements in quotes"))


RULES = {
    **{
        name: _on_columns(partial(_ordered, sign), comparable=True) for name, sign in ORDERS.items()
    },
    "distinct": _on_columns(_distinct),
    "among": Rule(
        lambda subject: set().union(*subject.columns) <= set(subject.pool),
        lambda fields, argument: (
            argument is None
            and len(fields) > 1
            and all(isinstance(each.kind, String) for each in fields)
        ),
        lambda: say("strings, and last the string whose values they repeat"),
    ),
    "permutation": _on_integers(_permutation),
    "parents": _on_integers(lambda subject: all(a < b for a, b in subject.parent_edges())),
    "graph": _on_edges(lambda _: True),
    "directed": _on_edges(lambda _: True),
    "simple": _on_edges(_simple),
    "connected": _on_edges(_connected),
    "rooted": _on_edges(partial(_connected, directed=True)),
    "acyclic": _on_edges(lambda subject: is_acyclic(subject.tuples)),
    "tree": _on_edges(_tree),
    "once": _on_value(lambda subject: subject.occurrences() == 1),
    "contains": _on_value(lambda subject: subject.occurrences() > 0),
    "first": _on_value(
        lambda subject: all(
            row and token_of(row[0]) == subject.argument for row in subject.matrix[:1]
        ),
        in_rows=True,
    ),
    "last": _on_value(
        lambda subject: all(
            row and token_of(row[-1]) == subject.argument for row in subject.matrix[-1:]
        ),
        in_rows=True,
    ),
    "border": _on_value(_border, in_rows=True),
    "diagonal": _on_value(_diagonal, in_rows=True),
    "symmetric": Rule(
        _symmetric,
        lambda fields, argument: argument is None and len(fields) == 1 and _is_row(fields[0]),
        lambda: say("a string or a list"),
    ),
    "balanced": Rule(
        _balanced,
        lambda fields, argument: (
            len(fields) == 1 and isinstance(fields[0].kind, String) and len(argument or "") == 2
        ),
        lambda: say("a string, and two brackets in quotes"),
    ),
}
