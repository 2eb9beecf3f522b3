"""Gives a learned model's fields the names that a statement would."""

from itertools import chain, count

from app.inputs.grammar import GRAPH_FACTS, Grammar, Number, Repeat, Word


def field_names(grammar: Grammar) -> dict[str, str]:
    """A name for each field, except those that are one fixed word."""
    ends = {
        name: letter
        for fact in grammar.facts
        if fact.name in GRAPH_FACTS
        for name, letter in zip(fact.fields, "uv", strict=True)
    }
    cases = {
        repeat.count.low
        for repeat in grammar.block[1:2]
        if isinstance(repeat, Repeat)
        and any(name in grammar.sizes and repeat in grammar.around[name] for name in grammar.fields)
        and len(repeat.body) > 1
        and len(grammar.block) == 2
    }
    names: dict[str, str] = {}
    for name, field in grammar.fields.items():
        if isinstance(field.kind, Word) and len(field.kind.choices) == 1 and not field.count:
            continue
        if name in cases or name in ends:
            letters = ends.get(name, "t")
        elif name in grammar.sizes:
            letters = "nmkq"
        else:
            letters = "abcdefghxyz" if isinstance(field.kind, Number) else "sw"
        numbered = (f"{letters[0]}{number}" for number in count(2))
        names[name] = next(each for each in chain(letters, numbered) if each not in names.values())
    return names
