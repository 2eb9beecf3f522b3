"""A zip of the submissions that count in an assignment."""

import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from sqlalchemy import select

from app.db import blobs
from app.db.models import SubmissionFile
from app.domain.limits import MIB
from app.domain.permissions import Actor, Permission
from app.languages.projects import is_safe_name
from app.services.core.context import Context
from app.services.core.stored_bytes import Download
from app.services.grading import gradebook
from app.sheets.writing import Value, write_csv

COLUMNS = (
    "user",
    "name",
    "section",
    "problem",
    "submission_id",
    "submitted_at",
    "late_days",
    "final_score",
)
# No user name starts with "_".
INDEX = "_index.csv"


def as_zip(context: Context, actor: Actor, slug: str) -> tuple[str, Download]:
    """The files as they were sent, under USER/PROBLEM/, with a table of them."""
    actor.require(Permission.VIEW_GRADES)
    rows = gradebook.assignment_page(context, actor, slug).items
    index: list[list[Value]] = [list(COLUMNS)]
    spool = tempfile.SpooledTemporaryFile(8 * MIB)  # noqa: SIM115  (_chunks closes it)
    with (
        zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED) as archive,
        context.database.read() as session,
    ):
        for row in rows:
            for cell in row.scores:
                if not (cell.submission_id and cell.submitted_at) or cell.counts_in:
                    continue
                sent: list[Value] = [
                    cell.submission_id,
                    cell.submitted_at.isoformat(),
                    cell.late_days,
                    cell.score,
                ]
                index.append([row.user, row.name, row.section, cell.problem, *sent])
                for file in session.scalars(
                    select(SubmissionFile).filter_by(submission_id=cell.submission_id)
                ):
                    # A single file keeps whatever name it was sent under.
                    name = file.name if is_safe_name(file.name) else f"file-{file.position}"
                    archive.writestr(
                        f"{row.user}/{cell.problem}/{name}", blobs.get(session, file.sha256)
                    )
        archive.writestr(INDEX, write_csv(index))
    return f"{slug}-sources.zip", Download(size=spool.tell(), chunks=_chunks(spool))


def _chunks(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        yield from iter(partial(spool.read, MIB), b"")
