"""Reads what a language's runtime prints as the program dies."""

import re
from dataclasses import dataclass

from app.domain.hints import Hint
from app.explain.code_hints.diagnostics import own_line
from app.explain.code_hints.faults import Fault
from app.explain.code_hints.listing import Family, Listing
from app.explain.code_hints.quoting import detail_of, last_lines


@dataclass(frozen=True)
class Runtime:
    # Matches the first line of a report.
    start: str
    # Matches a line that names a place in the source.
    frame: str
    # Matches the line that names the error.
    error: str
    # The first pattern to match the error, with the lines after it, gives the fault.
    faults: tuple[tuple[str, Fault], ...]
    innermost_frame_is_last: bool = False


PYTHON = Runtime(
    start=r"Traceback \(most recent call last\)",
    frame=r' +File "',
    error=r"[\w.]++(?::|$)",
    innermost_frame_is_last=True,
    faults=(
        (r"IndexError: pop from (?:an )?empty", Fault.EMPTY_CONTAINER),
        (r"IndexError: .*out of range", Fault.INDEX),
        (r"KeyError", Fault.MISSING_KEY),
        (r"EOFError", Fault.INPUT_END),
        (r"ValueError: (?:invalid literal for int|could not convert string)", Fault.INPUT_FORM),
        (r"RecursionError", Fault.RECURSION_LIMIT),
        (r"ZeroDivisionError", Fault.DIVISION),
        (r"(?:Type|Attribute)Error: .*NoneType", Fault.NULL),
        (r"ModuleNotFoundError", Fault.MISSING_MODULE),
        (r"NameError: .*name '(?:raw_input|xrange)'", Fault.PYTHON2_NAME),
        (r"NameError|UnboundLocalError", Fault.UNDEFINED_NAME),
        (r"FileNotFoundError", Fault.FILE),
        (r"AssertionError", Fault.ASSERTION),
    ),
)
JAVA = Runtime(
    start=r'Exception in thread "',
    frame=r"\tat ",
    error=r'Exception in thread "|Caused by: ',
    faults=(
        (r".*IndexOutOfBoundsException", Fault.INDEX),
        (r".*(?:InputMismatch|NumberFormat)Exception", Fault.INPUT_FORM),
        (r".*NoSuchElementException.*\n.*util\.Scanner", Fault.INPUT_END),
        (r".*NoSuchElementException.*\n.*util\.StringTokenizer", Fault.INPUT_FORM),
        (
            r".*NoSuchElementException.*\n.*(?:List|Deque|Queue)\.(?:remove|get|el)",
            Fault.EMPTY_CONTAINER,
        ),
        (r".*EmptyStackException", Fault.EMPTY_CONTAINER),
        (r".*StackOverflowError", Fault.RECURSION),
        (r".*NullPointerException", Fault.NULL),
        (r".*ArithmeticException: / by zero", Fault.DIVISION),
        (r".*(?:FileNotFound|NoSuchFile)Exception", Fault.FILE),
    ),
)
JAVASCRIPT = Runtime(
    start=r"\w*Error\b",
    frame=r" +at ",
    error=r"\w*Error\b",
    faults=(
        (r"RangeError: Maximum call stack", Fault.RECURSION),
        (r"TypeError: Cannot \w+ propert.* of (?:undefined|null)", Fault.NULL),
        (r"ReferenceError", Fault.UNDEFINED_NAME),
        (r"Error: Cannot find module", Fault.MISSING_MODULE),
        (r"Error: ENOENT", Fault.FILE),
    ),
)
GO = Runtime(
    start=r"panic: |fatal error: ",
    frame=r"\t",
    error=r"panic: |fatal error: ",
    faults=(
        (r".*(?:index|slice bounds) out of range", Fault.INDEX),
        (r".*nil (?:pointer dereference|map)", Fault.NULL),
        (r".*divide by zero", Fault.DIVISION),
        (r".*stack overflow", Fault.RECURSION),
    ),
)
RUST = Runtime(
    start=r"thread '",
    frame=r"thread '",
    error=r"thread '",
    faults=(
        (r"(?:.*\n)?.*index out of bounds", Fault.INDEX),
        (r"(?:.*\n)?.*(?:divide by|divisor of) zero", Fault.DIVISION),
        (r"(?:.*\n)?.*ParseIntError", Fault.INPUT_FORM),
        (r"(?:.*\n)?.*on a `None` value", Fault.NULL),
        (r".*has overflowed its stack", Fault.RECURSION),
    ),
)
CSHARP = Runtime(
    start=r"\[ERROR\] FATAL UNHANDLED",
    frame=r"  at ",
    error=r"\[ERROR\] FATAL UNHANDLED",
    faults=(
        (r".*: System\.IndexOutOfRangeException", Fault.INDEX),
        (r".*: System\.ArgumentOutOfRangeException: Index was", Fault.INDEX),
        (r".*\.KeyNotFoundException", Fault.MISSING_KEY),
        (r".*: System\.FormatException: Input string", Fault.INPUT_FORM),
        (r".*: System\.NullReferenceException", Fault.NULL),
        (r".*: System\.DivideByZeroException", Fault.DIVISION),
        (r".*: System\.StackOverflowException", Fault.RECURSION),
        (r".*\.FileNotFoundException: Could not find file", Fault.FILE),
    ),
)
PASCAL = Runtime(
    start=r"Runtime error \d|An unhandled exception",
    frame=r"  \$",
    error=r"Runtime error \d|E\w++: ",
    faults=(
        (r"Runtime error 200 |EDivByZero", Fault.DIVISION),
        (r"Runtime error 106 |EInOutError: Invalid input", Fault.INPUT_FORM),
        (r"Runtime error 2 |EInOutError: File not found", Fault.FILE),
    ),
)
HASKELL = Runtime(
    start=r"program: (?!Relink|Use )",
    frame=r"program: |  \w++, called at ",
    error=r"program: (?!Relink|Use )",
    faults=(
        (r"program: divide by zero", Fault.DIVISION),
        (r"program: Prelude\.read: no parse", Fault.INPUT_FORM),
        (r"program: <stdin>: .*end of file", Fault.INPUT_END),
        (r"program: Prelude\.\w++: empty list", Fault.EMPTY_CONTAINER),
        (r"program: Stack space overflow", Fault.RECURSION),
    ),
)
RUBY_ERROR = r"\S.*:\d++:in .* \([A-Z][\w:]*+\)$"
RUBY = Runtime(
    start=RUBY_ERROR,
    frame=rf"{RUBY_ERROR}|\tfrom ",
    error=RUBY_ERROR,
    faults=(
        (r".*\(ZeroDivisionError\)", Fault.DIVISION),
        (r".* for nil\b.*\(NoMethodError\)", Fault.NULL),
        (r".*\(NameError\)", Fault.UNDEFINED_NAME),
        (r".*\(KeyError\)", Fault.MISSING_KEY),
        (r".*\(LoadError\)", Fault.MISSING_MODULE),
        (r".*\(SystemStackError\)", Fault.RECURSION),
        (r".*\(Errno::ENOENT\)", Fault.FILE),
    ),
)
PHP = Runtime(
    start=r"Fatal error: ",
    frame=r"Fatal error: |  thrown in ",
    error=r"Fatal error: ",
    faults=((r"Fatal error: Uncaught DivisionByZeroError", Fault.DIVISION),),
)
RUNTIMES = {
    Family.PYTHON: PYTHON,
    Family.JAVA: JAVA,
    Family.JAVASCRIPT: JAVASCRIPT,
    Family.GO: GO,
    Family.RUST: RUST,
    Family.CSHARP: CSHARP,
    Family.KOTLIN: JAVA,
    Family.PASCAL: PASCAL,
    Family.HASKELL: HASKELL,
    Family.RUBY: RUBY,
    Family.PHP: PHP,
}
MAX_REPORT_LINES = 5000
READS_INPUT = re.compile(r"\b(?:input|readline)\(\)")


