"""Searches for the layouts that explain all the inputs: their lines, lists and repeats.

It walks the inputs in step, always extending the cheapest explanation so far.
"""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice
from math import inf
from typing import Literal

from app.inputs.expressions import MisfitError, evaluate
from app.inputs.grammar import Block, Choice, Line, Repeat, Span, Statement, exactly
from app.inputs.learner.line_shapes import ANY_LENGTH, LineShapes, Tokens, length_expressions
from app.inputs.learner.surveying import Survey, TooLongError
from app.inputs.records import Scope

TERMINATOR = re.compile(r"(0|-1|0\.0+)( \1)*|[^\w\s]{1,3}|[A-Za-z]{1,12}|")
# In lines looked at.
MAX_WORK = 600_000
MAX_DEPTH = 2
MAX_STATEMENTS = 24
MAX_BODIES = 60
MAX_LAYOUTS = 8
LINES_PER_REPEAT = 300
# Layouts that cost this much more than the best are still compared by their values.
SLACK = 1.8
REPEAT_COST, FIXED_COST, UNTIL_COST, TO_END_COST = 1, 2.2, 3.5, 9


class Document:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self._tokens: dict[int, Tokens] = {}

    def tokens(self, position: int) -> Tokens:
        if position not in self._tokens:
            line = self.lines[position] if position < len(self.lines) else ""
            self._tokens[position] = Tokens.of(line)
        return self._tokens[position]

    def lines_from(self, position: int) -> Iterator[str]:
        return map(self.lines.__getitem__, range(position, len(self.lines)))

    @cached_property
    def terminators(self) -> dict[str, list[int]]:
        """Where each line stands that could end a repeat."""
        found: dict[str, list[int]] = {}
        for position, line in enumerate(self.lines):
            if len(line) < 20 and TERMINATOR.fullmatch(text := line.strip()):
                found.setdefault(text, []).append(position)
        return found


@dataclass(frozen=True)
class Cursor:
    document: Document
    position: int
    scope: Scope

    @property
    def left(self) -> int:
        return len(self.document.lines) - self.position

    def moved(self, lines: int) -> "Cursor":
        return Cursor(self.document, self.position + lines, self.scope)


Step = tuple[float, Statement, list[Cursor]]
# How a repeat of several lines ends, and what that costs.
Ending = Literal["count", "terminator", "end"]
NESTING_COSTS: dict[Ending, float] = {"count": 2.5, "terminator": 5, "end": 7.5}


@dataclass(order=True)
class _State:
    cost: float
    number: int
    block: Block = field(compare=False)
    cursors: list[Cursor] = field(compare=False)
    # Repeats of several lines are dear to look for, so the state returns for them later.
    nesting: Ending | None = field(compare=False, default=None)


def find_layouts(documents: Sequence[Document]) -> list[tuple[float, Block]]:
    """The cheapest layouts with their costs, the best first."""
    search = _Search()
    found: dict[str, tuple[float, Block]] = {}
    cursors = [Cursor(document, 0, {}) for document in documents]
    # A layout without nesting is quickly found, and its cost bounds the search for the others.
    for max_depth in (0, MAX_DEPTH):
        search.max_depth, search.work = max_depth, 0
        for state in search.explore(cursors, 0, 0):
            if all(cursor.left <= 0 for cursor in state.cursors):
                found.setdefault(_outline(state.block), (state.cost, state.block))
                search.ceiling = min(search.ceiling, state.cost + SLACK)
    layouts = sorted(found.values(), key=lambda each: each[0])
    return [each for each in layouts[:MAX_LAYOUTS] if each[0] <= search.ceiling]


def _outline(block: Block) -> str:
    """The same for layouts that differ only in their fields' names."""
    numbers: dict[str, str] = {}
    return re.sub(
        r"'f\d+'", lambda name: numbers.setdefault(name[0], f"#{len(numbers)}"), repr(block)
    )


