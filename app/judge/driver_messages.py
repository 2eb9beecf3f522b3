"""Rewrites what compilers and runtimes say of a source that was joined with a driver.

Line numbers become those of the student's own text, and quoted lines of the driver are left out.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from app.domain.limits import KIB
from app.domain.text import CUT_MARK
from app.domain.wording import say
from app.judge.crash_reports import LONGEST_REPORT_BYTES
from app.languages.drivers import AFTER_NAME, BEFORE_NAME, Splice
from app.sandbox import RunResult

DOES_NOT_FIT = say(
    "Your code does not fit the problem's hidden driver, which calls it. Keep the names, "
    "parameters and types that the problem asks for, close every bracket, and add no main program."
)
# Of standard error, only this much of the start is ever shown, and only the end is examined.
SHOWN_START_BYTES = 128 * KIB
# Shorter text says nothing of a driver, and may be a program's own output.
SHORTEST_HIDDEN_LINE, SHORTEST_HIDDEN_PART = 8, 40

# What stands between a file's name and a line number.
LINK = r':line |:\(?|", line | on line |\('
DRIVER_PLACE = re.compile(rf"(?:{BEFORE_NAME}|{AFTER_NAME})\.\w+")
ANY_PLACE = re.compile(rf"(?<=\w)(?:\.\w+(?:{LINK})|:\d+:)\d")
SEVERITY = re.compile(r"(?i)(error|fatal|warning|note|help)(?:\[\w+\]| CS\d+)?:")
INCLUDED_FROM = re.compile(r"(?:In file included)? +from ")
# A quoted line behind its number, as gcc, rustc and ghc print it; and the marks below it.
NUMBERED = re.compile(r"(>? *)(\d{1,7})( +[|+~-](?: |$))(.*)")
MARKS = re.compile(r" *(?:\+\+\+ )?\|")
CARETS = re.compile(r"[ \t]*[~-]*\^[\^~ -]*")
# Below an error in the driver, these only name what the student's code must be like.
SIGNATURE = re.compile(r"\s+(?:(?:symbol|location|required|found|reason):|(?:have|want) \()")
TYPES_DIFFER = re.compile(r"expected `[^`]*`, found `[^`]*`")
MESSAGE_FOLLOWS = re.compile(r"error:(?: \[.*\])?$")
FAILED_ASSERTION = re.compile(
    rf"({DRIVER_PLACE.pattern}:\d+:)"
    r"(?:[^\n]{0,300}? Assertion `[^\n]*|(\d+:\s)assertion failed: [^\n]*)"
)


def own_compiler_output(splice: Splice, said: bytes, succeeded: bool) -> bytes:
    lines = said.decode(errors="replace").split("\n")
    text = "\n".join(_own_diagnostics(splice, lines))
    is_all_of_the_driver = not re.search(rf"{re.escape(splice.own_name)}(?:{LINK})\d", text)
    return b"" if succeeded and is_all_of_the_driver else text.encode()


def own_run(splice: Splice, run: RunResult) -> RunResult:
    """This stops accidents and a plain printing of the source, but no determined program."""
    stdout, stderr = run.stdout, run.stderr
    for part in (splice.driver.before.strip(), splice.driver.after.strip()):
        if len(part) >= SHORTEST_HIDDEN_PART:
            stdout = stdout.replace(part.encode(), b"[driver]")
    if len(stderr) > SHOWN_START_BYTES + LONGEST_REPORT_BYTES:
        stderr = stderr[:SHOWN_START_BYTES] + CUT_MARK.encode() + stderr[-LONGEST_REPORT_BYTES:]
    lines = stderr.decode(errors="replace").split("\n")
    hidden = {each for each in splice.hidden_lines if len(each) >= SHORTEST_HIDDEN_LINE}
    # Node's assert quotes a statement without its semicolon.
    hidden |= {each.removesuffix(";") for each in hidden}
    quotes = {index for index, line in enumerate(lines) if line.strip() in hidden}
    quotes |= {i + 1 for i in quotes if i + 1 < len(lines) and CARETS.fullmatch(lines[i + 1])}
    text = "\n".join(line for index, line in enumerate(lines) if index not in quotes)
    text = _places(splice).sub(lambda place: _moved(splice, place), text)
    text = FAILED_ASSERTION.sub(lambda found: f"{found[1]}{found[2] or ' '}assertion failed", text)
    return replace(run, stdout=stdout, stderr=text.encode())


def fails_in_driver(compile_output: str) -> bool:
    """Whether the first error of an output that was rewritten here lies in the driver."""
    is_error = True
    for line in compile_output.split("\n"):
        # rustc names the place on a line of its own.
        if not line.lstrip().startswith("-->"):
            severity = SEVERITY.search(line)
            is_error = not severity or severity[1].lower() in ("error", "fatal")
        is_quote = NUMBERED.match(line) or INCLUDED_FROM.match(line)
        if is_error and not is_quote and ANY_PLACE.search(line):
            return bool(DRIVER_PLACE.search(line))
    return False


def _places(splice: Splice) -> re.Pattern[str]:
    name = re.escape(splice.file_name)
    return re.compile(rf"(?<![\w.-]){name}({LINK})(\d{{1,7}})|\bline (\d{{1,7}}) of {name}")


def _moved(splice: Splice, place: re.Match[str]) -> str:
    name, number = splice.place_of(int(place[2] or place[3]))
    return f"{name}{place[1]}{number}" if place[2] else f"line {number} of {name}"


def _renumbered(splice: Splice, line: str) -> str:
    """Python and PHP also name a second line in words, such as that of an open bracket."""

    def move(place: re.Match[str]) -> str:
        if not place[5]:
            return _moved(splice, place)
        name, number = splice.place_of(int(place[5]))
        return f"{place[4]} line {number}" if name == splice.own_name else "in the driver"

    return re.sub(_places(splice).pattern + r"|\b(on|at) line (\d{1,7})\b", move, line)


def _own_diagnostics(splice: Splice, lines: list[str]) -> Iterator[str]:
    places = _places(splice)
    # Of the last place that was named: its line's text, and whose it is.
    source_line, in_driver, in_other_file = None, False, False
    was_hidden = False
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        numbered, is_marks = NUMBERED.match(line), bool(MARKS.match(line) or CARETS.fullmatch(line))
        is_quote = line.strip() == source_line or (CARETS.fullmatch(following) and not numbered)
        if line.strip() in splice.hidden_lines or (is_quote and line.strip()):
            was_hidden = in_driver or line.strip() in splice.hidden_lines
            yield from () if was_hidden else (line,)
        elif numbered and in_other_file:
            was_hidden = numbered[4].strip() in splice.hidden_lines
            yield from () if was_hidden else (line,)
        elif numbered:
            was_hidden = not splice.is_own(int(numbered[2]))
            number = str(splice.place_of(int(numbered[2]))[1]).rjust(len(numbered[2]))
            yield from () if was_hidden else (numbered[1] + number + numbered[3] + numbered[4],)
        elif is_marks:
            if not was_hidden:
                yield line
            elif types := TYPES_DIFFER.search(line):
                yield f"    {types[0]}"
        elif (place := places.search(line)) or ANY_PLACE.search(line):
            at = int(place[2] or place[3]) if place else 0
            source_line = splice.lines[at - 1].strip() if 0 < at <= len(splice.lines) else None
            in_other_file = not place
            in_driver = was_hidden = bool(place) and not splice.is_own(at)
            yield _renumbered(splice, line)
        elif not (in_driver and line[:1].isspace()):
            yield _renumbered(splice, line)
        elif SIGNATURE.match(line) or MESSAGE_FOLLOWS.search(previous):
            yield line
