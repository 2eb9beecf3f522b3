"""Arithmetic over the numbers that an input has already given."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

MAX_DIGITS = 60
LIMIT = 10**MAX_DIGITS


class MisfitError(Exception):
    """A text or a value does not fit the model."""


@dataclass(frozen=True)
class Operation:
    sign: str
    left: "Expression"
    right: "Expression"


# A string is a field's name.
Expression: TypeAlias = int | Decimal | str | Operation


def _power(base: int, exponent: int) -> int:
    if not 0 <= exponent <= 4 * MAX_DIGITS:
        raise MisfitError
    return int(base**exponent)


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "^": _power,
    "min": min,
    "max": max,
    **COMPARISONS,
}


def evaluate(expression: Expression, scope: Mapping[str, Any]) -> Any:
    if isinstance(expression, str):
        return scope[expression]
    if not isinstance(expression, Operation):
        return expression
    left, right = evaluate(expression.left, scope), evaluate(expression.right, scope)
    try:
        result = OPERATORS[expression.sign](left, right)
    except (ArithmeticError, TypeError):
        raise MisfitError from None
    if not -LIMIT <= result <= LIMIT:
        raise MisfitError
    return result


def names_in(expression: Expression) -> set[str]:
    if isinstance(expression, Operation):
        return names_in(expression.left) | names_in(expression.right)
    return {expression} if isinstance(expression, str) else set()


def plus(expression: Expression, offset: int) -> Expression:
    if not offset:
        return expression
    return Operation("+" if offset > 0 else "-", expression, abs(offset))


def pairs_of(name: str) -> Expression:
    return Operation("/", Operation("*", name, plus(name, -1)), 2)


def operands(expression: Expression, sign: str) -> list[Expression]:
    """The parts of a chain such as `min(a, min(b, c))`."""
    if isinstance(expression, Operation) and expression.sign == sign:
        return operands(expression.left, sign) + operands(expression.right, sign)
    return [expression]
