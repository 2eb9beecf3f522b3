"""Why a program did not compile."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints.c_errors import explain_c_error
from app.explain.code_hints.diagnostics import Diagnostic, read_errors
from app.explain.code_hints.driver_faults import driver_error_hints
from app.explain.code_hints.java_errors import explain_java_error, missing_main_hints
from app.explain.code_hints.listing import Family, Listing
from app.explain.code_hints.pasting import pasting_hints
from app.explain.code_hints.python_errors import explain_python_error
from app.explain.code_hints.quoting import clipped, detail_of
from app.explain.code_hints.wrong_language import wrong_language_hints
from app.languages.catalog import Language

MAX_HINTS = 4
MAX_ERRORS = 30
FIRST_ERROR = say(
    "The compiler's first error is: {error}. Fix it first, since one error often causes others."
)
NO_ERROR_NAMED = say("The program could not be compiled, and the compiler names no line.")
IN_FILE = say("{file}, line {line}: {hint}")
EXPLAINERS: Mapping[Family, Callable[[Listing, Diagnostic], Hint | None]] = {
    Family.C: explain_c_error,
    Family.CPP: explain_c_error,
    Family.JAVA: explain_java_error,
    Family.PYTHON: explain_python_error,
}


def compile_hints(language: Language, source: bytes, compile_output: str) -> list[Hint]:
    """At least one. Only root causes: the first step that finds any hides the later steps."""
    listing = Listing.of(language, source)
    errors = read_errors(listing, compile_output)[:MAX_ERRORS]
    return (
        wrong_language_hints(listing)
        or pasting_hints(listing, errors)
        or driver_error_hints(compile_output, errors)
        or _known_errors(listing, errors)
        or missing_main_hints(listing, compile_output)
        or [_first_error(listing, errors)]
    )


def project_hints(
    language: Language, files: Mapping[str, bytes], compile_output: str
) -> list[Hint]:
    """Of several files, only the first error: what one file lacks, another may hold."""
    if len(files) == 1:
        return compile_hints(language, next(iter(files.values())), compile_output)
    for name, data in files.items():
        if name in compile_output:
            listing = replace(Listing.of(language, data), file_name=name)
            first = next(iter(read_errors(listing, compile_output)), None)
            if first and first.line:
                hint = _first_error(listing, [first])
                message = IN_FILE.format(file=clipped(name), line=first.line, hint=hint.message)
                return [replace(hint, message=message, line=None)]
    no_file = Listing(language, "", "")
    return [_first_error(no_file, read_errors(no_file, compile_output))]


def _known_errors(listing: Listing, errors: Sequence[Diagnostic]) -> list[Hint]:
    explain = EXPLAINERS.get(listing.family)
    explained = [explain(listing, error) for error in errors] if explain else []
    if not any(explained):
        return []
    # An unknown first error must be fixed too, and may be the cause of the rest.
    if explained[0] is None and errors[0].line not in {hint.line for hint in explained if hint}:
        explained[0] = _first_error(listing, errors)
    by_advice: dict[object, Hint] = {}
    for hint in filter(None, explained):
        by_advice.setdefault(_advice(hint), hint)
    return list(by_advice.values())[:MAX_HINTS]


def _advice(hint: Hint) -> object:
    """Equal for hints that ask for the same change, such as one header for cin and for cout."""
    if hint.code == "missing-include":
        return hint.message.en.rpartition("#include")[2]
    return hint.code if hint.code == "missing-namespace" else hint.message


def _first_error(listing: Listing, errors: Sequence[Diagnostic]) -> Hint:
    if not errors:
        return Hint("compile-error", NO_ERROR_NAMED)
    first = errors[0]
    message = FIRST_ERROR.format(error=clipped(first.message).rstrip("."))
    detail = detail_of([listing.lines[first.line - 1].strip()]) if first.line else ""
    return Hint("compile-error", message, first.line, detail)
