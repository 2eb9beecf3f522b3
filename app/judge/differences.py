"""Finds where a shown output first departs from the expected one, for marking it."""

import re

from pydantic import Field

from app.domain.text import CUT_MARK
from app.judge.checking import TokenChecker
from app.judge.rules import Plain, Rules

# The last match has no token, and the gap that ends the text.
GAP_AND_TOKEN = re.compile(r"(?P<gap>\s*+)(?P<token>\S*+)", re.ASCII)


class Span(Plain):
    """In Unicode characters, from 0. It is empty where something is missing."""

    start: int
    end: int = Field(description="The first character after it.")


class Difference(Plain):
    expected: Span
    output: Span


def first_difference(rules: Rules, output: str, expected: str) -> Difference | None:
    """By the problem's own comparison. Either text may have been cut short for showing.

    None where the place is not certain: an output validator decides, the difference lies in what
    was cut, or the problem's groups compare in ways that give different places.
    """
    if rules.validators:
        return None
    checkers = map(TokenChecker.from_arguments, rules.all_validator_args)
    places = {_difference(checker, output, expected) for checker in checkers}
    return places.pop() if len(places) == 1 else None


def _difference(checker: TokenChecker, output: str, expected: str) -> Difference | None:
    shown, known = output.removesuffix(CUT_MARK), expected.removesuffix(CUT_MARK)
    spacing = None
    for got, right in zip(
        GAP_AND_TOKEN.finditer(shown), GAP_AND_TOKEN.finditer(known), strict=False
    ):
        if _reaches_cut(got, output) or _reaches_cut(right, expected):
            return None
        if checker.mismatch(got["token"].encode(), right["token"].encode()):
            return Difference(expected=_token_span(right), output=_token_span(got))
        gaps = got["gap"].encode(), right["gap"].encode()
        if not spacing and not checker.is_same_gap(*gaps, is_last=not got["token"]):
            spacing = Difference(expected=_span(*right.span("gap")), output=_span(*got.span("gap")))
        if not got["token"]:
            break
    return spacing


def _reaches_cut(match: re.Match[str], whole: str) -> bool:
    return match.end() == len(match.string) < len(whole)


def _token_span(match: re.Match[str]) -> Span:
    return _span(*match.span("token")) if match["token"] else _span(match.start(), match.start())


def _span(start: int, end: int) -> Span:
    return Span(start=start, end=end)
