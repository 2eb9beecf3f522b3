"""Splits what the sanitizers printed into reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from app.explain.code_hints.diagnostics import own_line
from app.explain.code_hints.listing import Listing
from app.explain.code_hints.quoting import detail_of, last_lines

HEADLINE = re.compile(r"(?:ERROR: AddressSanitizer|: runtime error): (.*)")
FRAME = re.compile(r" ++#(\d++) 0x[0-9a-f]++ (?:in )?(.*)")
ADDRESSES = re.compile(r" on (?:unknown )?address.*| on 0x.*| ?\(?0x[0-9a-f]++\)?")
ACCESS = re.compile(r"(READ|WRITE) of size \d++")
PLAIN_HEADLINES = {"SEGV": "segmentation fault", "ABRT": "aborted", "FPE": "arithmetic error"}
OUT_OF_BOUNDS = re.compile(r"index -?\d+ out of bounds|[\w-]*buffer-(?:over|under)flow")
VARIABLE = re.compile(r"global variable '[^']*+'")


@dataclass(frozen=True)
class Frame:
    function: str
    line: int


@dataclass
class Report:
    headline: str
    is_write: bool = False
    # Frames in the student's file, the innermost first.
    frames: list[Frame] = field(default_factory=list)
    # The functions that it happened in, below the student's innermost frame.
    library_calls: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def line(self) -> int | None:
        return self.frames[0].line if self.frames else None

    def detail(self, preface: Sequence[str] = ()) -> str:
        calls = [f"  in {frame.function}, line {frame.line}" for frame in self.frames]
        headline = PLAIN_HEADLINES.get(self.headline, self.headline)
        return detail_of([*preface, headline, *self.remarks, *calls])


def read_reports(listing: Listing, stderr: bytes) -> list[Report]:
    reports: list[Report] = []
    stacks = 0
    for text in last_lines(stderr):
        if headline := HEADLINE.search(text):
            reports.append(Report(ADDRESSES.sub("", headline[1])))
            stacks = 0
        elif not reports:
            continue
        elif frame := FRAME.match(text):
            stacks += frame[1] == "0"
            # Later stacks say where the memory was allocated.
            if stacks == 1:
                _add_frame(reports[-1], frame[2], listing)
        elif access := ACCESS.match(text):
            reports[-1].is_write = access[1] == "WRITE"
            reports[-1].remarks.append(access[0].lower() + " bytes")
        elif " is located " in text and (variable := VARIABLE.search(text)):
            reports[-1].remarks.append(f"next to the {variable[0]}")
    return reports


def _add_frame(report: Report, text: str, listing: Listing) -> None:
    function, _, place = text.rpartition(" ")
    if line := own_line(listing, place):
        report.frames.append(Frame(function, line))
    elif not report.frames:
        report.library_calls.append(function)
