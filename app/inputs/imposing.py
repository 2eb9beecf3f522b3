"""Changes freshly drawn values so that conditions and facts hold of them.

Each step does its best. The whole input is checked afterwards, and drawn again if it fails.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from app.inputs.checking import subject_of
from app.inputs.expressions import MisfitError, Operation, evaluate
from app.inputs.facts import Subject, border_of, is_square
from app.inputs.grammar import GRAPH_FACTS, ORDERS, Fact, Grammar, Line, Number, String
from app.inputs.graphs import random_edges, random_parents
from app.inputs.reading import value_of
from app.inputs.records import Cell, Record, Scope, cells_of
from app.inputs.styles import Style

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
MAX_REDRAWS = 40


def meet_conditions(
    grammar: Grammar, line: Line, record: Record, scope: Scope, style: Style
) -> None:
    """Swaps two numbers that are in the wrong order, or else draws one of them again."""
    own = {
        field.name: field.kind
        for field in line.fields
        if isinstance(field.kind, Number) and field.name not in grammar.sizes
    }
    for condition in line.conditions * 3:
        if evaluate(condition, scope):
            continue
        sign, left, right = condition.sign, condition.left, condition.right
        if isinstance(right, str) and right in own:
            sign, left, right = MIRRORED[sign], right, left
        if not isinstance(left, str) or left not in own:
            continue
        kind, other = own[left], evaluate(right, scope)
        if isinstance(right, str) and own.get(right) == kind and other != scope[left]:
            record[right] = scope[right] = scope[left]
            record[left] = scope[left] = other
            continue
        low, high = kind.span.limits(scope)
        if sign == "!=":
            sign = ">" if other <= low or (other < high and style.rng.random() < 0.5) else "<"
        gap = 0 if kind.digits or "=" in sign else 1
        low = low if "<" in sign else max(low, other + gap)
        high = high if ">" in sign else min(high, other - gap)
        if low <= high and (kind.digits or isinstance(other, int)):
            record[left] = scope[left] = style.number(kind, low, high)


class Imposer:
    def __init__(self, grammar: Grammar, rng: Random, size: int) -> None:
        self.grammar, self.rng, self.size = grammar, rng, size

    def impose(self, facts: Sequence[Fact], record: Record, scope: Scope) -> None:
        """Makes the facts of one block hold, in an order in which they seldom undo each other."""
        self.scope = scope
        subjects = {fact: subject_of(self.grammar, fact, record, scope) for fact in facts}
        graphs = {fact.fields: fact for fact in facts if fact.name in GRAPH_FACTS}
        for ends, fact in graphs.items():
            self._graph(subjects[fact], {each.name for each in facts if each.fields == ends})
        borrowed = {name for fact in facts if fact.source for name in fact.fields}
        for fact, subject in subjects.items():
            if fact.source:
                self._among(subject_of(self.grammar, fact, record, scope))
            elif fact.name in ("permutation", "parents"):
                self._numbering(fact.name, subject)
            elif (
                fact.name == "distinct"
                and fact.fields not in graphs
                and not borrowed >= set(fact.fields)
            ):
                self._distinct(subject)
            elif fact.name == "balanced":
                self._balanced(subject)
        moved = set()
        for fact in facts:
            if fact.name in ORDERS:
                path = self.grammar.path(fact)
                rows = record[path[0]] if len(path) == 1 and path not in moved else None
                self._order(ORDERS[fact.name], subject_of(self.grammar, fact, record, scope), rows)
                moved.add(path)
        for name in dict.fromkeys(fact.fields[0] for fact in facts):
            self._place([(each, subjects[each]) for each in facts if each.fields[0] == name])

    def _graph(self, subject: Subject, traits: set[str]) -> None:
        source, target = (field.name for field in subject.fields)
        conditions = self.grammar.line_of[target].conditions
        signs = {each.sign for each in conditions if each == Operation(each.sign, source, target)}
        traits |= {"loopless"} if signs & {"<", ">", "!="} else set()
        traits |= {"rising"} if signs - {"!="} else set()
        if signs & {">", ">="}:
            source, target = target, source
        rows = [row for row in subject.rows if source in row]
        edges = random_edges(self.rng, subject.high - subject.low + 1, len(rows), traits)
        for row, edge in zip(rows, edges, strict=True):
            row[source], row[target] = edge[0] + subject.low, edge[1] + subject.low

    def _among(self, subject: Subject) -> None:
        """Mostly avoids using a name twice in a row, or the same names in two rows."""
        columns = [cells_of(subject.rows, field.name) for field in subject.fields]
        tries = 8 if self.rng.random() < 0.8 else 1
        seen: set[frozenset[str]] = set()
        for cells in zip(*columns, strict=False):
            if not subject.pool:
                raise MisfitError
            for _ in range(tries):
                names = self.rng.choices(subject.pool, k=len(cells))
                if len(set(names)) == len(names) and frozenset(names) not in seen:
                    break
            seen.add(frozenset(names))
            _store(cells, names)

    def _numbering(self, name: str, subject: Subject) -> None:
        cells = cells_of(subject.rows, subject.fields[0].name)
        if name == "parents":
            values = random_parents(self.rng, len(cells) + 1)
        else:
            values = list(range(len(cells)))[:: self.rng.choice((1, -1))]
            if self.rng.random() < 0.85:
                self.rng.shuffle(values)
        _store(cells, [subject.low + value for value in values])

    def _distinct(self, subject: Subject) -> None:
        columns = [cells_of(subject.rows, field.name) for field in subject.fields]
        if len(columns) == 1:
            return self._distinct_cells(subject, columns[0])
        seen = set()
        for cells in zip(*columns, strict=False):
            row = cells[0][0]
            for attempt in range(MAX_REDRAWS):
                if (values := tuple(row[name] for _, name in cells)) not in seen:
                    break
                scope, style = self.scope | row, self._wider_style(attempt)
                for field in subject.fields:
                    row[field.name] = scope[field.name] = style.value(field.kind, scope)
                line = self.grammar.line_of[subject.fields[-1].name]
                meet_conditions(self.grammar, line, row, scope, style)
            else:
                raise MisfitError
            seen.add(values)
        return None

    def _distinct_cells(self, subject: Subject, cells: Sequence[Cell]) -> None:
        kind = subject.fields[0].kind
        seen: set[Any] = set()
        repeated = []
        for holder, key in cells:
            if holder[key] in seen:
                repeated.append((holder, key))
            seen.add(holder[key])
        if repeated and isinstance(kind, Number) and not kind.digits:
            # Stays near the values that were drawn, to keep their style.
            reach = len(cells) + 1
            near = range(
                max(subject.low, min(seen) - reach), min(subject.high, min(seen) + reach) + 1
            )
            unused = [each for each in near if each not in seen and (each or not kind.nonzero)]
            if len(unused) < len(repeated):
                raise MisfitError
            return _store(repeated, self.rng.sample(unused, len(repeated)))
        for holder, key in repeated:
            draws = (self._wider_style(n).value(kind, self.scope) for n in range(MAX_REDRAWS))
            holder[key] = next((each for each in draws if each not in seen), None)
            if holder[key] is None:
                raise MisfitError
            seen.add(holder[key])
        return None

    def _wider_style(self, attempt: int) -> Style:
        return Style(self.rng, self.size + attempt // 4, "small" if attempt < 4 else "uniform")

    def _order(self, sign: str, subject: Subject, rows: list[Record] | None) -> None:
        """Moves whole `rows` where it can, so that what holds within each row stays true."""
        columns = [cells_of(subject.rows, field.name) for field in subject.fields]
        cells = [cell for row in zip(*columns, strict=False) for cell in row]
        if "=" not in sign:
            self._distinct_cells(subject, cells)
        field, falling = subject.fields[0], ">" in sign
        if rows and len(columns) == 1 and not field.count and len(cells) == len(rows):
            rows.sort(key=lambda row: row[field.name], reverse=falling)
        else:
            _store(cells, sorted((holder[key] for holder, key in cells), reverse=falling))

    def _balanced(self, subject: Subject) -> None:
        opening, closing = tuple(subject.argument or "()")
        for holder, key in cells_of(subject.rows, subject.fields[0].name):
            letters, depth = list(holder[key]), 0
            places = [at for at, each in enumerate(letters) if each in (opening, closing)]
            for done, at in enumerate(places):
                opens = not depth or (depth < len(places) - done and self.rng.random() < 0.5)
                letters[at] = opening if opens else closing
                depth += 1 if opens else -1
            holder[key] = "".join(letters)

    def _place(self, facts: Sequence[tuple[Fact, Subject]]) -> None:
        """Meets the facts about where one field's characters or elements stand."""
        facts = [each for each in facts if each[0].argument or each[0].name == "symmetric"]
        facts = [each for each in facts if each[0].name != "balanced"]
        if not facts:
            return
        subject = facts[0][1]
        field, spelt = subject.fields[0], subject.of_characters
        rows = [row for row in subject.rows if field.name in row]
        matrix = [
            list(row[field.name]) if spelt or field.count else [row[field.name]] for row in rows
        ]
        unique = {fact.argument for fact, _ in facts if fact.name == "once"}
        self._remove({value_of(each, field.kind) for each in unique if each}, matrix, subject)
        fixed: set[tuple[int, int]] = set()
        for fact, _ in sorted(facts, key=lambda each: each[0].name in ("once", "contains")):
            if fact.argument is None:
                _mirror(matrix)
                continue
            value = value_of(fact.argument, field.kind)
            for y, x in self._places(fact, value, matrix, fixed):
                matrix[y][x] = value
                fixed.add((y, x))
        for row, cells in zip(rows, matrix, strict=True):
            row[field.name] = "".join(cells) if spelt else cells if field.count else cells[0]

    def _remove(self, values: set[Any], matrix: list[list[Any]], subject: Subject) -> None:
        if not values:
            return
        kind = subject.fields[0].kind
        others = [cell for row in matrix for cell in row if cell not in values]
        if not others and isinstance(kind, String) and subject.of_characters:
            others = [each for each in kind.alphabets[-1] if each not in values]
        elif not others:
            draws = [self._wider_style(n).value(kind, self.scope) for n in range(8)]
            others = [each for each in draws if each not in values]
        for row in matrix if others else ():
            spare = self.rng.choices(others, k=len(row))
            row[:] = [new if old in values else old for old, new in zip(row, spare, strict=True)]

    def _places(
        self, fact: Fact, value: Any, matrix: list[list[Any]], fixed: set[tuple[int, int]]
    ) -> list[tuple[int, int]]:
        if fact.name == "border":
            return border_of(matrix)
        if fact.name == "diagonal":
            return [(at, at) for at in range(len(matrix))] if is_square(matrix) else []
        if not (filled := [y for y, row in enumerate(matrix) if row]):
            return []
        if fact.name in ("first", "last"):
            return [
                (filled[0], 0)
                if fact.name == "first"
                else (filled[-1], len(matrix[filled[-1]]) - 1)
            ]
        for y in filled:
            if value in matrix[y]:
                return [(y, matrix[y].index(value))]
        for y in self.rng.choices(filled, k=MAX_REDRAWS):
            if (place := (y, self.rng.randrange(len(matrix[y])))) not in fixed:
                return [place]
        return []


def _store(cells: Sequence[Cell], values: Sequence[Any]) -> None:
    for (holder, key), value in zip(cells, values, strict=True):
        holder[key] = value


def _mirror(matrix: list[list[Any]]) -> None:
    if is_square(matrix):
        for y, row in enumerate(matrix):
            row[:y] = [above[y] for above in matrix[:y]]
