"""The statements that a model is made of. docs/input-models.md describes their notation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from app.inputs.expressions import Expression, Operation, evaluate, names_in, operands, plus


@dataclass(frozen=True)
class Span:
    """A range with both ends included."""

    low: Expression
    high: Expression

    @cached_property
    def exact(self) -> bool:
        return self.low == self.high

    @property
    def names(self) -> set[str]:
        return names_in(self.low) | names_in(self.high)

    def limits(self, scope: Mapping[str, Any]) -> tuple[Any, Any]:
        return evaluate(self.low, scope), evaluate(self.high, scope)


def exactly(expression: Expression) -> Span:
    return Span(expression, expression)


@dataclass(frozen=True)
class Number:
    span: Span
    # The fewest and the most digits after the point, or None for an integer.
    digits: tuple[int, int] | None = None
    nonzero: bool = False

    def first_index(self, count: str) -> int | None:
        """0 or 1, if this numbers `count` things from there."""
        highs = [] if self.digits else operands(self.span.high, "min")
        if count in highs:
            return 1
        if plus(count, -1) in highs:
            return 0 if isinstance(self.span.low, int) and self.span.low <= 0 else 1
        return None


@dataclass(frozen=True)
class String:
    # One for each position. The last also serves all later positions.
    alphabets: tuple[str, ...]
    length: Span
    # If set, only this many of the last alphabet's first characters are used.
    letters: Expression | None = None

    def alphabets_in(self, scope: Mapping[str, Any]) -> tuple[str, ...]:
        if self.letters is None:
            return self.alphabets
        return (*self.alphabets[:-1], self.alphabets[-1][: max(1, evaluate(self.letters, scope))])

    @cached_property
    def has_spaces(self) -> bool:
        return any(" " in alphabet for alphabet in self.alphabets)

    def alphabet_at(self, position: int) -> str:
        return self.alphabets[min(position, len(self.alphabets) - 1)]


@dataclass(frozen=True)
class Word:
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Unknown:
    """Stands for a field's kind while only the layout has been learned."""

    has_spaces: bool = False


Kind: TypeAlias = Number | String | Word | Unknown


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: Kind
    # Makes the field a list.
    count: Span | None = None


@dataclass(frozen=True, eq=False)
class Line:
    fields: tuple[Field, ...]
    conditions: tuple[Operation, ...] = ()

    @property
    def keywords(self) -> tuple[str, ...]:
        first = self.fields[0].kind if self.fields else None
        return first.choices if isinstance(first, Word) else ()


@dataclass(frozen=True, eq=False)
class Choice:
    """A line in one of several forms, which their first words tell apart."""

    forms: tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class Repeat:
    count: Span
    body: "Block"
    # The line that follows the last row. A count that is not exact otherwise runs to the end.
    until: str | None = None


@dataclass(frozen=True, eq=False)
class Fact:
    """What holds of all the values that some fields take within one block."""

    name: str
    fields: tuple[str, ...]
    argument: str | None = None
    # For `among`: the field whose values the others repeat.
    source: str | None = None


Statement: TypeAlias = Line | Choice | Repeat | Fact
Block: TypeAlias = tuple[Statement, ...]

ORDERS = {"sorted": "<=", "increasing": "<", "reversed": ">=", "decreasing": ">"}
GRAPH_FACTS = ("graph", "directed", "simple", "connected", "rooted", "acyclic", "tree")


def statements_in(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        if isinstance(statement, Repeat):
            yield from statements_in(statement.body)
        elif isinstance(statement, Choice):
            yield from statement.forms


def fields_in(block: Block) -> Iterator[Field]:
    for statement in statements_in(block):
        if isinstance(statement, Line):
            yield from statement.fields


def lengths_of(field: Field) -> list[Span]:
    spans = [field.count] if field.count else []
    return [*spans, field.kind.length] if isinstance(field.kind, String) else spans


class Grammar:
    """A model's statements, with what is often asked about them."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.fields = {field.name: field for field in fields_in(block)}
        self.line_of: dict[str, Line] = {}
        # The repeats around each field, fact and repeat, from the outside in.
        self.around: dict[str | Fact | Repeat, tuple[Repeat, ...]] = {}
        self._index(block, ())
        statements = list(statements_in(block))
        self.facts = [each for each in statements if isinstance(each, Fact)]
        self.repeats = [each for each in statements if isinstance(each, Repeat)]
        spans = [repeat.count for repeat in self.repeats]
        spans += [span for field in self.fields.values() for span in lengths_of(field)]
        self.counts = {name for span in spans if span.exact for name in span.names}
        for field in reversed(self.fields.values()):
            if (
                field.name in self.counts
                and isinstance(field.kind, Number)
                and field.kind.span.exact
            ):
                self.counts |= field.kind.span.names
        # Counts, and numbers such as that of a graph's vertices.
        self.sizes = self.counts | self._index_limits()

    def span_of(self, name: str) -> Span:
        kind = self.fields[name].kind
        assert isinstance(kind, Number)
        return kind.span

    def facts_on(self, name: str) -> set[str]:
        return {fact.name for fact in self.facts if name in fact.fields}

    def path(self, fact: Fact, name: str | None = None) -> tuple[Repeat, ...]:
        """The repeats that lead from a fact's block to its fields, or to another field."""
        return self.around[name or fact.fields[0]][len(self.around[fact]) :]

    def _index(self, block: Block, around: tuple[Repeat, ...]) -> None:
        for statement in block:
            if isinstance(statement, Repeat):
                self.around[statement] = around
                self._index(statement.body, (*around, statement))
            elif isinstance(statement, Choice):
                self._index(statement.forms, around)
            elif isinstance(statement, Fact):
                self.around[statement] = around
            else:
                for field in statement.fields:
                    self.around[field.name], self.line_of[field.name] = around, statement

    def _index_limits(self) -> set[str]:
        ends = [fact.fields[0] for fact in self.facts if fact.name in GRAPH_FACTS]
        return {name for end in ends for name in self.span_of(end).names}
