"""Finds the recursion behind an exceeded memory limit, in a language that prints tracebacks."""

from dataclasses import replace

from app.domain.hints import Hint
from app.explain.code_hints.attempt import Attempt
from app.explain.code_hints.faults import Fault
from app.explain.code_hints.listing import Family
from app.explain.code_hints.tracebacks import traceback_hint
from app.judge.running import open_program
from app.sandbox import RunResult, StopReason

EXTRA_MEMORY_MB = 384
# Their deep stacks, or the making of the traceback, pass the memory limit before a word is printed.
KILLED_TOO_EARLY = (Family.JAVA, Family.PYTHON)


def recursion_hint(attempt: Attempt) -> Hint | None:
    listing, run = attempt.listing, attempt.run
    if run.stopped_for is StopReason.MEMORY and listing.family in KILLED_TOO_EARLY:
        run = _roomier_run(attempt)
    hint = traceback_hint(listing, run.stderr)
    if hint is None or hint.code not in (Fault.RECURSION, Fault.RECURSION_LIMIT):
        return None
    # Raising the recursion limit is no cure once memory has run out.
    return Fault.RECURSION.hint(hint.line, hint.detail)


def _roomier_run(attempt: Attempt) -> RunResult:
    """The stack and the heap keep their sizes; only the process as a whole gets more."""
    toolchain = attempt.build.toolchain
    allowance = toolchain.language.allowance
    extra_mb = allowance.extra_memory_mb + EXTRA_MEMORY_MB
    roomier = allowance.model_copy(update={"extra_memory_mb": extra_mb})
    language = toolchain.language.model_copy(update={"allowance": roomier})
    build = replace(attempt.build, toolchain=replace(toolchain, language=language))
    with open_program(attempt.host, build) as program:
        return program.run(attempt.stdin, attempt.limits)
