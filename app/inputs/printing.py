"""Writes statements as the text of a model."""

import json
from collections.abc import Iterator, Mapping
from decimal import Decimal

from app.inputs.alphabets import abbreviate
from app.inputs.expressions import Expression, Operation, operands
from app.inputs.grammar import Block, Choice, Field, Line, Number, Repeat, Span, String, Word

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2, "^": 3}


def print_model(block: Block, names: Mapping[str, str]) -> str:
    """The model's text, with each field under the name that `names` gives it."""
    return "".join(line + "\n" for line in _Printer(names).block(block))


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _integer(number: int) -> str:
    digits = str(abs(number))
    head = digits.rstrip("0")
    zeros = len(digits) - len(head)
    if zeros < 6 or len(head) > 1:
        return str(number)
    return ("-" if number < 0 else "") + ("" if head == "1" else f"{head}*") + f"10^{zeros}"


class _Printer:
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def block(self, block: Block) -> Iterator[str]:
        for statement in block:
            if isinstance(statement, Line):
                yield self.line(statement)
            elif isinstance(statement, Choice):
                yield "one of:"
                yield from ("    " + line for line in self.block(statement.forms))
            elif isinstance(statement, Repeat):
                until = "" if statement.until is None else f" until {_quote(statement.until)}"
                yield f"repeat {self.span(statement.count)}{until}:"
                yield from ("    " + line for line in self.block(statement.body))
            else:
                arguments = [self.names[name] for name in statement.fields]
                if statement.source:
                    arguments.append(self.names[statement.source])
                if statement.argument is not None:
                    arguments.append(_quote(statement.argument))
                yield f"require {statement.name}({', '.join(arguments)})"

    def line(self, line: Line) -> str:
        text = ", ".join(map(self.field, line.fields)) or "blank"
        conditions = " and ".join(map(self.expression, line.conditions))
        return f"{text} where {conditions}" if conditions else text

    def field(self, field: Field) -> str:
        kind = field.kind
        if isinstance(kind, Number):
            arguments = [self.span(kind.span)]
            arguments += [self.span(Span(*kind.digits))] if kind.digits else []
            arguments += ["nonzero"] if kind.nonzero else []
            text = f"{'decimal' if kind.digits else 'int'}({', '.join(arguments)})"
        elif isinstance(kind, String):
            alphabets = " ".join(_quote(abbreviate(each)) for each in kind.alphabets)
            letters = "" if kind.letters is None else f", first {self.expression(kind.letters)}"
            text = f"string({alphabets}, {self.span(kind.length)}{letters})"
        else:
            assert isinstance(kind, Word)
            if field.name not in self.names:
                return _quote(kind.choices[0])
            text = f"word({', '.join(map(_quote, kind.choices))})"
        count = f"[{self.span(field.count)}]" if field.count else ""
        return f"{self.names[field.name]}: {text}{count}"

    def span(self, span: Span) -> str:
        low = self.expression(span.low)
        return low if span.exact else f"{low}..{self.expression(span.high)}"

    def expression(self, expression: Expression, outer: int = 0) -> str:
        if isinstance(expression, str):
            return self.names[expression]
        if isinstance(expression, Decimal):
            return f"{expression:f}"
        if not isinstance(expression, Operation):
            return _integer(expression)
        sign = expression.sign
        if sign in ("min", "max"):
            return f"{sign}({', '.join(map(self.expression, operands(expression, sign)))})"
        if sign not in PRECEDENCE:
            return f"{self.expression(expression.left)} {sign} {self.expression(expression.right)}"
        level = PRECEDENCE[sign]
        right = self.expression(expression.right, level + 1)
        negation = sign == "-" and expression.left == 0
        text = ("" if negation else self.expression(expression.left, level)) + sign + right
        return f"({text})" if level < outer else text