class _Search:
    def __init__(self) -> None:
        self.shapes = LineShapes()
        self.work = self.max_depth = 0
        # No layout that costs more is wanted.
        self.ceiling = inf

    def explore(self, cursors: list[Cursor], depth: int, spent: float) -> Iterator[_State]:
        """Yields ways to read on from the cursors. Their costs include what was `spent` before."""
        numbers = count(1)
        heap = [_State(spent, 0, (), cursors)]
        visits: Counter[tuple[int, ...]] = Counter()
        while heap and self.work < MAX_WORK and heap[0].cost <= self.ceiling:
            state = heapq.heappop(heap)
            if state.nesting:
                steps = self.nested_repeats(state, depth)
            else:
                positions = tuple(cursor.position for cursor in state.cursors)
                visits[positions] += 1
                if depth and state.block:
                    yield state
                ended = all(cursor.left <= 0 for cursor in state.cursors)
                if ended or visits[positions] > 3 or len(state.block) >= MAX_STATEMENTS:
                    continue
                if depth < self.max_depth and (state.block or not depth):
                    for ending, cost in NESTING_COSTS.items():
                        later = replace(
                            state, cost=state.cost + cost, number=next(numbers), nesting=ending
                        )
                        heapq.heappush(heap, later)
                steps = self.steps(state, depth)
            for cost, statement, after in steps:
                block = (*state.block, statement)
                successor = _State(state.cost + cost, next(numbers), block, after)
                heapq.heappush(heap, successor)
                if not depth:
                    yield successor

    def steps(self, state: _State, depth: int) -> Iterator[Step]:
        cursors = state.cursors
        self.work += 300 + 10 * len(cursors)
        seen = [(cursor.document.tokens(cursor.position), cursor.scope) for cursor in cursors]
        for cost, line in self.shapes.propose(seen):
            # Only an empty list can be missing from the end of an input.
            if all(cursor.left > 0 for cursor in cursors) or _may_be_empty(line):
                yield cost, line, [_past(line, cursor) for cursor in cursors]
        for cost, span, until, lengths in self.row_counts(cursors, depth, bool(state.block)):
            if state.cost + cost + 1 > self.ceiling:
                continue
            for line_cost, row in self.rows(cursors, lengths):
                extra = until is not None
                after = [each.moved(n + extra) for each, n in zip(cursors, lengths, strict=True)]
                yield cost + line_cost, Repeat(span, (row,), until), after

    def row_counts(
        self, cursors: list[Cursor], depth: int, begun: bool
    ) -> Iterator[tuple[float, Span, str | None, list[int]]]:
        """Ways to say how many of the next lines are alike, and how many that is in each input."""
        for cost, expression in length_expressions([cursor.scope for cursor in cursors]):
            lengths = []
            with suppress(MisfitError):
                for cursor in cursors:
                    lengths.append(evaluate(expression, cursor.scope))
                    if not 0 <= lengths[-1] <= max(0, cursor.left + 1):
                        raise MisfitError
                if max(lengths) > (cost > 0):
                    constant = len(cursors) > 3 and len(set(lengths)) == 1
                    yield REPEAT_COST + cost + constant, exactly(expression), None, lengths
        if run := _common_run(cursors):
            yield FIXED_COST, exactly(run), None, [run] * len(cursors)
        for until in _terminators(cursors):
            lengths = [_distance(cursor, until) or 0 for cursor in cursors]
            if len(set(lengths)) > 1 or len(cursors) == 1:
                yield UNTIL_COST + 2 * (not begun and depth > 0), ANY_LENGTH, until, lengths
        if not depth:
            yield TO_END_COST, ANY_LENGTH, None, [max(0, cursor.left) for cursor in cursors]

    def rows(self, cursors: list[Cursor], lengths: list[int]) -> list[tuple[float, Line | Choice]]:
        def some_lines(most: int) -> list[tuple[Tokens, Scope]]:
            each = max(3, most // len(cursors))
            seen = [
                (cursor.document.tokens(cursor.position + offset), cursor.scope)
                for cursor, length in zip(cursors, lengths, strict=True)
                if length
                for offset in {*range(0, length, length // each + 1), length - 1}
            ]
            self.work += 100 + len(seen)
            return seen

        if not (seen := some_lines(LINES_PER_REPEAT)):
            return []
        found: list[tuple[float, Line | Choice]] = [*self.shapes.propose(seen)]
        # A rare form must not be missed.
        if self.shapes.forms(seen) and (choice := self.shapes.forms(some_lines(10_000))):
            found.append(choice)
        overruns = any(n > max(0, each.left) for each, n in zip(cursors, lengths, strict=True))
        return [each for each in found if not overruns or _may_be_empty(each[1])]

    def nested_repeats(self, state: _State, depth: int) -> Iterator[Step]:
        """Repeats of several lines. A body is learned from first rows, then tried on all rows."""
        cursors, spent = state.cursors, state.cost
        # The ways to count, by the inputs that then have a first row.
        ways: dict[tuple[int, ...], list[tuple[float, Span, str | None]]] = {}

        def offer(
            cost: float, span: Span, until: str | None, lengths: Sequence[int | None]
        ) -> None:
            if active := tuple(at for at, length in enumerate(lengths) if length):
                ways.setdefault(active, []).append((cost, span, until))

        scopes = [cursor.scope for cursor in cursors]
        for cost, expression in length_expressions(scopes) if state.nesting == "count" else ():
            lengths = [evaluate(expression, cursor.scope) for cursor in cursors if cost < 1]
            room = all(0 <= n <= each.left for each, n in zip(cursors, lengths, strict=False))
            if room and max(lengths, default=0) > 1:
                offer(cost, exactly(expression), None, lengths)
        for line in _terminators(cursors) if state.nesting == "terminator" else ():
            offer(0, ANY_LENGTH, line, [_distance(each, line) for each in cursors])
        if state.nesting == "end" and not depth:
            offer(0, ANY_LENGTH, None, [max(0, each.left) for each in cursors])
        for active, options in ways.items():
            least = spent + min(cost for cost, _, _ in options)
            bodies = self.explore([cursors[at] for at in active], depth + 1, least)
            for body in islice(bodies, MAX_BODIES // (1 + 3 * depth)):
                if len(body.block) == 1 and not isinstance(body.block[0], Repeat):
                    continue
                for cost, span, until in options:
                    repeat, total = Repeat(span, body.block, until), cost + body.cost - least
                    if spent + total <= self.ceiling and (
                        after := self.past_repeat(repeat, cursors)
                    ):
                        yield total, repeat, after

    def past_repeat(self, repeat: Repeat, cursors: list[Cursor]) -> list[Cursor] | None:
        after, most_rows = [], 0
        for cursor in cursors:
            lines = _Counted(cursor.document.lines_from(cursor.position))
            reader = Survey(lines, MAX_WORK)
            reader.scope = dict(cursor.scope)
            try:
                most_rows = max(most_rows, len(reader.block((repeat,))[repeat]))
            except (MisfitError, TooLongError):
                return None
            finally:
                self.work += 2 * lines.count
            if reader.missing > 1:
                return None
            after.append(cursor.moved(lines.count - (reader.next is not None)))
        return after if most_rows > 1 else None


class _Counted(Iterator[str]):
    def __init__(self, lines: Iterator[str]) -> None:
        self.lines, self.count = lines, 0

    def __next__(self) -> str:
        line = next(self.lines)
        self.count += 1
        return line


def _may_be_empty(line: Line | Choice) -> bool:
    return (
        isinstance(line, Line)
        and len(line.fields) == 1
        and bool((count := line.fields[0].count) and count.names)
    )


def _past(line: Line, cursor: Cursor) -> Cursor:
    """The cursor after the line, knowing the integers that the line begins with."""
    tokens, scope = cursor.document.tokens(cursor.position), dict(cursor.scope)
    for position, each in enumerate(line.fields[: len(tokens.head)]):
        if each.count or getattr(each.kind, "has_spaces", False):
            break
        scope[each.name] = tokens.integer(position)
    return Cursor(cursor.document, cursor.position + 1, scope)


def _common_run(cursors: list[Cursor]) -> int | None:
    """How many lines of one layout come next, if it is the same several in every input."""
    runs = set()
    for cursor in cursors:
        first, run = cursor.document.tokens(cursor.position), 1
        while run < min(cursor.left, 101):
            tokens = cursor.document.tokens(cursor.position + run)
            if (tokens.count, tokens.numeric) != (first.count, first.numeric):
                break
            run += 1
        runs.add(run)
        if len(runs) > 1:
            return None
    return run if (3 if first.numeric == (False,) else 4) <= run <= 100 else None


def _distance(cursor: Cursor, until: str | None) -> int | None:
    """The number of lines before the next such line."""
    positions = cursor.document.terminators.get(until, []) if until is not None else []
    return next((each - cursor.position for each in positions if each >= cursor.position), None)


def _terminators(cursors: list[Cursor]) -> list[str]:
    shared = (
        text
        for text in islice(cursors[0].document.terminators, 200)
        if all(_distance(cursor, text) is not None for cursor in cursors)
    )
    return list(islice(shared, 3))
