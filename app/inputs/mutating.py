"""Makes near relatives of an input."""

from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from app.inputs.checking import fits
from app.inputs.expressions import MisfitError
from app.inputs.grammar import Field, Grammar, Line, Number, String
from app.inputs.records import Record, Scope, cells_of, copy_record, render, rows_under, walk
from app.inputs.resizing import dimensions, resized, settle
from app.inputs.styles import Style, random_manner

MAX_ATTEMPTS = 30
CHARACTERS_PER_MUTATION = 2_000_000


def mutate(grammar: Grammar, record: Record, rng: Random) -> str | None:
    original = render(grammar.block, record)
    for _ in range(min(MAX_ATTEMPTS, 3 + CHARACTERS_PER_MUTATION // (len(original) + 1))):
        with suppress(MisfitError):
            relative = record
            for _ in range(rng.choice((1, 1, 1, 2, 3))):
                change = _resize if rng.random() < 0.3 else _change_value
                relative = change(grammar, relative, rng)
                if not fits(grammar, relative):
                    raise MisfitError
            if (text := render(grammar.block, relative)) != original:
                return text
    return None


def _resize(grammar: Grammar, record: Record, rng: Random) -> Record:
    found = [
        each for each in islice(dimensions(grammar, grammar.block, record), 200) if each.length
    ]
    if not found:
        return record
    dimension = rng.choice(found)
    kept, at = list(range(dimension.length)), rng.randrange(dimension.length)
    kept[at : at + 1] = rng.choice(([], [], [at, at]))
    return resized(grammar, record, dimension, kept)


def _change_value(grammar: Grammar, record: Record, rng: Random) -> Record:
    copy = copy_record(record)
    columns = [
        (field, cells)
        for field in grammar.fields.values()
        if field.name not in grammar.counts
        and (cells := cells_of(rows_under(copy, grammar.around[field.name]), field.name))
    ]
    if not columns:
        return record
    field, cells = rng.choice(columns)
    (holder, key), (other_holder, other_key) = rng.choice(cells), rng.choice(cells)
    chance = rng.random() if len(cells) > 1 else 1
    if chance < 0.15:
        holder[key], other_holder[other_key] = other_holder[other_key], holder[key]
    elif chance < 0.3:
        holder[key] = other_holder[other_key]
    else:
        holder[key] = _changed(field, holder[key], _scope_at(grammar, copy, field, holder), rng)
    settle(grammar, copy)
    return copy


def _scope_at(grammar: Grammar, record: Record, field: Field, holder: object) -> Scope:
    scope: Scope = {}
    for statement, row in walk(grammar.block, record, scope):
        here = isinstance(statement, Line) and field in statement.fields
        if here and (row is holder or row[field.name] is holder):
            break
    return scope


def _changed(field: Field, value: Any, scope: Scope, rng: Random) -> Any:
    kind = field.kind
    if isinstance(kind, Number) and rng.random() < 0.5:
        return value + rng.choice((-2, -1, -1, 1, 1, 2))
    if isinstance(kind, String) and value:
        letters = list(value)
        at, other = rng.randrange(len(value)), rng.randrange(len(value))
        if rng.random() < 0.3:
            letters[at], letters[other] = letters[other], letters[at]
        else:
            letters[at] = rng.choice(rng.choice((kind.alphabet_at(at), value)))
        return "".join(letters)
    return Style(rng, 4, random_manner(rng)).value(kind, scope)
