"""What the source and the crash say about a failed run."""

from app.domain.hints import Hint
from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain.code_hints.attempt import Attempt
from app.explain.code_hints.diagnostics import own_line
from app.explain.code_hints.driver_faults import blaming_the_call
from app.explain.code_hints.exit_code import exit_code_hint
from app.explain.code_hints.listing import C_FAMILIES, Family, Listing
from app.explain.code_hints.missing_return import (
    missing_return_in_c,
    missing_return_in_cpp,
    warned_lines,
)
from app.explain.code_hints.named_files import named_file_hint
from app.explain.code_hints.native_crashes import crash_hint
from app.explain.code_hints.quoting import last_lines
from app.explain.code_hints.recursion import recursion_hint
from app.explain.code_hints.sanitizer_reports import read_reports
from app.explain.code_hints.sanitizing import sanitized_run
from app.explain.code_hints.silent_faults import silent_fault_hint
from app.explain.code_hints.tracebacks import traceback_hint
from app.explain.code_hints.wrong_language import wrong_language_hints
from app.judge.compiler_cache import CompilerCache
from app.judge.compiling import Build
from app.sandbox import RunResult, SandboxHost

NO_PHP_TAG = say("PHP prints all that stands outside its tags. Begin the program with <?php.")
PHP_STDIN = say("PHP cannot open /dev/stdin here. Write php://stdin in its place.")


def run_hints(
    host: SandboxHost,
    build: Build,
    source: bytes,
    compile_output: str,
    stdin: bytes,
    run: RunResult,
    verdict: Verdict,
    limits: Limits,
    compiler_cache: CompilerCache | None = None,
) -> list[Hint]:
    """The one fault that is certain, if any.

    A C or C++ program that crashed or answered wrongly is built and run again with sanitizers.
    """
    listing = Listing.of(build.toolchain.language, source)
    attempt = Attempt(host, build, listing, stdin, run, limits, compiler_cache)
    if listing.family in C_FAMILIES:
        hint = named_file_hint(attempt) or _sanitizer_hint(attempt, compile_output, verdict)
    elif listing.family is Family.PHP:
        hint = _php_hint(attempt) or _runtime_hint(attempt, verdict)
    else:
        hint = _runtime_hint(attempt, verdict) or named_file_hint(attempt)
    hint = hint or exit_code_hint(listing, run)
    return [hint] if hint else []


def _php_hint(attempt: Attempt) -> Hint | None:
    listing, run = attempt.listing, attempt.run
    # PHP compiles any text, and prints it. A driver may have the tag.
    if "<?" not in listing.text and not attempt.build.splice:
        return next(iter(wrong_language_hints(listing)), Hint("missing-php-tag", NO_PHP_TAG, 1))
    # It follows the link by itself, and finds no file behind it.
    for text in last_lines(run.stderr):
        if "(/dev/stdin): Failed to open stream" in text:
            return Hint("php-stdin", PHP_STDIN, own_line(listing, text))
    return None


def _runtime_hint(attempt: Attempt, verdict: Verdict) -> Hint | None:
    if verdict is Verdict.MLE:
        return recursion_hint(attempt)
    if verdict is Verdict.RE:
        return blaming_the_call(attempt, traceback_hint(attempt.listing, attempt.run.stderr))
    return None


def _sanitizer_hint(attempt: Attempt, compile_output: str, verdict: Verdict) -> Hint | None:
    listing, run = attempt.listing, attempt.run
    crashed = run.stack_overflow or (verdict is Verdict.RE and run.signal != 0)
    warned = warned_lines(listing, compile_output)
    if listing.family is Family.C and (hint := missing_return_in_c(attempt, warned)):
        return hint
    is_wrong = verdict is Verdict.WA
    if not (crashed or is_wrong or (warned and listing.family is Family.CPP)):
        return None
    rerun = sanitized_run(attempt, listing.text)
    if rerun is None:
        return None
    reports = read_reports(listing, rerun.stderr)
    if hint := missing_return_in_cpp(reports):
        return hint
    if crashed:
        return crash_hint(run, rerun, reports)
    return silent_fault_hint(listing, run, rerun, reports) if is_wrong else None