def traceback_hint(listing: Listing, stderr: bytes) -> Hint | None:
    runtime = RUNTIMES.get(listing.family)
    if runtime is None:
        return None
    report = _last_report(runtime, last_lines(stderr))
    errors = _matching(runtime.error, report)
    if not errors:
        return None
    if runtime.innermost_frame_is_last:
        error_at, frames = errors[0], report[errors[0] :: -1]
    else:
        error_at, frames = errors[-1], report[errors[-1] :]
    places = (own_line(listing, text) for text in frames if re.match(runtime.frame, text))
    line = next(filter(None, places), None)
    error = "\n".join(report[error_at : error_at + 2])
    return _fault(runtime, error, listing.code_on(line)).hint(line, detail_of(report))


def _last_report(runtime: Runtime, lines: list[str]) -> list[str]:
    starts = _matching(runtime.start, lines)
    if not runtime.innermost_frame_is_last:
        return lines[starts[-1] :][:MAX_REPORT_LINES] if starts else []
    # A deep recursion's traceback can be so long that its start is not among the last lines.
    starts = starts[-1:] or _matching(runtime.frame, lines)
    return lines[starts[0] :][-MAX_REPORT_LINES:] if starts else []


def _matching(pattern: str, lines: list[str]) -> list[int]:
    matches = re.compile(pattern).match
    return [index for index, text in enumerate(lines) if matches(text)]


def _fault(runtime: Runtime, error: str, code: str) -> Fault:
    # Unpacking fails for many reasons; only on a line that reads is the input to blame.
    if error.startswith("ValueError") and "unpack" in error and READS_INPUT.search(code):
        return Fault.INPUT_FORM
    return next((kind for pattern, kind in runtime.faults if re.match(pattern, error)), Fault.OTHER)
