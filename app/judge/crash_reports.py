"""Reads the report that a language's runtime prints to standard error for an uncaught error.

The program chooses the rest of that text, so only the last report counts, and only by its kind of
error: words in a debug print or in an error's message decide nothing.
"""

from collections import deque
from dataclasses import dataclass

from app.domain.limits import KIB, MIB
from app.languages.catalog import Language, Symptom
from app.sandbox import RunResult

LAST_WORDS_BYTES = 256 * KIB
# That of a deep recursion starts before the last words.
LONGEST_REPORT_BYTES = 1 * MIB
# The program chose this text, and could make a pattern slow with it.
MAX_LINES, MAX_LINE_LENGTH = 3000, 400


@dataclass(frozen=True)
class CrashReport:
    error: str
    out_of_memory: bool
    stack_overflow: bool


def last_words(run: RunResult) -> str:
    lines = run.stderr[-LAST_WORDS_BYTES:].decode(errors="replace").split("\n")
    return "\n".join(line[:MAX_LINE_LENGTH] for line in lines[-MAX_LINES:])


def last_report(run: RunResult, language: Language) -> CrashReport | None:
    if language.crash_report is None:
        return None
    text = last_words(run)
    reports = deque(language.crash_report.finditer(text), maxlen=1)
    if not reports:
        return None
    [report] = reports

    def shows(symptom: Symptom) -> bool:
        ended_so = symptom.exit_code in (None, run.exit_code)
        return ended_so and bool(symptom.error.match(text, report.start(1)))

    return CrashReport(
        report[1], any(map(shows, language.out_of_memory)), any(map(shows, language.stack_overflow))
    )


def lost_a_thread(run: RunResult, language: Language) -> bool:
    """Whether an uncaught error ended a thread, which leaves the exit code at 0."""
    text = run.stderr[-LONGEST_REPORT_BYTES:].decode(errors="replace")
    return bool(language.thread_crash and language.thread_crash.search(text))
