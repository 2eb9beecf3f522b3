"""Proposes layouts for one line, from the lines that stand at one place in the inputs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, count, permutations

from app.inputs.expressions import Expression, MisfitError, Operation, evaluate, pairs_of, plus
from app.inputs.grammar import Choice, Field, Line, Span, Unknown, Word, exactly
from app.inputs.reading import INTEGER
from app.inputs.records import Scope

NUMERIC = re.compile(r"-?[0-9]+(\.[0-9]+)?")
# A line of more tokens than this is a list.
MAX_FIELDS = 8
MAX_FORMS = 12
MAX_COUNT_NAMES = 7
# Stands for a length that nothing in the input gives.
ANY_LENGTH = Span(0, 1)


@dataclass(frozen=True)
class Tokens:
    """As much of a line as its layout depends on."""

    count: int
    head: tuple[str, ...]
    last: str
    numeric: tuple[bool, ...]
    oddly_spaced: bool

    @classmethod
    def of(cls, line: str) -> "Tokens":
        tokens = line.split()
        head = tuple(tokens[:MAX_FIELDS])
        numeric = tuple(bool(NUMERIC.fullmatch(token)) for token in head)
        odd = bool(tokens) and (line[0] == " " or "  " in line.strip())
        return cls(len(tokens), head, tokens[-1] if tokens else "", numeric, odd)

    def integer(self, position: int) -> int | None:
        token = self.head[position]
        return int(token) if INTEGER.fullmatch(token) else None


Seen = Sequence[tuple[Tokens, Scope]]


def length_expressions(scopes: Sequence[Scope]) -> list[tuple[float, Expression]]:
    """What a length could be in terms of earlier numbers, each with a cost for being unusual."""
    distinct = list({id(scope): scope for scope in scopes}.values())
    names = [
        name
        for name in distinct[0]
        if all(isinstance(value := each.get(name), int) and 0 <= value < 10**8 for each in distinct)
    ][-MAX_COUNT_NAMES:]
    return _expressions_of(tuple(names))


def _multiples(name: str) -> list[tuple[float, Expression]]:
    return [(0, name), (0.5, plus(name, -1)), (1.2, Operation("*", 2, name)), (1.5, plus(name, 1))]


@lru_cache(maxsize=256)
def _expressions_of(names: tuple[str, ...]) -> list[tuple[float, Expression]]:
    found: list[tuple[float, Expression]] = []
    for name in reversed(names):
        double, power = Operation("*", 2, name), Operation("^", 2, name)
        found += _multiples(name)
        rare = [plus(name, -2), plus(double, -1), plus(double, 1), Operation("*", 3, name), power]
        rare += [
            plus(power, -1),
            Operation("*", name, name),
            pairs_of(name),
            Operation("/", name, 2),
        ]
        found += [(2.5, each) for each in rare]
    found += [(2.2, Operation(sign, *pair)) for pair in combinations(names, 2) for sign in "+*"]
    found += [(3, Operation("-", *pair)) for pair in permutations(names, 2)]
    return sorted(found, key=lambda each: each[0])


class LineShapes:
    def __init__(self) -> None:
        self.numbers = count()

    def field(self, length: Span | None = None, *, has_spaces: bool = False) -> Field:
        return Field(f"f{next(self.numbers)}", Unknown(has_spaces), length)

    def fields(self, number: int) -> tuple[Field, ...]:
        return tuple(self.field() for _ in range(number))

    def propose(self, seen: Seen) -> list[tuple[float, Line]]:
        """The likeliest layouts with their costs. There is always one."""
        lines = [tokens for tokens, _ in seen]
        counts = {tokens.count for tokens in lines}
        wordy = not all(all(tokens.numeric) for tokens in lines)
        if wordy and any(tokens.oddly_spaced for tokens in lines) and len(counts) > 1:
            return [(3.5, Line((self.field(has_spaces=True),)))]
        found = list(self._counted_lists(seen)) if counts != {1} and counts != {0} else []
        if len(counts) == 1:
            width = lines[0].count
            fields = self.fields(width) if width <= MAX_FIELDS else (self.field(exactly(width)),)
            # A length that never varies is seldom given, unless there is little to go by.
            found = [(cost + (len(seen) > 3), line) for cost, line in found]
            found.append((1 + 0.05 * min(width, 10) + _mixture(lines, width), Line(fields)))
        elif counts == {0, 1} and wordy:
            found.append((3, Line((self.field(has_spaces=True),))))
        elif not found:
            found.append(self._free_list(lines, wordy))
        return sorted(found, key=lambda each: each[0])[:2]

    def _counted_lists(self, seen: Seen) -> Iterator[tuple[float, Line]]:
        """Lists whose length is given earlier, or by one of the few fields before them."""
        lines = [tokens for tokens, _ in seen]
        fewest = min(tokens.count for tokens in lines)
        outer = defaultdict(list)
        for cost, expression in length_expressions([scope for _, scope in seen]):
            outer[_length(expression, seen[0][1])].append((cost, expression))
        for before in range(min(fewest, 4) + 1):
            head = self.fields(before)
            for after in range(min(fewest - before, 1) + 1):
                others = before + after
                found = [
                    (cost, expression)
                    for cost, expression in outer[lines[0].count - others]
                    if all(
                        _length(expression, scope) == each.count - others for each, scope in seen
                    )
                ]
                found += [
                    (cost, expression)
                    for at, field in enumerate(head)
                    for cost, expression in _multiples(field.name)
                    if all(
                        _length(expression, {field.name: each.integer(at)}) == each.count - others
                        for each in lines
                    )
                ]
                if found:
                    cost, expression = min(found, key=lambda each: each[0])
                    line = Line((*head, self.field(exactly(expression)), *self.fields(after)))
                    yield 1 + cost + 0.6 * (before + 2 * after) + _mixture(lines, before), line

    def _free_list(self, lines: Sequence[Tokens], wordy: bool) -> tuple[float, Line]:
        fewest = min(min(tokens.count for tokens in lines), MAX_FIELDS - 1)
        kinds = {kind for tokens in lines for kind in tokens.numeric[fewest:]}
        # Leading fields are those of another kind than the list's elements.
        before = max(
            (
                position + 1
                for position in range(fewest)
                if len(own := {tokens.numeric[position] for tokens in lines}) == 1 and own != kinds
            ),
            default=0,
        )
        after = int(fewest > before and len({tokens.last for tokens in lines}) == 1)
        fields = (*self.fields(before), self.field(ANY_LENGTH), *self.fields(after))
        return (5 if wordy else 7) + 3 * (len(kinds) > 1) - 2 * after, Line(fields)

    def forms(self, seen: Seen) -> tuple[float, Choice] | None:
        """Lines in several forms, if their first word tells how they go on."""
        groups: dict[str, list[tuple[Tokens, Scope]]] = defaultdict(list)
        for tokens, scope in seen:
            if not tokens.count or len(groups) > MAX_FORMS:
                return None
            groups[tokens.head[0]].append((tokens, scope))
        if not 1 < len(groups) <= min(MAX_FORMS, len(seen) // 2):
            return None
        if any(NUMERIC.fullmatch(word) and len(word) > 1 for word in groups):
            return None
        habits = {_habits([tokens for tokens, _ in group]) for group in groups.values()}
        same_layout = len({layout for layout, _ in habits}) == 1
        if same_layout and (len(groups) > 5 or len({each for _, each in habits if each}) < 2):
            return None
        costs, forms = [], []
        for word, group in sorted(groups.items()):
            cost, line = self.propose(group)[0]
            keyword = Field(f"f{next(self.numbers)}", Word((word,)))
            first = line.fields[0]
            rest = line.fields if first.count or first.kind != Unknown() else line.fields[1:]
            if first.count and first.count.exact:
                rest = (self.field(exactly(plus(first.count.low, -1))), *rest[1:])
            if any(each.count and first.name in each.count.names for each in rest):
                rest = self.fields(group[0][0].count - 1)
            costs.append(cost)
            forms.append(Line((keyword, *rest)))
        return max(costs) + (-0.1 if same_layout else 1.5), Choice(tuple(forms))


def _length(expression: Expression, scope: Scope) -> int | None:
    try:
        length: int | None = evaluate(expression, scope)
    except MisfitError:
        return None
    return length


def _mixture(lines: Sequence[Tokens], width: int) -> float:
    """A cost for columns that hold both numbers and words."""
    kinds = {tokens.numeric[:width] for tokens in lines}
    return 3 if len(kinds) > 1 else 0


def _habits(lines: Sequence[Tokens]) -> tuple[frozenset[tuple[bool, ...]], tuple[bool, ...]]:
    """The layouts of a form's lines, and which of its numbers are never above the next."""
    layouts = frozenset(tokens.numeric[1:] for tokens in lines)
    if len(layouts) > 1 or len(lines) < 20:
        return layouts, ()
    return layouts, tuple(
        all((tokens.integer(at) or 0) <= (tokens.integer(at + 1) or 0) for tokens in lines)
        for at in range(1, len(lines[0].head) - 1)
    )
