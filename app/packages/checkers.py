"""What the source of a checker, an interactor or an input validator shows that it needs."""

import re

from app.domain.errors import InvalidInputError
from app.domain.wording import say
from app.files.names import shown_name
from app.judge.rules import Convention
from app.packages import bounds
from app.packages.files import File, Files, PackageFileError, under
from app.packages.programs import Program

TESTLIB = "testlib.h"
PROGRAM_PATH = re.compile(
    r"(output_validators|input_validators?|input_format_validators|graders)/[^/]+|output_validator"
)
C_SOURCE = re.compile(r".*\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp)", re.IGNORECASE)
INCLUDES_TESTLIB = re.compile(rb'(?m)^(\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*["<]testlib\.h[">]')
# A pasted testlib.h that was changed to HUSTOJ's order of arguments.
READS_OUTPUT_LAST = re.compile(rb"ouf\.init\(arg[sv]\[3\]")
# Where other judges put the submission's source. Ours shows it to no checker.
SOURCE_FILES = {Convention.SYZOJ: "code", Convention.TESTLIB: "user_code"}


def with_testlib(files: Files, testlib: File | None) -> dict[str, File]:
    """Adds testlib.h to each validator that includes it and has none.

    Without `testlib`, one from elsewhere in the package serves.
    """
    result, header = dict(files), testlib or testlib_in(files)
    for path in sorted({match[0] for match in map(PROGRAM_PATH.match, files) if match}):
        own = under(files, path) or {path.rpartition("/")[2]: files[path]}
        if testlib_in(own) or not any(_includes_testlib(*each) for each in own.items()):
            continue
        if header is None:
            cause = say(
                "{name} includes testlib.h, which is not there. Get it from "
                "github.com/MikeMirzayanov/testlib, and send it along as `testlib`."
            )
            raise InvalidInputError("testlib-missing", cause, name=shown_name(path))
        # A lone file becomes a folder of its name, which keeps what is said about that path true.
        result.pop(path, None)
        result |= {f"{path}/{name}": file for name, file in (own | {TESTLIB: header}).items()}
    return result


def testlib_in(files: Files) -> File | None:
    return next((files[path] for path in sorted(files) if f"/{path}".endswith(f"/{TESTLIB}")), None)


def _includes_testlib(name: str, file: File) -> bool:
    is_source = C_SOURCE.fullmatch(name) and file.size <= bounds.MAX_PROGRAM_BYTES
    return bool(is_source and INCLUDES_TESTLIB.search(file.read()))


def uses_testlib(source: bytes) -> bool:
    """Whether it includes the header, or has it pasted in."""
    return bool(INCLUDES_TESTLIB.search(source)) or b"registerTestlibCmd" in source


def convention_of_special_judge(source: bytes) -> Convention:
    """For HUSTOJ's `spj` and `tpj`.

    HUSTOJ calls both with the answer before the output. A testlib checker then checks the answer
    file instead of the submission, so it gets the order that it was written for.
    """
    is_testlib = uses_testlib(source) and not READS_OUTPUT_LAST.search(source)
    return Convention.TESTLIB if is_testlib else Convention.HUSTOJ


def check_needs_no_source(checker: Program) -> None:
    if checker.obstacle or not (name := SOURCE_FILES.get(checker.convention)):
        return
    quoted_name = re.compile(rf"""["'](\./|/w/)?{name}["']""".encode())
    own = (file.read() for path, file in checker.files.items() if path != TESTLIB)
    if any(quoted_name.search(source) for source in own):
        cause = say("it reads the submission's source from {name}, which no checker gets here.")
        raise PackageFileError("checker-reads-source", cause, checker.path, name=name)
