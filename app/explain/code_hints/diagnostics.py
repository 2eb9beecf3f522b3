"""Reads the errors out of what a compiler printed."""

import re
from dataclasses import dataclass, field

from app.domain.limits import KIB
from app.explain.code_hints.listing import Family, Listing

MAX_OUTPUT_LENGTH = 32 * KIB
MAX_LINE_LENGTH = 500
# gcc and javac.
LOCATED = re.compile(
    r"([^:\s]++):(\d{1,7}):(?:\d++:)? ++(?:(?:fatal )?(error|warning|note): )?(.*)"
)
LINKER_ERROR = re.compile(r"undefined reference to .*")
PYTHON_OR_NODE_ERROR = re.compile(r"\w*Error: .*")
RUST_ERROR = re.compile(r"error(?:\[\w++\])?: (.*)")
# Compilers with a form of their own. The group is an error's message.
OWN_FORMS = {
    Family.CSHARP: re.compile(r"^(?:[^\n(]++\(\d++,\d++\): )?error CS\d++: (.*)", re.MULTILINE),
    Family.PASCAL: re.compile(r"^[^\n(]++\([\d,]++\) (?:Error|Fatal): (.*)", re.MULTILINE),
    Family.HASKELL: re.compile(r"^[^\n:]++:\d++:\d++: error:(?: \[.*\])?[\s•]*+(.*)", re.MULTILINE),
    Family.RUBY: re.compile(r"^[^\n:]++:\d++: (?!warning: )(.*)", re.MULTILINE),
    Family.PHP: re.compile(r"^(?:Parse|Fatal) error: (.*) in .* on line \d++$", re.MULTILINE),
}


@dataclass
class Diagnostic:
    message: str
    # None if it is not in the student's file.
    line: int | None = None
    # The lines that follow it, up to the next error or warning.
    notes: list[str] = field(default_factory=list)


def read_errors(listing: Listing, output: str) -> list[Diagnostic]:
    """Quotes in the messages are made straight."""
    straight = output[:MAX_OUTPUT_LENGTH].translate(str.maketrans("‘’`", "'''"))
    lines = [line[:MAX_LINE_LENGTH] for line in straight.split("\n")]
    if form := OWN_FORMS.get(listing.family):
        errors = form.finditer("\n".join(lines))
        return [Diagnostic(error[1], own_line(listing, error[0])) for error in errors]
    match listing.family:
        case Family.PYTHON | Family.JAVASCRIPT:
            return _place_then_message(listing, lines)
        case Family.RUST:
            return _message_then_place(listing, lines)
        case _:
            return _one_to_a_line(listing, lines)


def own_line(listing: Listing, text: str) -> int | None:
    """The line of the student's file that a tool's message names."""
    name = re.escape(listing.file_name)
    place = re.search(rf'(?<![^\s("])(?:\./)?{name}(?::|", line |\(| on line )(\d{{1,7}})', text)
    place = place or re.search(rf" line (\d{{1,7}}) of {name}$", text)
    return int(place[1]) if place and listing.has_line(int(place[1])) else None


def _one_to_a_line(listing: Listing, lines: list[str]) -> list[Diagnostic]:
    errors: list[Diagnostic] = []
    notes: list[str] = []
    # An error inside a template is reported in its header, after the line that used it.
    required_from = None
    for text in lines:
        located = LOCATED.match(text)
        if located and (located[3] == "error" or listing.family is Family.GO):
            errors.append(Diagnostic(located[4], own_line(listing, text) or required_from))
            notes = errors[-1].notes
        elif located and located[3] == "warning":
            notes, required_from = [], None
        elif located and located[4].startswith("required from"):
            required_from = own_line(listing, text) or required_from
        elif not text.startswith(" ") and (unlinked := LINKER_ERROR.search(text)):
            errors.append(Diagnostic(unlinked[0]))
        else:
            notes.append(text)
    return errors


def _place_then_message(listing: Listing, lines: list[str]) -> list[Diagnostic]:
    line = next(filter(None, (own_line(listing, text) for text in lines)), None)
    return [Diagnostic(text, line) for text in lines if PYTHON_OR_NODE_ERROR.match(text)][-1:]


def _message_then_place(listing: Listing, lines: list[str]) -> list[Diagnostic]:
    return [
        Diagnostic(error[1], own_line(listing, following))
        for text, following in zip(lines, [*lines[1:], ""], strict=True)
        if (error := RUST_ERROR.match(text))
    ]
