"""Collects the code that a problem hands out, which the similarity report leaves out."""

import html
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from app.db.models import Blob, Problem
from app.db.models.packages import PackageFile, StoredPackage
from app.domain.errors import GridjudgeError, TooLargeError
from app.domain.limits import KIB, MIB
from app.files.encoding import DEFAULT
from app.files.magic import kind_of
from app.files.zips import Allowance, ZipBounds, list_zip
from app.languages.catalog import language_of_file
from app.packages import exercises
from app.services.core.context import Context
from app.services.core.stored_bytes import read_blob
from app.similarity.lexing import HEADERS
from app.similarity.starter import StarterFile
from app.statements.dialect import parse

MAX_FILE_BYTES = 256 * KIB
MAX_ZIP_BYTES = 32 * MIB
MAX_ZIP_ENTRIES = 5000
# In all. A file whose name says nothing is more often data than code.
MAX_CODE_BYTES, MAX_OTHER_BYTES = 2 * MIB, 256 * KIB
PREFORMATTED = re.compile(r"<pre\b[^<>]*>(.*?)(?:</pre>|\Z)", re.DOTALL | re.IGNORECASE)
CODE_TAG = re.compile(r"</?code\b[^<>]*>", re.IGNORECASE)


@dataclass(frozen=True)
class StarterCode:
    """What a problem hands out, before its bytes are read."""

    statements: tuple[str, ...]
    # Each file's path, hash and size.
    files: tuple[tuple[str, str, int], ...]

    @classmethod
    def of(cls, session: Session, problem: Problem) -> Self:
        """With the files of earlier versions, which students may have begun from."""
        path = PackageFile.path
        is_starter = path.like(f"{exercises.FOLDER}/%/{exercises.STARTER}%")
        query = (
            select(path, Blob.sha256, Blob.size)
            .join_from(PackageFile, Blob)
            .join(StoredPackage)
            .where(StoredPackage.problem_id == problem.id)
            .where(or_(path.startswith("attachments/"), path.startswith("include/"), is_starter))
        )
        files = session.execute(query.distinct().order_by(Blob.size, path, Blob.sha256))
        return cls(
            tuple(problem.statements.values()),
            tuple((name, sha256, size) for name, sha256, size in files),
        )

    def read(self, context: Context) -> list[StarterFile]:
        reader = _Reader()
        for statement in self.statements:
            reader.add_markdown(statement)
        for path, sha256, size in self.files:
            if path.lower().endswith(".zip") and size <= MAX_ZIP_BYTES:
                reader.add_zip(path, read_blob(context, sha256))
            elif reader.takes(path, size):
                reader.add_file(path, read_blob(context, sha256))
        return list(dict.fromkeys(reader.found))


class _Reader:
    def __init__(self) -> None:
        self.found: list[StarterFile] = []
        # By whether a file is named like code.
        self._room = {True: MAX_CODE_BYTES, False: MAX_OTHER_BYTES}

    def takes(self, name: str, size: int) -> bool:
        """Whether there is room for the file. If so, the room is spent."""
        is_code = bool(language_of_file(name)) or name.lower().endswith(HEADERS)
        if size > min(MAX_FILE_BYTES, self._room[is_code]):
            return False
        self._room[is_code] -= size
        return True

    def add_file(self, name: str, data: bytes) -> None:
        if kind_of(data, common_only=True):
            return
        text = DEFAULT.decode(data).text
        if name.lower().endswith(".md"):
            self.add_markdown(text)
        else:
            self.found.append(StarterFile(name, text))

    def add_markdown(self, text: str) -> None:
        self.found += [StarterFile("", block) for block in _code_blocks(text)]

    def add_zip(self, name: str, data: bytes) -> None:
        bounds = ZipBounds(Allowance(MAX_ZIP_ENTRIES, partial(TooLargeError, "zip-entries")))
        # An attachment may be any bytes, and must not stop the report.
        with suppress(GridjudgeError):
            for entry in sorted(
                list_zip(io.BytesIO(data), name, bounds), key=lambda each: each.size
            ):
                if entry.size and self.takes(entry.path(), entry.size):
                    self.add_file(entry.path(), b"".join(entry.chunks(name)))


def _code_blocks(markdown: str) -> Iterator[str]:
    for token in parse(markdown) or ():
        if token.type in ("fence", "code_block"):
            yield token.content
        elif token.type == "html_block":
            for block in PREFORMATTED.findall(token.content):
                yield html.unescape(CODE_TAG.sub("", block))
