"""Puts a package's constants where its files say {{name}} or {{name.variant}}."""

import re

from app.domain.errors import SizeLimitError
from app.domain.limits import MIB
from app.domain.wording import say
from app.packages import bounds
from app.packages.files import File, Files, Spool
from app.packages.metadata import read_metadata

WITH_CONSTANTS = re.compile(
    r"(problem_)?statement/.*\.(md|tex)|(\w*validators?|include)/.*|submissions/.*/.*"
    r"|data/(.*/)?(test_group|testdata)\.yaml"
)
IN_LATEX = re.compile(rb"\\constant *\{(\w+)(?:\.(\w+))?\}")
ELSEWHERE = re.compile(rb"\{\{(\w+)(?:\.(\w+))?\}\}")
MAX_GROWTH_BYTES = 8 * MIB


def with_constants(files: Files, spool: Spool) -> dict[str, File]:
    constants = read_metadata(files).constants or {}
    values = {
        (name.encode(), variant.encode()): str(value).encode()
        for name, variants in constants.items()
        for variant, value in variants.items()
    }
    growth = 0

    def value_of(match: re.Match[bytes]) -> bytes:
        nonlocal growth
        value = values.get((match[1], match[2] or b"value"), match[0])
        growth += len(value)
        if growth > MAX_GROWTH_BYTES:
            cause = say("Written out, the constants are past the limit of {limit}.")
            raise SizeLimitError("constants-size", cause, MAX_GROWTH_BYTES)
        return value

    result = dict(files)
    done: dict[tuple[str, bool], File] = {}
    for path, file in files.items():
        if values and WITH_CONSTANTS.fullmatch(path) and file.size <= bounds.MAX_PROGRAM_BYTES:
            key = (file.sha256, path.endswith(".tex"))
            if key not in done:
                data = file.read()
                changed = (IN_LATEX if key[1] else ELSEWHERE).sub(value_of, data)
                done[key] = file if changed == data else spool.add([changed])
            result[path] = done[key]
    return result
