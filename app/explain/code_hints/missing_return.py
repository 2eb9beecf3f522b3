"""Names a function that ends without its return, once a run has shown that it does."""

import re
from collections.abc import Sequence

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.attempt import Attempt
from app.explain.code_hints.blocks import Block, outermost_blocks
from app.explain.code_hints.diagnostics import own_line
from app.explain.code_hints.listing import Listing
from app.explain.code_hints.quoting import clipped
from app.explain.code_hints.sanitizer_reports import Report
from app.explain.code_hints.sanitizing import sanitized_run

MISSING_RETURN = say(
    "The function {function} should return a value but reaches its end without a return, which "
    "can cause a crash, a hang or a wrong answer. Return a value on every path, or declare it "
    "void if none is needed."
)
WARNING = re.compile(
    r"warning: (?:no return statement in function|control reaches end of non-void)"
)
REACHED = "execution reached the end of a value-returning function"
FUNCTION_NAME = re.compile(
    r"(operator ?(?:\(\)|[^(]{1,10})|\w++)(?:<[^()]{0,200}>|\[abi:\w++\])?\("
)
MAX_SUSPECTS = 2


def warned_lines(listing: Listing, compile_output: str) -> list[int]:
    warnings = (text[:500] for text in compile_output.split("\n") if WARNING.search(text))
    return list(filter(None, (own_line(listing, text) for text in warnings)))


def missing_return_in_cpp(reports: Sequence[Report]) -> Hint | None:
    for report in reports:
        if report.headline.startswith(REACHED) and report.frames:
            frame = report.frames[0]
            name = FUNCTION_NAME.search(frame.function)
            return _hint(name[1] if name else frame.function, frame.line)
    return None


def missing_return_in_c(attempt: Attempt, lines: Sequence[int]) -> Hint | None:
    """C allows it while nobody uses the value, so no sanitizer checks it.

    The function is given a return, once of 0 and once of 1. If that changes what the program does,
    its end is reached and the value is used.
    """
    listing = attempt.listing
    for function in _functions_ending_on(listing, lines)[:MAX_SUSPECTS]:
        before, after = listing.text[: function.end], listing.text[function.end :]
        runs = [sanitized_run(attempt, f"{before};return {value};{after}") for value in (0, 1)]
        if runs[0] is None or runs[1] is None or any(run and run.stopped_for for run in runs):
            continue
        if (runs[0].stdout, runs[0].succeeded) != (runs[1].stdout, runs[1].succeeded):
            return _hint(function.name, listing.line_at(function.name_at))
    return None


def _functions_ending_on(listing: Listing, lines: Sequence[int]) -> list[Block]:
    functions, line, offset = [], 1, 0
    for block in outermost_blocks(listing.code):
        line, offset = line + listing.code.count("\n", offset, block.end), block.end
        if line in lines and block.name not in ("", "main"):
            functions.append(block)
    return functions


def _hint(function: str, line: int) -> Hint:
    return Hint("missing-return", MISSING_RETURN.format(function=clipped(function, 60)), line)
