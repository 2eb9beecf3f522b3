"""Reads one problem of any format, for the routes and commands that take one."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from app.banks.finding import Conversion, Finder, Format
from app.domain.errors import InvalidInputError
from app.domain.wording import Wording, say
from app.files.encoding import Decoding
from app.files.names import listing
from app.packages.checkers import with_testlib
from app.packages.files import File, Files, Spool
from app.packages.package import Package, read_package
from app.packages.unpacking import unpack_path


def read_one(
    unpack: Callable[[list[Wording]], Files],
    locate: Callable[[], Path],
    name: str,
    spool: Spool,
    decoding: Decoding,
    testlib: File | None = None,
) -> tuple[Package, Conversion]:
    """`unpack` takes the file for a Kattis package. If it is none, `locate` gives it to convert."""
    notes: list[Wording] = []
    try:
        files = with_testlib(unpack(notes), testlib)
        return read_package(files, notes), Conversion(files, notes)
    except InvalidInputError as error:
        refusal = error
    with ExitStack() as open_files:
        try:
            found = Finder(spool, decoding, open_files).problems_in(locate(), name)
        except InvalidInputError as error:
            raise (error if error.code.startswith("xml-") else refusal) from None
        if len(found) > 1:
            cause = say(
                "This holds several packages, {count:,} in the format of {formats}: {names}. "
                "Import them with `import-many`.",
                count=len(found),
                formats=listing(sorted({each.format for each in found if each.format})),
                names=listing([each.title or each.origin for each in found]),
            )
            raise InvalidInputError("several-packages", cause)
        if found[0].format in (Format.KATTIS, None):
            raise refusal
        converted = found[0].convert()
    converted.files = with_testlib(converted.files, testlib)
    return read_package(converted.files, converted.notes, may_lack_answers=True), converted


def read_path(
    path: Path, spool: Spool, decoding: Decoding, testlib: Path | None
) -> tuple[Package, Conversion]:
    unpack = partial(unpack_path, path, spool, decoding=decoding)
    header = spool.add([testlib.read_bytes()]) if testlib else None
    return read_one(unpack, lambda: path, path.resolve().name, spool, decoding, header)
