"""Finds the reading or writing of a named file that was left in from testing at home."""

import re
from dataclasses import dataclass
from itertools import islice

from app.domain.hints import Hint
from app.explain.code_hints.attempt import Attempt
from app.explain.code_hints.blocks import CALLED, enclosing_headers, header_before
from app.explain.code_hints.faults import Fault
from app.explain.code_hints.listing import Family, Listing
from app.judge.running import open_program

MAX_CALLS = 8
MAX_CALL_LENGTH = 300


@dataclass(frozen=True)
class Opening:
    # Matches the call in the source, from its start.
    call: str
    is_input: bool
    # With this in the code, the file may be harmless: a standard stream can take its place.
    unless: str = r"(?!)"


NAMED = r'\s*+\(\s*+"(?!/dev/)[^"\n]*+"'
C_READS = r"\b(?:stdin|cin(?!\s*+[(.])|scanf|getchar)\b"
C_WRITES = r"\b(?:stdout|cout(?!\s*+[(.])|printf|puts|putchar)\b"
C_LOOKS_FIRST = r"\b(?:access|stat|getenv|fopen|ifstream)\b"
C_OPENINGS = (
    Opening(rf"freopen{NAMED}[^;]*?\bstdin\b", True, C_LOOKS_FIRST),
    Opening(rf"freopen{NAMED}[^;]*?\bstdout\b", False, C_LOOKS_FIRST),
    Opening(rf'fopen{NAMED}\s*+,\s*+"r', True, C_READS),
    Opening(rf'fopen{NAMED}\s*+,\s*+"[wa]', False, C_WRITES),
    Opening(rf"ifstream\s++cin{NAMED}", True),
    Opening(rf"ofstream\s++cout{NAMED}", False),
    Opening(rf"ifstream\s++\w++{NAMED}", True, C_READS),
    Opening(rf"ofstream\s++\w++{NAMED}", False, C_WRITES),
)
OPENINGS = {
    Family.C: C_OPENINGS,
    Family.CPP: C_OPENINGS,
    Family.JAVA: (
        Opening(rf"setOut\([^;]*?(?:Stream|File){NAMED}", False),
        Opening(rf"(?:FileReader|FileInputStream){NAMED}", True, r"\bSystem\.in\b"),
        Opening(rf"Scanner\(new File{NAMED}", True, r"\bSystem\.in\b"),
        Opening(rf"(?:FileWriter|FileOutputStream|PrintWriter){NAMED}", False, r"\bSystem\.out\b"),
    ),
    # A file that Python fails to read shows in its traceback.
    Family.PYTHON: (
        Opening(r"""stdout *+= *+open\( *+["'](?!/dev/)""", False),
        Opening(
            r"""open\( *+["'](?!/dev/)[^"'\n]*+["'] *+, *+["'][wa]""",
            False,
            r"\bstdout\b|\bprint\((?![^\n]{0,200}\bfile *+=)",
        ),
    ),
}
CALL_START = re.compile(
    r"\b(?:f?open|freopen|[io]fstream|setOut|File\w++|PrintWriter"
    r"|Scanner(?=\(new)|stdout(?= *+=))\b"
)
BRANCH = re.compile(r"\b(?:else|catch|case)\b|\?|&&|\|\|")
IF = re.compile(r"\bif\b")
# A call inside the condition runs; one after it may not.
IF_CLOSED = re.compile(r"\bif\b.*\)", re.DOTALL)


def named_file_hint(attempt: Attempt) -> Hint | None:
    listing = attempt.listing
    for start in islice(CALL_START.finditer(listing.code), MAX_CALLS):
        offset = start.start()
        call = listing.text[offset : offset + MAX_CALL_LENGTH]
        for opening in OPENINGS.get(listing.family, ()):
            if (
                re.match(opening.call, call)
                and not re.search(opening.unless, listing.code)
                and _surely_runs(listing, offset)
                and _is_borne_out(attempt, opening)
            ):
                return Fault.FILE.hint(listing.line_at(offset))
    return None


def _surely_runs(listing: Listing, offset: int) -> bool:
    """Many programs open their test file only if it exists, or only on the student's machine."""
    code = listing.code
    line_so_far = code[code.rfind("\n", 0, offset) + 1 : offset]
    if listing.family is Family.PYTHON:
        return _surely_runs_in_python(listing, listing.line_at(offset))
    if line_so_far.lstrip().startswith("#"):
        return False
    statement, headers = header_before(code, offset), enclosing_headers(code, offset)
    if BRANCH.search(statement) or IF_CLOSED.search(statement):
        return False
    if any(BRANCH.search(header) or IF.search(header) for header in headers):
        return False
    functions = [called[-1] for header in headers if (called := CALLED.findall(header))]
    return all(_is_called(name, code) for name in functions if name not in ("while", "for", "try"))


def _surely_runs_in_python(listing: Listing, line: int) -> bool:
    depth = len(listing.text)
    for code in reversed(listing.code_lines[:line]):
        statement = code.lstrip()
        if statement and len(code) - len(statement) < depth:
            depth = len(code) - len(statement)
            if re.match(r"(?:if(?! __name__)|elif|else|except)\b", statement):
                return False
            function = re.match(r"def (\w++)", statement)
            if function and listing.code.count(function[1]) < 2:
                return False
    return True


def _is_called(function: str, code: str) -> bool:
    return function == "main" or len(re.findall(rf"\b{re.escape(function)}\b", code)) > 1


def _is_borne_out(attempt: Attempt, opening: Opening) -> bool:
    run = attempt.run
    if not opening.is_input:
        # A crash has a cause of its own, which a file for the output does not explain.
        return not run.stdout and run.succeeded
    if not run.stdout:
        return True
    # It printed something: the file is to blame only if the input makes no difference.
    with open_program(attempt.host, attempt.build) as program:
        return program.run(b"", attempt.limits).stdout == run.stdout
