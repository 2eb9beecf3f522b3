"""Explains an error that shows in a function exercise's driver, and not in the student's text."""

from collections.abc import Sequence
from dataclasses import replace

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.attempt import Attempt
from app.explain.code_hints.diagnostics import Diagnostic
from app.explain.code_hints.quoting import detail_of
from app.judge.driver_messages import DOES_NOT_FIT, DRIVER_PLACE, fails_in_driver

CODE = "driver-mismatch"
STOPPED_IN_DRIVER = say(
    "The program stopped in the problem's hidden driver, which calls your code. Check the name "
    "and the parameters of your function, that it returns its result, and that you read no input "
    "unless the problem asks for that."
)


def driver_error_hints(compile_output: str, errors: Sequence[Diagnostic]) -> list[Hint]:
    if not fails_in_driver(compile_output):
        return []
    return [Hint(CODE, DOES_NOT_FIT, None, detail_of([each.message for each in errors[:1]]))]


def blaming_the_call(attempt: Attempt, hint: Hint | None) -> Hint | None:
    """A crash on none of the student's lines is no fault of the kind that `hint` names."""
    is_in_driver = attempt.build.splice and DRIVER_PLACE.search(hint.detail if hint else "")
    if hint and hint.line is None and is_in_driver:
        return replace(hint, code=CODE, message=STOPPED_IN_DRIVER)
    return hint
