"""Draws whole inputs from a model."""

from contextlib import suppress
from random import Random
from typing import Any

from app.inputs.checking import fits
from app.inputs.expressions import MisfitError, evaluate
from app.inputs.grammar import (
    Block,
    Choice,
    Fact,
    Field,
    Grammar,
    Line,
    Number,
    Repeat,
    Span,
    String,
    Word,
)
from app.inputs.imposing import Imposer, meet_conditions
from app.inputs.records import Record, Scope, render
from app.inputs.styles import Style, random_manner

MAX_BYTES = 4_000_000
MAX_ATTEMPTS = 60
# In values drawn, over all the attempts at one input.
MIN_WORK, MAX_WORK = 50_000, 2_500_000
MAX_LINE_ATTEMPTS = 30


def generate(grammar: Grammar, rng: Random, size: int, *, largest: bool = False) -> str | None:
    size, expected_bytes = _affordable_size(grammar, max(size, 1))
    allowance = min(MAX_WORK, MIN_WORK + 10 * expected_bytes)
    for attempt in range(MAX_ATTEMPTS):
        # Facts may need more room than was asked for, and conditions may allow less.
        tried = size + attempt // 10 if size < 20 else max(1, int(size * 0.8 ** (attempt // 2)))
        draft = _Draft(grammar, rng, tried, largest, allowance)
        try:
            record = draft.block(grammar.block)
            if fits(grammar, record) and len(text := render(grammar.block, record)) <= MAX_BYTES:
                return text
        except MisfitError:
            pass
        allowance = draft.allowance
        if allowance < 0:
            break
    return None


def _holds_cases(repeat: Repeat) -> bool:
    """Whether each row is a test of its own, with its own counts."""
    return len(repeat.body) > 1 and any(
        isinstance(each, Repeat)
        or (isinstance(each, Line) and any(_has_named_length(field) for field in each.fields))
        for each in repeat.body[1:]
    )


def _has_named_length(field: Field) -> bool:
    length = field.count or (field.kind.length if isinstance(field.kind, String) else None)
    return bool(length and length.names)


def _case_counts(grammar: Grammar) -> set[str | Repeat]:
    cases = [each for each in grammar.repeats if each in grammar.block and _holds_cases(each)]
    return {*cases, *(name for repeat in cases for name in repeat.count.names)}


def _affordable_size(grammar: Grammar, size: int) -> tuple[int, int]:
    """A size at which the largest input is likely to fit in `MAX_BYTES`, and its likely bytes."""
    while size:
        with suppress(MisfitError):
            if (likely := _Estimate(grammar, size).block(grammar.block)) <= 0.95 * MAX_BYTES:
                return size, likely
        size = size * 9 // 10
    return 1, 0


class _Estimate:
    """The bytes in an input whose counts all reach one size."""

    def __init__(self, grammar: Grammar, size: int) -> None:
        self.grammar, self.size, self.cases = grammar, size, _case_counts(grammar)
        self.scope: Scope = {}

    def length(self, span: Span, owner: str | Repeat | None = None) -> int:
        low, high = span.limits(self.scope)
        return int(max(0, low, min(high, 1 if owner in self.cases else self.size)))

    def block(self, block: Block) -> int:
        total = 0
        for statement in block:
            if isinstance(statement, Line):
                total += sum(map(self.field, statement.fields)) or 1
            elif isinstance(statement, Choice):
                total += max(self.block((form,)) for form in statement.forms)
            elif isinstance(statement, Repeat):
                total += self.length(statement.count, statement) * self.block(statement.body)
        return total

    def field(self, field: Field) -> int:
        kind = field.kind
        if isinstance(kind, Number):
            low, high = kind.span.limits(self.scope)
            is_size = field.name in self.grammar.sizes
            self.scope[field.name] = high = self.length(kind.span, field.name) if is_size else high
            width = max(len(str(low)), len(str(high))) + (kind.digits[1] if kind.digits else 0)
        elif isinstance(kind, String):
            width = self.length(kind.length)
        else:
            width = max(map(len, kind.choices)) if isinstance(kind, Word) else 0
        return (width + 1) * (self.length(field.count) if field.count else 1)


