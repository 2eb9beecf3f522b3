"""What an instructor asks of the import of a bank."""

import re

from pydantic import BaseModel, Field

from app.banks.finding import MAX_PROBLEMS
from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say

ONLY = "The problems' numbers in the bank, such as `1,4-6`. Default: all that are not doubtful."
PREFIX = "Put before each slug."
REPLACE = "A problem of yours with the same slug and title gets a new version."


class BankOptions(BaseModel, extra="forbid", frozen=True):
    dry_run: bool = False
    hidden: bool = False
    replace: bool = False
    prefix: str = Field(default="", pattern=r"^([a-z0-9][a-z0-9_-]{0,11})?$")
    only: frozenset[int] | None = None


class StoredOptions(BankOptions, frozen=True):
    """With what the worker needs to know of the request."""

    course: str
    language: str
    encoding: str | None


def numbers_in(text: str | None) -> frozenset[int] | None:
    """Reads `1,4-6`."""
    if text is None:
        return None
    numbers: set[int] = set()
    for part in set(re.split("[,，]", text)):
        found = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:-\s*([0-9]{1,4})\s*)?", part)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= MAX_PROBLEMS:
            cause = say("{text} names no problems of a bank. Write their numbers as in 1,4-6.")
            raise InvalidInputError("choice-invalid", cause, text=quoted(part))
        numbers.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return frozenset(numbers)


def check_numbers(only: frozenset[int] | None, count: int) -> None:
    if only and max(only) > count:
        cause = say("The bank has no problem number {number}. Its last is {count}.")
        raise InvalidInputError("choice-invalid", cause, number=max(only), count=count)
