"""Picks the sanitizer report that explains a C or C++ crash."""

import re
import signal
from collections.abc import Sequence

from app.domain.hints import Hint
from app.explain.code_hints.faults import Fault
from app.explain.code_hints.quoting import last_lines
from app.explain.code_hints.sanitizer_reports import OUT_OF_BOUNDS, Report
from app.sandbox import RunResult

FATAL = re.compile(r"SEGV|BUS|FPE|ABRT|ILL|stack-overflow")
FREED = re.compile(r"heap-use-after-free|attempting (?:double-)?free")
LAST_WORDS = re.compile(r"terminate called|  what\(\): |program: .*Assertion ")
TAKES_AN_ELEMENT = re.compile(r"::(?:front|back|top|pop|pop_front|pop_back)\(\)")
NUMBER_PARSING = re.compile(r"what\(\): +sto")
MEMORY_SIGNALS = (signal.SIGSEGV, signal.SIGBUS)
MIN_RECURSION_FRAMES = 20


def crash_hint(run: RunResult, rerun: RunResult, reports: Sequence[Report]) -> Hint | None:
    located = [report for report in reports if report.line]
    if run.stack_overflow:
        return _stack_overflow(located)
    report = _culprit(run, located)
    if report is None:
        return None
    last_words = [text for text in last_lines(rerun.stderr) if LAST_WORDS.match(text)][-2:]
    preface = last_words if report.headline.startswith("ABRT") else []
    # The other sanitizer often knows more about the same access, such as the index.
    on_its_line = [each.headline for each in located if each.line == report.line]
    fault = _fault(report, on_its_line, " ".join(preface))
    if fault is Fault.INDEX:
        indexes = [text for text in on_its_line if text.startswith("index")]
        preface += [text for text in indexes[-1:] if text != report.headline]
    return fault.hint(report.line, report.detail(preface))


def _stack_overflow(reports: Sequence[Report]) -> Hint | None:
    if not reports or not reports[-1].headline.startswith("stack-overflow"):
        return None
    report = reports[-1]
    detail = report.detail()
    lines = [frame.line for frame in report.frames]
    if len(lines) >= MIN_RECURSION_FRAMES:
        # The stack ends anywhere; the call that repeats is the line to look at.
        return Fault.RECURSION.hint(max(lines, key=lines.count), detail)
    functions = {frame.function for frame in report.frames}
    return Fault.LARGE_LOCAL.hint(report.line, detail) if len(functions) == len(lines) else None


def _culprit(run: RunResult, reports: Sequence[Report]) -> Report | None:
    """Correct programs read index -1 harmlessly, so a mere read comes last."""
    # The judged run had room enough for its stack, so an overflow is of the sanitizer's making.
    fatal = [
        each
        for each in reports
        if FATAL.match(each.headline) and not each.headline.startswith("stack-overflow")
    ]
    if run.signal == signal.SIGFPE:
        divisions = [each for each in reports if each.headline.startswith("division by zero")]
        return divisions[0] if divisions else None
    writes = [each for each in reports if each.is_write or each.headline.startswith("attempting")]
    reads = [each for each in reports if OUT_OF_BOUNDS.match(each.headline)]
    if run.signal in MEMORY_SIGNALS:
        # A stray write spoils other variables, and the crash comes where those are used.
        candidates = writes[:1] + fatal[-1:] + reads[-1:]
    else:
        candidates = fatal[-1:] + writes[:1]
    return candidates[0] if candidates else None


def _fault(report: Report, on_its_line: Sequence[str], last_words: str) -> Fault:
    if report.headline.startswith("ABRT"):
        if "Assertion" in last_words:
            return Fault.ASSERTION
        if "map::at" in last_words:
            return Fault.MISSING_KEY
        is_index = "std::out_of_range" in last_words and not NUMBER_PARSING.search(last_words)
        return Fault.INDEX if is_index else Fault.OTHER
    if report.headline.startswith(("FPE", "division by zero")):
        return Fault.DIVISION
    if FREED.match(report.headline):
        return Fault.BAD_FREE
    if any(map(TAKES_AN_ELEMENT.search, report.library_calls)):
        return Fault.EMPTY_CONTAINER
    if any(map(OUT_OF_BOUNDS.match, on_its_line)):
        return Fault.INDEX
    return Fault.OTHER if report.headline.startswith("ILL") else Fault.BAD_ADDRESS