class _Draft:
    """One attempt at an input."""

    def __init__(
        self, grammar: Grammar, rng: Random, size: int, largest: bool, allowance: int
    ) -> None:
        self.grammar, self.rng, self.size, self.largest = grammar, rng, size, largest
        self.manner = random_manner(rng)
        self.cases = _case_counts(grammar)
        self.styles: dict[object, Style] = {}
        self.scope: Scope = {}
        self.allowance = allowance

    def style(self, owner: object) -> Style:
        if owner not in self.styles:
            rng, size = self.rng, self.size
            manner = self.manner if rng.random() < 0.7 else random_manner(rng)
            if owner in self.cases:
                size = 1 if self.largest or size > 1000 else min(size, rng.choice((1, 2, 3)))
            manner = "uniform" if self.largest else manner
            self.styles[owner] = Style(rng, size, manner, largest=self.largest)
        return self.styles[owner]

    def spend(self, work: int) -> None:
        self.allowance -= work
        if self.allowance < 0:
            raise MisfitError

    def length(self, span: Span, owner: object) -> int:
        length = self.style(owner).length(*span.limits(self.scope))
        if length > MAX_BYTES:
            raise MisfitError
        return length

    def block(self, block: Block) -> Record:
        record: Record = {}
        facts = []
        self.spend(1)
        for statement in block:
            if isinstance(statement, Choice):
                keywords = tuple(form.keywords[0] for form in statement.forms)
                chosen = keywords.index(self.style(statement).pick(keywords, 1)[0])
                record[statement] = statement.forms[chosen]
                self.line(record[statement], record)
            elif isinstance(statement, Line):
                self.line(statement, record)
            elif isinstance(statement, Repeat):
                count = self.length(statement.count, statement)
                record[statement] = [self.block(statement.body) for _ in range(count)]
                self.arrange_rows(statement, record[statement])
            elif isinstance(statement, Fact):
                facts.append(statement)
        if facts:
            Imposer(self.grammar, self.rng, self.size).impose(facts, record, self.scope)
        return record

    def line(self, line: Line, record: Record) -> None:
        for attempt in range(MAX_LINE_ATTEMPTS):
            for field in line.fields:
                record[field.name] = self.scope[field.name] = self.field(field)
            if not line.conditions:
                return
            self.spend(len(line.conditions))
            style = self.style(line.fields[-1].name)
            meet_conditions(self.grammar, line, record, self.scope, style)
            if all(evaluate(condition, self.scope) for condition in line.conditions):
                return
            if attempt % 3 == 2:
                self.restyle(line)
        raise MisfitError

    def restyle(self, line: Line) -> None:
        """Gives up manners in which a line's conditions do not come true."""
        for field in line.fields:
            size = self.style(field.name).size
            self.styles[field.name] = Style(self.rng, size, random_manner(self.rng))

    def field(self, field: Field) -> Any:
        style = self.style(field.name)
        if field.count is None:
            return self.value(field, style)
        length = self.length(field.count, field)
        if length and isinstance(field.kind, Number):
            self.spend(length)
            low, high = field.kind.span.limits(self.scope)
            values = [style.number(field.kind, low, high) for _ in range(length)]
        else:
            values = [self.value(field, style) for _ in range(length)]
        if not self.largest and self.rng.random() < 0.12:
            values.sort(reverse=self.rng.random() < 0.5)
        return values

    def value(self, field: Field, style: Style) -> Any:
        self.spend(1)
        if isinstance(field.kind, String):
            length = self.length(field.kind.length, field.name)
            self.spend(length // 4)
            return style.string(field.kind, length, self.scope)
        if field.name in self.grammar.sizes:
            return self.length(self.grammar.span_of(field.name), field.name)
        return style.value(field.kind, self.scope)

    def arrange_rows(self, repeat: Repeat, rows: list[Record]) -> None:
        first = repeat.body[0]
        if (
            isinstance(first, Line)
            and first.fields
            and not self.largest
            and self.rng.random() < 0.1
        ):
            name = self.rng.choice(first.fields).name
            rows.sort(key=lambda row: row[name], reverse=self.rng.random() < 0.5)
