"""Finds the conditions and facts that hold in every input."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

from app.inputs.expressions import COMPARISONS, Operation, evaluate
from app.inputs.facts import RULES, Subject
from app.inputs.grammar import Fact, Field, Number, String
from app.inputs.learner.evidence import Latitude, Occurrence, thinned
from app.inputs.learner.surveying import full_length
from app.inputs.records import Record, token_of

MAX_OCCURRENCES = 400
MAX_ROWS = 60_000
# How many comparisons must agree before they are taken for a rule.
MIN_AGREEMENTS = 8
# In a larger alphabet, a character that is never missing is taken for chance.
MAX_MARKS = 5
BRACKETS = ("()", "[]", "{}")


def comparison(rows: Sequence[Record], left: str, right: str, latitude: Latitude) -> str | None:
    """The sign that always holds between two numbers of a row, unless their ranges imply it."""
    pairs = [(row[left], row[right]) for row in thinned(rows, MAX_ROWS)]
    lefts, rights = zip(*pairs, strict=True)
    if len(pairs) < MIN_AGREEMENTS or max(lefts) < min(rights) or min(lefts) > max(rights):
        return None
    if len(set(lefts)) == 1 or len(set(rights)) == 1:
        return None
    # About how many ties chance would have made.
    ties = sum(1 / (float(max(abs(a), abs(b))) + 1) for a, b in pairs[:2000])
    strict = latitude < Latitude.LOOSE or ties > 4
    for sign in ("==", "<", ">", "<=", ">="):
        if all(COMPARISONS[sign](a, b) for a, b in pairs):
            return sign if strict or "=" in sign else sign + "="
    alike = max(lefts) <= 2 * max(rights) and max(rights) <= 2 * max(lefts)
    return "!=" if strict and alike and ties > 1 and all(a != b for a, b in pairs) else None


def parity(rows: Sequence[Record], name: str) -> Operation | None:
    # Authors like round numbers, which say nothing about parity.
    telling = {row[name] for row in rows if row[name] % 5}
    remainders = {row[name] % 2 for row in rows}
    if len(telling) < 6 or len(remainders) > 1:
        return None
    return Operation("==", Operation("%", name, 2), remainders.pop())


def product_limit(rows: Sequence[Record], left: str, right: str) -> Operation | None:
    """Such as n*m <= 10^6, where each of the two can be large but never both."""
    product = Operation("*", left, right)
    most = max(evaluate(product, row) for row in rows)
    each = [max(row[name] for row in rows) for name in (left, right)]
    return Operation("<=", product, most) if min(each) > 1000 and most <= 10 * max(each) else None


class FactFinder:
    """Tests facts about the fields of some rows, on all the places where such rows stand."""

    def __init__(self, occurrences: Sequence[Occurrence], latitude: Latitude) -> None:
        self.occurrences = thinned(occurrences, MAX_OCCURRENCES)
        self.latitude = latitude

    def subjects(
        self, fields: Sequence[Field], argument: str | None = None, *, whole: bool = False
    ) -> Iterator[Subject]:
        kind = fields[0].kind
        for each in self.occurrences:
            if not whole or each.is_whole(fields[0].name):
                subject = Subject(each.rows, fields, argument)
                if isinstance(kind, Number) and kind.span.names <= each.scope.keys():
                    subject.low, subject.high = kind.span.limits(each.scope)
                yield subject

    def holds(
        self, name: str, fields: Sequence[Field], argument: str | None = None, *, whole: bool = True
    ) -> bool:
        """`whole` leaves out the inputs that were read in part, where the fact needs all values."""
        agreements = places = 0
        for subject in self.subjects(fields, argument, whole=whole):
            if not RULES[name].holds(subject):
                return False
            values = subject.columns[0]
            agreements += max(
                0, sum(map(len, values)) if subject.of_characters and argument else len(values) - 1
            )
            places += 1
        if name == "tree" and places:
            # Having one edge fewer than vertices in every input is evidence enough.
            return all(
                full_length(each.rows) == subject.high - subject.low
                for each, subject in zip(self.occurrences, self.subjects(fields), strict=True)
            )
        return agreements >= MIN_AGREEMENTS and (argument is None or places >= 3)

    def about_graph(self, ends: Sequence[Field], sign: str | None) -> list[str]:
        if self.holds("tree", ends):
            return ["tree"] + ["rooted"] * (sign in (None, "!=") and self.holds("rooted", ends))
        found = ["simple"] if self.holds("simple", ends, whole=False) else []
        ordered = sign not in (None, "!=")
        if not ordered and self.holds("acyclic", ends, whole=False):
            found.append("acyclic")
        if self.holds("connected", ends):
            found.append(
                "rooted" if "acyclic" in found and self.holds("rooted", ends) else "connected"
            )
        if "simple" not in found and self.holds("distinct", ends, whole=False):
            found += ["distinct"] + ["directed"] * (sign == "!=" and "acyclic" not in found)
        return found

    def about_values(self, field: Field) -> list[Fact]:
        """Order and uniqueness."""
        if len({value for each in self.occurrences for value in each.values(field.name)}) < 2:
            return []
        found = []
        kind = field.kind
        if isinstance(kind, Number) and not kind.digits and isinstance(kind.span.low, int):
            if self.holds("permutation", [field]):
                found.append("permutation")
            elif kind.span.names and self._is_parent_array(field):
                found.append("parents")
        unique = self._is_unique([field])
        for strict, weak in (("increasing", "sorted"), ("decreasing", "reversed")):
            if self.holds(weak, [field], whole=False) and self._varies(field):
                return [Fact(name, (field.name,)) for name in (*found, strict if unique else weak)]
        return [Fact(name, (field.name,)) for name in found or ["distinct"] * unique]

    def about_rows(self, fields: Sequence[Field], unique: set[str]) -> list[Fact]:
        """What holds of neighbouring fields together, such as points or intervals."""
        for pair in pairwise(fields):
            if all(isinstance(field.kind, Number) for field in pair):
                for name in ("increasing", "sorted"):
                    if self.holds(name, pair, whole=False) and self._varies(pair[0]):
                        return [Fact(name, tuple(field.name for field in pair))]
        groups = [fields[start:end] for start, end in combinations(range(len(fields) + 1), 2)]
        for group in sorted(groups, key=len):
            names = tuple(field.name for field in group)
            if len(names) > 1 and not unique.intersection(names) and self._is_unique(group):
                return [Fact("distinct", names)]
        return []

    def about_places(self, field: Field, *, is_matrix: bool) -> list[Fact]:
        """Which characters or elements stand once, on the border, and so on."""
        kind, found = field.kind, []
        spelt = isinstance(kind, String) and not field.count
        if isinstance(kind, String) and spelt:
            marks = list(kind.alphabets[-1]) if len(kind.alphabets) == 1 else []
            found += [
                Fact("balanced", (field.name,), pair)
                for pair in BRACKETS
                if set(pair) <= set(marks) and self.holds("balanced", [field], pair)
            ]
        else:
            marks = ["0", "-1", "1"] if isinstance(kind, Number) and not kind.digits else []
        if is_matrix and self.holds("symmetric", [field]):
            found.append(Fact("symmetric", (field.name,)))
        if not self._varies(field, spelt=spelt) or any(each.name == "balanced" for each in found):
            return found
        for mark in marks:
            names = ["once"] * self.holds("once", [field], mark)
            if is_matrix:
                names += [
                    each for each in ("border", "diagonal") if self.holds(each, [field], mark)
                ][:1]
            if (spelt or field.count) and not set(names) - {"once"} and self._is_plentiful(field):
                names += [each for each in ("first", "last") if self.holds(each, [field], mark)]
            if (
                not names
                and spelt
                and self.latitude < Latitude.LOOSE
                and len(marks) <= MAX_MARKS
                and self._is_needed(field, mark, is_matrix)
            ):
                names.append("contains")
            found += [Fact(name, (field.name,), mark) for name in names]
        return found

    def _is_plentiful(self, field: Field) -> bool:
        return sum(each.is_whole(field.name) for each in self.occurrences) >= MIN_AGREEMENTS

    def _is_needed(self, field: Field, mark: str, is_matrix: bool) -> bool:
        """Whether the mark is never missing: from any grid, or although it can be rare."""
        counts = [each.occurrences() for each in self.subjects([field], mark, whole=True)]
        if len(counts) < 3 or not min(counts):
            return False
        if is_matrix and self.latitude == Latitude.SEEN:
            return True
        return counts.count(1) >= max(2, len(counts) / 10)

    def _varies(self, field: Field, *, spelt: bool = False) -> bool:
        """Whether the values differ within a place, in enough places for chance to be unlikely."""
        changes = 0
        for each in self.occurrences:
            values: Any = each.values(field.name)
            changes += len(set("".join(values)[:1000] if spelt else values)) - bool(values)
            if changes >= MIN_AGREEMENTS:
                return True
        return False

    def _is_unique(self, fields: Sequence[Field]) -> bool:
        if not self.holds("distinct", fields, whole=False):
            return False
        if self.latitude < Latitude.LOOSE:
            return True
        # About how many repeats chance would have made.
        repeats = 0.0
        for subject in self.subjects(fields):
            room = 1.0
            for column in filter(None, subject.columns):
                numeric = not isinstance(column[0], str)
                room *= (
                    float(max(column) - min(column)) + 1
                    if numeric
                    else 10.0 ** min(9, len(token_of(column[0])))
                )
            repeats += len(subject.tuples) * (len(subject.tuples) - 1) / 2 / room
        return repeats > 10

    def _is_parent_array(self, field: Field) -> bool:
        kind = field.kind
        assert isinstance(kind, Number)
        whole = [each for each in self.occurrences if each.is_whole(field.name)]
        sized = any(
            all(each.scope.get(name) == len(each.values(field.name)) + 1 for each in whole)
            for name in kind.span.names
        )
        return sized and self.holds("parents", [field]) and self._varies(field)
