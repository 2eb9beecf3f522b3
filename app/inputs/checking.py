"""Tests an input's values against a model's bounds, conditions and facts."""

from collections.abc import Sequence
from typing import Any

from app.inputs.expressions import MisfitError, evaluate
from app.inputs.facts import RULES, Subject
from app.inputs.grammar import Fact, Grammar, Kind, Line, Number, Repeat, Span, String, Word
from app.inputs.records import Record, Scope, render, rows_under, values_of, walk


def fits(grammar: Grammar, record: Record) -> bool:
    scope: Scope = {}
    try:
        for statement, holder in walk(grammar.block, record, scope):
            if isinstance(statement, Line):
                good = line_fits(statement, holder, scope)
            elif isinstance(statement, Repeat):
                good = _rows_fit(statement, holder[statement], scope)
            else:
                subject = subject_of(grammar, statement, holder, scope)
                good = RULES[statement.name].holds(subject)
            if not good:
                return False
    except MisfitError:
        return False
    return True


def subject_of(grammar: Grammar, fact: Fact, record: Record, scope: Scope) -> Subject:
    fields = [grammar.fields[name] for name in fact.fields]
    subject = Subject(rows_under(record, grammar.path(fact)), fields, fact.argument)
    if fact.source:
        subject.pool = values_of(rows_under(record, grammar.path(fact, fact.source)), fact.source)
    if isinstance(kind := fields[0].kind, Number):
        try:
            subject.low, subject.high = kind.span.limits(scope)
        except KeyError:
            # The range depends on a row, and there is none.
            subject.low = subject.high = 0
    return subject


def line_fits(line: Line, record: Record, scope: Scope) -> bool:
    for field in line.fields:
        values = record[field.name] if field.count else (record[field.name],)
        if field.count and not _within(field.count, len(values), scope):
            return False
        if field.count and "" in values:
            return False
        if values and not _values_fit(field.kind, values, scope):
            return False
    return all(evaluate(condition, scope) for condition in line.conditions)


def _within(span: Span, value: int, scope: Scope) -> bool:
    low, high = span.limits(scope)
    return bool(low <= value <= high)


def _rows_fit(repeat: Repeat, rows: Sequence[Record], scope: Scope) -> bool:
    if not _within(repeat.count, len(rows), scope):
        return False
    if repeat.until is None or repeat.count.exact:
        return True
    first_lines = (render(repeat.body[:1], row).partition("\n")[0] for row in rows)
    return repeat.until not in first_lines


def _values_fit(kind: Kind, values: Sequence[Any], scope: Scope) -> bool:
    if isinstance(kind, Number):
        low, high = kind.span.limits(scope)
        if min(values) < low or max(values) > high or (kind.nonzero and 0 in values):
            return False
        digits = kind.digits
        return not digits or all(
            digits[0] <= -value.as_tuple().exponent <= digits[1] for value in values
        )
    if isinstance(kind, String):
        low, high = kind.length.limits(scope)
        alphabets = kind.alphabets_in(scope)
        return all(low <= len(value) <= high and _is_spelt(alphabets, value) for value in values)
    return isinstance(kind, Word) and all(value in kind.choices for value in values)


def _is_spelt(alphabets: Sequence[str], text: str) -> bool:
    *heads, rest = alphabets
    if not all(each in alphabet for each, alphabet in zip(text, heads, strict=False)):
        return False
    return not text[len(heads) :].strip(rest)
