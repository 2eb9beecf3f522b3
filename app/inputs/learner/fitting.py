"""Turns a layout into a model, by learning each field's kind, range and facts from its values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, pairwise
from typing import Any

from app.inputs.expressions import MisfitError, Operation, plus
from app.inputs.grammar import (
    GRAPH_FACTS,
    Block,
    Choice,
    Fact,
    Field,
    Grammar,
    Kind,
    Line,
    Number,
    Repeat,
    Span,
    Statement,
    String,
    Word,
    exactly,
    fields_in,
)
from app.inputs.learner.bounds import Sighting, constant_span, exact_length, learn_span
from app.inputs.learner.evidence import Latitude, Occurrence, Source, shareable
from app.inputs.learner.regularities import (
    MAX_OCCURRENCES,
    MIN_AGREEMENTS,
    FactFinder,
    comparison,
    parity,
    product_limit,
)
from app.inputs.learner.spelling import learn_alphabets, learn_keywords, letter_count
from app.inputs.learner.surveying import Excerpt, full_length
from app.inputs.reading import DECIMAL
from app.inputs.records import Record, cells_of, rows_under, token_of, values_of

MAX_STRINGS = 8


class Fitter:
    """Fits models to the records that one layout gives. It converts their values in place."""

    def __init__(self, layout: Block, records: Sequence[tuple[Source, Record]]) -> None:
        self.layout, self.tests = layout, len(records)
        self.grammar = Grammar(layout)
        self.places: dict[Repeat | None, list[Occurrence]] = {}
        # For each field and repeat, the integers that come before it.
        self.earlier: dict[str | Repeat, list[str]] = {}
        self.types: dict[str, type] = {}
        self._sightings: dict[tuple[str, bool, object], list[Sighting]] = {}
        self._survey(layout, None, [Occurrence(each, {}, [record]) for each, record in records], [])

    def fit(self, latitude: Latitude) -> Block:
        self.latitude, self.sizes = latitude, set(self.grammar.counts)
        return self._block(self.layout, None)

    def occurrences(self, name: str) -> list[Occurrence]:
        around = self.grammar.around[name]
        return self.places[around[-1] if around else None]

    def _survey(
        self, block: Block, owner: Repeat | None, places: list[Occurrence], names: list[str]
    ) -> None:
        self.places[owner] = places
        for statement in block:
            if isinstance(statement, Line):
                names = self._survey_line(statement, names)
            elif isinstance(statement, Choice):
                for form in statement.forms:
                    self._survey_line(form, names)
            elif isinstance(statement, Repeat):
                self.earlier[statement] = names
                inner = [
                    Occurrence(each.source, each.scope | row, row[statement])
                    for each in places
                    for row in each.rows
                ]
                self._survey(statement.body, statement, inner, names)

    def _survey_line(self, line: Line, names: list[str]) -> list[str]:
        for field in line.fields:
            self.earlier[field.name] = names
            self.types[field.name] = convert = self._type_of(field)
            for each in self.occurrences(field.name) if convert is not int else ():
                for holder, key in cells_of(each.rows, field.name):
                    holder[key] = convert(holder[key])
            if convert is int and not field.count:
                names = [*names, field.name]
        return names

    def _type_of(self, field: Field) -> type:
        values = [
            value for each in self.occurrences(field.name) for value in each.values(field.name)
        ]
        words = {value for value in values if isinstance(value, str)}
        if field.name in self.grammar.counts:
            if words:
                raise MisfitError
            return int
        if words:
            return (
                Decimal
                if all(len(each) < 50 and DECIMAL.fullmatch(each) for each in words)
                else str
            )
        # Digits whose number is given, such as the rows of a grid.
        if values and not field.count and min(values) >= 0 and max(values) > 99:
            lengths = self._sight(
                field.name, _digit_count, by_row=self._has_local_names(field.name)
            )
            if len(lengths) > 2 and exact_length(lengths, self._limiting_names(field.name)):
                return str
        return int

    def _has_local_names(self, name: str) -> bool:
        """Whether numbers in the field's own block may bound it. In a plain row they do not."""
        around, field = self.grammar.around[name], self.grammar.fields[name]
        if not around:
            return True
        body = around[-1].body
        is_plain = len(body) == 1 and not field.count and self.types.get(name) is not str
        return not is_plain and self.earlier[name] != self.earlier[around[-1]]

    def _limiting_names(self, name: str) -> list[str]:
        return self.earlier[name if self._has_local_names(name) else self.grammar.around[name][-1]]

    def _sight(
        self, name: str, measure: Callable[[Any], Any] | None = None, *, by_row: bool
    ) -> list[Sighting]:
        key = name, by_row, measure
        if key not in self._sightings:
            found = self._sightings[key] = []
            for each in self.occurrences(name):
                parts = (
                    (Occurrence(each.source, each.scope | row, [row]) for row in each.rows)
                    if by_row
                    else (each,)
                )
                for part in parts:
                    values = part.values(name)
                    if values := list(map(measure, values)) if measure else values:
                        found.append(Sighting(part.scope, min(values), max(values)))
        return self._sightings[key]

    def _block(self, block: Block, owner: Repeat | None) -> Block:
        fitted: list[Statement] = []
        # Backwards, since only its later use shows that a number is a size.
        for statement in reversed(block):
            if isinstance(statement, Line):
                line = self._line(statement, owner)
                fitted[:0] = [line, *self._line_facts(line, owner)]
            elif isinstance(statement, Choice):
                fitted.insert(0, self._choice(statement, owner))
            elif isinstance(statement, Repeat):
                fitted[:0] = self._repeat(statement)
        return (*fitted, *self._references(tuple(fitted), owner))

    def _references(self, block: Block, owner: Repeat | None) -> Iterator[Fact]:
        """Finds strings that only repeat the names which an earlier list or repeat gave."""
        depth = len(self.grammar.around[owner]) + 1 if owner else 0
        rows = [row for each in self.places[owner] for row in each.rows][:MAX_OCCURRENCES]
        strings = [each.name for each in fields_in(block) if isinstance(each.kind, String)]
        found: dict[tuple[Line, str], list[str]] = {}

        def names(row: Record, name: str) -> list[str] | None:
            """None if the input was read in part."""
            path = self.grammar.around[name][depth:]
            partial = isinstance(row.get(path[0] if path else name), Excerpt)
            return None if partial else values_of(rows_under(row, path), name)

        for source, name in combinations(strings[:MAX_STRINGS], 2):
            line = self.grammar.line_of[name]
            if line is self.grammar.line_of[source] or any(name in each for each in found.values()):
                continue
            pairs = [(names(row, name) or [], names(row, source)) for row in rows]
            whole = [(used, given) for used, given in pairs if given is not None]
            varied = len({word for used, _ in whole for word in used if len(word) > 1})
            if varied >= MIN_AGREEMENTS and all(set(used) <= set(given) for used, given in whole):
                found.setdefault((line, source), []).append(name)
        for (_, source), users in found.items():
            yield Fact("among", tuple(users), source=source)

    def _choice(self, choice: Choice, owner: Repeat | None) -> Choice:
        used = (
            (each.source, {row[choice].keywords[0] for row in each.rows})
            for each in self.places[owner]
        )
        allowed = shareable(used, self.tests)
        forms = [self._line(form, owner) for form in choice.forms if form.keywords[0] in allowed]
        if not forms:
            raise MisfitError
        return Choice(tuple(forms))

    def _repeat(self, repeat: Repeat) -> list[Statement]:
        places = self.places[repeat]
        if repeat.until and repeat.until.isalpha():
            used = ((each.source, [repeat.until or ""]) for each in places)
            if not shareable(used, self.tests):
                raise MisfitError
        count = repeat.count if repeat.count.exact else self._free([each.rows for each in places])
        body = self._block(repeat.body, repeat)
        lines = [each for each in body if not isinstance(each, Fact)]
        facts: list[Fact] = []
        if len(lines) == 1 and isinstance(lines[0], Line):
            line, facts = self._edges(lines[0], repeat)
            facts += self._row_facts(line, repeat, facts)
            body = (line, *body[1:])
        elif isinstance(lines[0], Line) and not self.sizes.intersection(
            field.name for field in lines[0].fields
        ):
            facts = self._row_facts(lines[0], repeat, [])
        return [Repeat(count, body, repeat.until), *facts]

    def _free(self, lists: Sequence[Sequence[Any]]) -> Span:
        """The range of a length that the input does not give. It is never exact."""
        lengths = list(map(full_length, lists)) or [0]
        span = constant_span(min(lengths), max(lengths), self.latitude, is_size=True)
        return Span(min(1, max(lengths) - 1), span.high) if span.exact and max(lengths) else span

    def _line(self, line: Line, owner: Repeat | None) -> Line:
        rows = [
            row
            for each in self.places[owner]
            for row in each.rows
            if line.fields and line.fields[0].name in row
        ]
        if line.fields and not rows:
            raise MisfitError
        fields = []
        for field in line.fields:
            count = field.count
            if count and not count.exact:
                count = self._free([row[field.name] for row in rows])
            fields.append(Field(field.name, self._kind(field), count))
        return Line(tuple(fields), tuple(self._conditions(fields, rows)))

    def _kind(self, field: Field) -> Kind:
        name = field.name
        if isinstance(field.kind, Word):
            return field.kind
        by_row = self._has_local_names(name)
        names = self._limiting_names(name)
        if self.types[name] is str:
            return self._text_kind(name, names, by_row)
        if not (sightings := self._sight(name, by_row=by_row)):
            raise MisfitError
        low, high = min(each.low for each in sightings), max(each.high for each in sightings)
        values = [value for each in self.occurrences(name) for value in each.values(name)]
        if self.types[name] is Decimal:
            digits = {-value.as_tuple().exponent for value in values}
            span = self._discreet(name, constant_span(low, high, self.latitude))
            return Number(span, (min(digits), max(digits)))
        is_size = name in self.sizes
        floors = [each for each in names if each in self.sizes] if is_size else names
        span = learn_span(sightings, names, floors, self.latitude, is_size=is_size)
        if is_size and span.exact:
            self.sizes |= span.names
        near_zero = sum(abs(value) <= 2 for value in values)
        nonzero = low < 0 < high and 0 not in values and near_zero >= (10 if self.latitude else 3)
        return Number(self._discreet(name, span), None, nonzero)

    def _discreet(self, name: str, span: Span) -> Span:
        """Rounds the limits if one hidden input set both, since they would give its values away."""
        sources = {each.source for each in self.occurrences(name) if each.values(name)}
        if len(sources) > 1 or sources.pop().public:
            return span
        low, high = span.low, span.high
        if isinstance(low, int | Decimal):
            low = min(1, int(low)) if low >= 0 else -(10 ** len(str(int(-low))))
        if isinstance(high, int | Decimal):
            high = 10 ** len(str(int(high))) if high > 0 else 0
        return Span(low, high)

    def _text_kind(self, name: str, names: list[str], by_row: bool) -> Kind:
        words = [(each.source, each.values(name)) for each in self.occurrences(name)]
        sightings = self._sight(name, len, by_row=by_row)
        length = exact_length(sightings, names)
        if not length and (keywords := learn_keywords(words, self.tests)):
            return keywords
        distinct = {word for _, some in words for word in some}
        alphabets = learn_alphabets(distinct, len({source for source, _ in words}), self.latitude)
        span = (
            exactly(length)
            if length
            else learn_span(sightings, [], [], self.latitude, is_size=True)
        )
        letters = None
        if len(alphabets) == 1 and len(alphabets[0]) > 2 and alphabets[0].isalpha():
            letters = letter_count(
                alphabets[0], self._sight(name, _last_letter, by_row=by_row), names
            )
        return String(alphabets, span, letters)

    def _conditions(self, fields: Sequence[Field], rows: list[Record]) -> Iterator[Operation]:
        numbers = [each for each in fields if isinstance(each.kind, Number) and not each.count]
        for left, right in combinations(numbers, 2):
            assert isinstance(right.kind, Number)
            if left.name in right.kind.span.names or self._is_bounded_through(fields, left, right):
                continue
            sign = comparison(rows, left.name, right.name, self.latitude)
            sizes = self.sizes.intersection((left.name, right.name))
            if sign == "!=" and (left, right) not in pairwise(fields):
                sign = None
            # Two sizes are tied by their ranges, where that can be learned.
            if sign and (len(sizes) == 0 or (len(sizes) == 1 and sign != "!=")):
                yield Operation(sign, left.name, right.name)
            if len(sizes) == 2 and (limit := product_limit(rows, left.name, right.name)):
                yield limit
        for field in numbers:
            if self.types[field.name] is int and (condition := parity(rows, field.name)):
                yield condition

    def _is_bounded_through(self, fields: Sequence[Field], left: Field, right: Field) -> bool:
        """Whether the left field bounds a third, which bounds the right one."""
        uses = {each.name: each.kind.span.names for each in fields if isinstance(each.kind, Number)}
        return any(left.name in uses.get(name, ()) for name in uses[right.name])

    def _line_facts(self, line: Line, owner: Repeat | None) -> Iterator[Fact]:
        """What holds within each list or string of a line."""
        is_grid_row = owner is not None and len(owner.body) == 1
        for field in line.fields:
            if field.count or isinstance(field.kind, String):
                places = [
                    Occurrence(each.source, each.scope | row, [row])
                    for each in self.places[owner]
                    for row in each.rows[:200]
                ]
                finder = FactFinder(places, self.latitude)
                facts = finder.about_values(field) if field.count else []
                if not is_grid_row and not {each.name for each in facts} & {
                    "permutation",
                    "parents",
                }:
                    facts += finder.about_places(field, is_matrix=False)
                yield from facts

    def _row_facts(self, line: Line, repeat: Repeat, known: Sequence[Fact]) -> list[Fact]:
        """What holds across the rows of a repeat."""
        finder = FactFinder(self.places[repeat], self.latitude)
        ends = {name for fact in known for name in fact.fields}
        facts: list[Fact] = []
        for field in line.fields:
            if field.name in self.sizes or isinstance(field.kind, Word):
                continue
            width = field.count or (field.kind.length if isinstance(field.kind, String) else None)
            is_matrix = len(line.fields) == 1 and bool(width and width.exact and width.low != 1)
            is_grid = is_matrix and not field.count and bool(width and width.names)
            found = [] if is_grid else finder.about_values(field)
            facts += [each for each in found if field.name not in ends or each.name != "distinct"]
            if len(repeat.body) == 1 and len(line.fields) == 1 and not found:
                facts += finder.about_places(field, is_matrix=is_matrix)
        plain = [each for each in line.fields if not each.count and each.name not in self.sizes]
        if not known and len(plain) == len(line.fields):
            unique = {fact.fields[0] for fact in facts if fact.name not in ("sorted", "reversed")}
            together = finder.about_rows(plain, unique)
            if together and together[0].name != "distinct":
                facts = [each for each in facts if each.fields[0] not in together[0].fields]
            facts += together
        return facts

    def _edges(self, line: Line, repeat: Repeat) -> tuple[Line, list[Fact]]:
        """Gives two indices of the same things the same range, and finds what graph they form."""
        for pair in pairwise(line.fields):
            if not (found := self._vertices(pair, repeat)):
                continue
            count, span = found
            ends = [replace(field, kind=Number(span)) for field in pair]
            names = (pair[0].name, pair[1].name)
            own = [each for each in line.conditions if (each.left, each.right) == names]
            sign = own[0].sign if own else None
            traits = FactFinder(self.places[repeat], self.latitude).about_graph(ends, sign)
            is_first = not any(
                isinstance(other, Repeat) and self._has_edges(other, count)
                for other in self.grammar.repeats[: self.grammar.repeats.index(repeat)]
            )
            if not set(traits) & set(GRAPH_FACTS) and is_first and sign in (None, "!="):
                traits += ["graph"] * (sign == "!=" or count not in self.grammar.counts)
            if set(traits) & set(GRAPH_FACTS):
                self.sizes.add(count)
            implied = bool(set(traits) & {"tree", "simple", "acyclic"}) and sign == "!="
            conditions = [
                each
                for each in line.conditions
                if (each in own and not implied) or not {each.left, each.right} & set(names)
            ]
            changed = dict(zip(names, ends, strict=True))
            fields = tuple(changed.get(field.name, field) for field in line.fields)
            return Line(fields, tuple(conditions)), [Fact(trait, names) for trait in traits]
        return line, []

    def _has_edges(self, repeat: Repeat, count: str) -> bool:
        line = repeat.body[0]
        pairs = pairwise(line.fields) if isinstance(line, Line) and len(repeat.body) == 1 else ()
        return any((found := self._vertices(pair, repeat)) and found[0] == count for pair in pairs)

    def _vertices(self, pair: Sequence[Field], repeat: Repeat) -> tuple[str, Span] | None:
        """The earlier number that counts what both fields index, and their range."""
        if any(field.count or self.types[field.name] is not int for field in pair):
            return None
        left, right = (self._sight(field.name, by_row=False) for field in pair)
        both = list(zip(left, right, strict=True))
        first = min((min(a.low, b.low) for a, b in both), default=-1)
        if first not in (0, 1):
            return None
        reached = {}
        for name in self.earlier[repeat]:
            gaps = [
                (a.scope[name] - 1 + first - a.high, a.scope[name] - 1 + first - b.high)
                for a, b in both
            ]
            # Both come near the last index at times, which the two sides of a table do not.
            near = all(sum(gap[side] <= 1 for gap in gaps) >= len(gaps) / 8 for side in (0, 1))
            if min(map(min, gaps)) == 0 and near:
                reached[name] = sum(min(gap) == 0 for gap in gaps)
        if not reached:
            return None
        count = max(reached, key=reached.__getitem__)
        for sightings in (left, right):
            if any(
                all(each.high <= each.scope[name] - 1 + first for each in sightings)
                and sum(each.scope[name] < each.scope[count] - 1 for each in sightings) > 1
                and sum(each.high == each.scope[name] - 1 + first for each in sightings)
                > len(both) / 2
                for name in self.earlier[repeat]
            ):
                return None
        return count, Span(first, plus(count, first - 1))


def _last_letter(word: str) -> str:
    return max(word[:1000], default="")


def _digit_count(value: object) -> int:
    return len(token_of(value))
