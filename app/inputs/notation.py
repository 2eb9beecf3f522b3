"""Reads the text of a model."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import NoReturn

from app.domain.errors import InvalidInputError
from app.domain.limits import describe_size
from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.inputs.alphabets import expand
from app.inputs.expressions import (
    COMPARISONS,
    MAX_DIGITS,
    Expression,
    MisfitError,
    Operation,
    evaluate,
    names_in,
)
from app.inputs.facts import RULES
from app.inputs.grammar import (
    Block,
    Choice,
    Fact,
    Field,
    Kind,
    Line,
    Number,
    Repeat,
    Span,
    Statement,
    String,
    Word,
    exactly,
)

MAX_TEXT_BYTES = 16 * 1024
MAX_DEPTH = 8
MAX_TERMS = 40
MAX_DECIMALS = 20
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|[0-9]+(?:\.[0-9]+)?|\w+|\.\.|[<>=!]=|\S')
NAME = re.compile(r"[^\W\d_]\w*")
NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
RESERVED = {"repeat", "until", "require", "one", "blank", "where", "and", "min", "max"}


def parse_model(text: str) -> Block:
    if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise InvalidInputError(
            "bad-input-model",
            "An input model may have at most {limit}.",
            limit=describe_size(MAX_TEXT_BYTES),
        )
    return _Parser(text).model()


class _Parser:
    def __init__(self, text: str) -> None:
        # Each line's number, indentation and tokens, with the next one last.
        self.lines: list[tuple[int, int, list[str]]] = []
        for number, line in enumerate(text.expandtabs(4).split("\n"), 1):
            if tokens := [each for each in TOKEN.findall(line) if each[0] != "#"]:
                self.lines.append((number, len(line) - len(line.lstrip()), tokens[::-1]))
        self.lines.reverse()
        self.number, self.terms = 1, 0
        self.tokens: list[str] = []
        self.fields: dict[str, Field] = {}
        self.block_of: dict[str, tuple[int, ...]] = {}
        # The numbers that an expression may use here.
        self.visible: set[str] = set()
        self.ended = False
        # The line numbers of the repeats around the current line.
        self.place: tuple[int, ...] = ()

    def model(self) -> Block:
        if not self.lines:
            self.fail(say("The model is empty."))
        block = self.block(-1, ())
        if self.lines:
            self.fail(say("The indentation matches no line above."), self.lines[-1][0])
        return block

    def fail(self, cause: Wording, line: int | None = None) -> NoReturn:
        raise InvalidInputError(
            "bad-input-model", "Line {line}: {cause}", line=line or self.number, cause=cause
        )

    def expected(self, what: str | Wording) -> NoReturn:
        found = quoted(self.next) if self.tokens else say("the end of the line")
        self.fail(say("Expected {what}, but found {found}.", what=what, found=found))

    @property
    def next(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, *tokens: str) -> str | None:
        return self.tokens.pop() if self.next in tokens else None

    def need(self, *tokens: str) -> str:
        return self.take(*tokens) or self.expected(" / ".join(f'"{each}"' for each in tokens))

    def end_line(self) -> None:
        if self.tokens:
            self.expected(say("the end of the line"))

    def block(
        self, outer: int, place: tuple[int, ...], read: Callable[[], Line] | None = None
    ) -> Block:
        if len(place) > MAX_DEPTH:
            self.fail(say("This is nested too deeply."))
        if not self.lines or self.lines[-1][1] <= outer:
            self.fail(say("Indented lines must follow."))
        indent, visible = self.lines[-1][1], set(self.visible)
        statements: list[Statement] = []
        while self.lines and self.lines[-1][1] == indent:
            self.number, _, self.tokens = self.lines.pop()
            self.place = place
            statements.append(read() if read else self.statement(indent, place))
        self.visible = visible
        return tuple(statements)

    def statement(self, indent: int, place: tuple[int, ...]) -> Statement:
        if self.take("require"):
            return self.fact(place)
        if self.ended:
            self.fail(say("No line can follow a repeat that runs to the end of the input."))
        if self.take("repeat"):
            count = self.length()
            until = " ".join(self.text().split()) if self.take("until") else None
            self.need(":")
            self.end_line()
            body = self.block(indent, (*place, self.number))
            self.ended = self.ended or (not count.exact and until is None)
            return Repeat(count, body, until)
        if self.take("one"):
            self.need("of")
            self.need(":")
            self.end_line()
            forms = self.block(indent, place, self.form)
            return Choice(tuple(form for form in forms if isinstance(form, Line)))
        if self.take("blank"):
            self.end_line()
            return Line(())
        return self.line()

    def form(self) -> Line:
        visible = set(self.visible)
        line = self.line()
        if not line.keywords or line.fields[0].count:
            self.fail(say("Each form must begin with a word in quotes."))
        self.visible = visible
        return line

    def line(self) -> Line:
        fields = [self.field()]
        while self.tokens and self.next != "where":
            self.take(",")
            fields.append(self.field())
        for position, field in enumerate(fields):
            later = fields[position + 1 :]
            if isinstance(field.kind, String) and field.kind.has_spaces and (later or field.count):
                self.fail(say("A string with spaces must end its line, and cannot be a list."))
            if field.count and not field.count.exact and any(each.count for each in later):
                self.fail(say("No list can follow a list whose length is a range."))
        conditions: list[Operation] = []
        while self.take("and" if conditions else "where"):
            left = self.expression()
            conditions.append(Operation(self.need(*COMPARISONS), left, self.expression()))
        self.end_line()
        return Line(tuple(fields), tuple(conditions))

    def field(self) -> Field:
        if self.next.startswith('"'):
            field = Field(f"_{len(self.fields)}", Word((self.word(),)))
        else:
            if not NAME.fullmatch(self.next) or self.next in RESERVED:
                self.expected(say("a name"))
            name = self.tokens.pop()
            if name in self.fields:
                self.fail(say("The name {name} is used twice.", name=quoted(name)))
            self.need(":")
            kind, count = self.kind(), None
            if self.take("["):
                count = self.length()
                self.need("]")
            elif isinstance(kind, Number):
                self.visible.add(name)
            field = Field(name, kind, count)
        self.fields[field.name], self.block_of[field.name] = field, self.place
        return field

    def kind(self) -> Kind:
        name = self.need("int", "decimal", "string", "word")
        self.need("(")
        kind: Kind
        if name == "word":
            words = [self.word()]
            while self.take(","):
                words.append(self.word())
            kind = Word(tuple(words))
        elif name == "string":
            alphabets = [expand(self.text())]
            while self.next.startswith('"'):
                alphabets.append(expand(self.text()))
            if not all(alphabets):
                self.fail(say("An alphabet cannot be empty."))
            self.need(",")
            length, letters = self.length(), None
            if self.take(","):
                self.need("first")
                letters = self.whole(exactly(self.expression())).low
            kind = String(tuple(alphabets), length, letters)
        else:
            span = self.span() if name == "decimal" else self.whole(self.span())
            digits = self.digits() if name == "decimal" else None
            kind = Number(span, digits, bool(self.take(",") and self.need("nonzero")))
        self.need(")")
        return kind

    def digits(self) -> tuple[int, int]:
        self.need(",")
        span = self.length()
        if span.names or evaluate(span.high, {}) > MAX_DECIMALS:
            self.fail(say("A decimal has from 0 to {most} digits.", most=MAX_DECIMALS))
        return span.limits({})

    def fact(self, place: tuple[int, ...]) -> Fact:
        name = self.need(*RULES)
        self.need("(")
        names, argument = [self.known_name()], None
        while argument is None and self.take(","):
            if self.next.startswith('"'):
                argument = self.text()
            else:
                names.append(self.known_name())
        self.need(")")
        self.end_line()
        fields = [self.fields[each] for each in names]
        inside = all(self.block_of[each][: len(place)] == place for each in names)
        source = names.pop() if name == "among" else None
        if not inside or len({self.block_of[each] for each in names}) > 1:
            self.fail(say("The fields must be in one block: this one, or one inside it."))
        if not RULES[name].suits(fields, argument):
            self.fail(say("{name} takes {what}.", name=name, what=RULES[name].takes()))
        return Fact(name, tuple(names), argument, source)

    def known_name(self) -> str:
        if self.next not in self.fields:
            self.expected(say("the name of a field above"))
        return self.tokens.pop()

    def text(self) -> str:
        try:
            text = json.loads(self.next) if self.next.startswith('"') else None
        except ValueError:
            text = None
        if not isinstance(text, str) or not text.isprintable():
            self.expected(say("printable text in quotes"))
        self.tokens.pop()
        return text

    def word(self) -> str:
        word = self.text()
        if not word or " " in word:
            self.fail(say("A word cannot be empty or hold a space."))
        return word

    def length(self) -> Span:
        span = self.whole(self.span())
        if not names_in(span.low) and evaluate(span.low, {}) < 0:
            self.fail(say("A length cannot be negative."))
        return span

    def whole(self, span: Span) -> Span:
        def is_whole(expression: Expression) -> bool:
            if isinstance(expression, Operation):
                return is_whole(expression.left) and is_whole(expression.right)
            if isinstance(expression, str):
                kind = self.fields[expression].kind
                return isinstance(kind, Number) and kind.digits is None
            return isinstance(expression, int)

        if not is_whole(span.low) or not is_whole(span.high):
            self.fail(say("Only whole numbers can be used here."))
        return span

    def span(self) -> Span:
        low = self.expression()
        span = Span(low, self.expression() if self.take("..") else low)
        if not span.names and evaluate(span.low, {}) > evaluate(span.high, {}):
            self.fail(say("The range ends before it begins."))
        return span

    def expression(self) -> Expression:
        self.terms = 0
        return self.sum()

    def operation(self, sign: str, left: Expression, right: Expression) -> Expression:
        operation = Operation(sign, left, right)
        if names_in(operation):
            return operation
        try:
            constant: int | Decimal = evaluate(operation, {})
        except MisfitError:
            self.fail(say("A number is too large, or is divided by zero."))
        return constant

    def sum(self) -> Expression:
        result = self.product()
        while sign := self.take("+", "-"):
            result = self.operation(sign, result, self.product())
        return result

    def product(self) -> Expression:
        result = self.power()
        while sign := self.take("*", "/", "%"):
            result = self.operation(sign, result, self.power())
        return result

    def power(self) -> Expression:
        self.terms += 1
        if self.terms > MAX_TERMS:
            self.fail(say("The expression is too long."))
        if self.take("-"):
            return self.operation("-", 0, self.power())
        base = self.atom()
        return self.operation("^", base, self.power()) if self.take("^") else base

    def atom(self) -> Expression:
        if self.take("("):
            result = self.sum()
            self.need(")")
            return result
        if sign := self.take("min", "max"):
            self.need("(")
            result = self.sum()
            while self.take(","):
                result = self.operation(sign, result, self.sum())
            self.need(")")
            return result
        if NUMBER.fullmatch(self.next):
            if len(self.next) > MAX_DIGITS:
                self.fail(say("A number is too large, or is divided by zero."))
            number = self.tokens.pop()
            return Decimal(number) if "." in number else int(number)
        if self.next not in self.visible:
            self.expected(say("a number, or the name of one that comes earlier"))
        return self.tokens.pop()
