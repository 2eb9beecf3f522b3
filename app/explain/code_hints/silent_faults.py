"""Picks the sanitizer report that may explain a wrong answer from C or C++."""

import re
from collections.abc import Sequence

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.faults import Fault
from app.explain.code_hints.listing import Listing
from app.explain.code_hints.sanitizer_reports import OUT_OF_BOUNDS, Report
from app.sandbox import RunResult

# Nothing proves that these caused the wrong answer, so they say only what happened.
OVERFLOWED = say(
    "On this input, a result here does not fit in its integer type. Unless you meant that, "
    "compute it in a wider type, such as long long, or keep the values smaller."
)
OVERFLOWED_64_BITS = say(
    "On this input, a result here does not fit in 64 bits. Unless you meant that, keep the values "
    "smaller, for example by taking remainders earlier, or compute it in __int128."
)
LEFT_ITS_ARRAY = say(
    "On this input, the program goes outside an array here, which can change or read other "
    "variables without a crash. Check the index, and that the array is large enough."
)
OVERFLOW = re.compile(r"signed integer overflow|negation of |shift exponent \d++ is too large")
MEANT_TO_WRAP = re.compile(r"hash|seed|rand(?:om)?(?![a-z])|rng", re.IGNORECASE)
PAST_THE_END = re.compile(r"index \d++ out of bounds")
STORES_AN_ELEMENT = re.compile(r"\]\s*+(?:\.\w++\s*+)?(?:[-+*|^]?=(?!=)|\+\+|--)")


def silent_fault_hint(
    listing: Listing, run: RunResult, rerun: RunResult, reports: Sequence[Report]
) -> Hint | None:
    """The first overflow or stray write, since later ones may only follow from it."""
    located = [report for report in reports if report.line]
    for report in located:
        code = listing.code_on(report.line)
        if OVERFLOW.match(report.headline):
            if not MEANT_TO_WRAP.search(f"{report.frames[0].function} {code}"):
                words = OVERFLOWED_64_BITS if "long" in report.headline else OVERFLOWED
                return Hint("integer-overflow", words, report.line, report.detail())
        elif _is_stray_write(report, code):
            return _out_of_bounds(report)
    # Correct programs read index -1 harmlessly. One whose output depends on what lies there
    # prints something else once the sanitizer has moved its arrays apart.
    if rerun.succeeded and rerun.stdout != run.stdout:
        reads = (report for report in located if OUT_OF_BOUNDS.match(report.headline))
        return next(map(_out_of_bounds, reads), None)
    return None


def _is_stray_write(report: Report, code: str) -> bool:
    if report.is_write:
        return bool(OUT_OF_BOUNDS.match(report.headline))
    # A write into the next row, or far beyond the array, shows only as an index.
    return bool(PAST_THE_END.match(report.headline) and STORES_AN_ELEMENT.search(code))


def _out_of_bounds(report: Report) -> Hint:
    return Hint(Fault.INDEX.value, LEFT_ITS_ARRAY, report.line, report.detail())
