"""Explains a program that chose to end with a code other than 0."""

import re

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.blocks import outermost_blocks
from app.explain.code_hints.listing import C_FAMILIES, Listing
from app.sandbox import RunResult

EXIT_CODE = say(
    "The program ends with exit code {code}, and any code but 0 counts as a run-time error. "
    "{advice}"
)
RETURN_ZERO = say("Declare main as int main() and end it with return 0.")
EXIT_WITH_ZERO = say("Let it end normally, or exit with 0.")
EXIT_CALL = re.compile(r"\b(?:_?[Ee]xit|quit)\s*+\(\s*+(-?\d{1,9})\s*+\)")
RETURN = re.compile(r"\breturn\b[\s(]*+(-?\d{1,9})[\s)]*+;")


def exit_code_hint(listing: Listing, run: RunResult) -> Hint | None:
    if run.stopped_for or run.signal or not run.exit_code or run.allocation_refused:
        return None
    code, is_c = listing.code, listing.family in C_FAMILIES
    exits = list(EXIT_CALL.finditer(code))
    main = next((each for each in outermost_blocks(code) if each.name == "main"), None)
    if is_c and main:
        exits += RETURN.finditer(code, main.name_at, main.end)
    offsets = [each.start() for each in exits if int(each[1]) % 256 == run.exit_code]
    # A runtime has exit codes of its own for its failures.
    if not is_c and (not offsets or run.stderr):
        return None
    if not offsets and (void_main := re.search(r"\bvoid\s++main\b", code)):
        offsets = [void_main.start()]
    message = EXIT_CODE.format(code=run.exit_code, advice=RETURN_ZERO if is_c else EXIT_WITH_ZERO)
    return Hint("exit-code", message, listing.line_at(offsets[0]) if len(offsets) == 1 else None)
