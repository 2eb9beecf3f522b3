"""Any problem as it stands now, as a package; and its export."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO

from sqlalchemy import select

from app.db.models import Blob, Case
from app.domain.errors import InvalidInputError
from app.domain.limits import MIB, Limits
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.packages import composing
from app.packages.cases import PackageCase
from app.packages.exporting import Export
from app.packages.files import Files, Spool
from app.packages.package import Package, read_package
from app.packages.statements import Wordings, read_wordings
from app.packages.zipping import short_name, write_zip
from app.services.core.context import Context
from app.services.core.stored_bytes import Download
from app.services.problems import kinds, package_store, revisions
from app.statements.from_latex import latex_to_markdown
from app.statements.to_latex import markdown_to_latex


@dataclass(frozen=True)
class Snapshot:
    revision_id: int
    # None for a grid problem.
    package_id: int | None
    wordings: Wordings
    # As imported, with the cases and limits of that time.
    files: Files
    cases: Sequence[PackageCase]
    # In the order of `cases`.
    case_ids: Sequence[int]
    limits: Limits
    # None if they were never set.
    tags: Sequence[str] | None

    def package(self, spool: Spool, new_cases: Sequence[PackageCase] = ()) -> Package:
        files = composing.with_cases(self.files, [*self.cases, *new_cases], self.limits, spool)
        return read_package(files, [], may_lack_answers=True)


def take(context: Context, slug: str, spool: Spool) -> Snapshot:
    with context.database.read() as session:
        problem = revisions.find_problem(session, slug)
        revision = revisions.current_revision(session, problem.id)
        stored = package_store.current_package(session, problem.id)
        files = package_store.files_of(context, session, stored.id) if stored else None
        data = {}
        for column in (Case.input_sha256, Case.expected_sha256):
            used = select(column).filter_by(problem_id=problem.id, retired_at=None, owner_id=None)
            for blob in session.scalars(select(Blob).where(Blob.sha256.in_(used))):
                data[blob.sha256] = package_store.stored_file(context, blob.sha256, blob.size)
        cases = [
            PackageCase(
                case.name,
                entry.visibility,
                data[case.input_sha256],
                data[case.expected_sha256],
                entry.path or case.name,
            )
            for entry in revision.entries
            if (case := entry.case).owner_id is None
        ]
        case_ids = [each.case_id for each in revision.entries if each.case.owner_id is None]
    files = files or composing.grid_files(kinds.map_solver(context, slug), spool)
    wordings = Wordings(problem.titles, problem.statements)
    package_id = stored.id if stored else None
    return Snapshot(
        revision.id, package_id, wordings, files, cases, case_ids, revision.limits, problem.tags
    )


def write_export(context: Context, actor: Actor, slug: str, target: IO[bytes]) -> None:
    actor.require(Permission.VIEW_TEST_DATA, slug)
    with package_store.open_spool(context) as spool:
        snapshot = take(context, slug, spool)
        if not snapshot.cases:
            cause = say("{slug} has no cases, and a package needs at least one.")
            raise InvalidInputError("no-cases", cause, slug=slug)
        package = snapshot.package(spool)
        imported = read_wordings(
            package.files, package.metadata, package.supplement, latex_to_markdown, []
        )
        export = Export(package, slug, spool, markdown_to_latex)
        files = export.files(snapshot.wordings, imported, snapshot.tags)
        write_zip(files, short_name(slug), target)


def export_problem(context: Context, actor: Actor, slug: str) -> tuple[str, Download]:
    """The zip's name and content. It is written to disk first, so a fault is still an error."""
    with ExitStack() as stack:
        file = stack.enter_context(
            tempfile.TemporaryFile(dir=package_store.incoming_folder(context))
        )
        write_export(context, actor, slug, file)
        stack.pop_all()
    return f"{short_name(slug)}.zip", Download(file.tell(), _read_and_close(file))


def _read_and_close(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(MIB):
            yield chunk
