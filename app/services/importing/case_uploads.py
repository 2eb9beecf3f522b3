"""Adds tests to a problem of either kind."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Case
from app.domain.cases import Visibility
from app.domain.errors import ConflictError
from app.domain.limits import KIB
from app.domain.permissions import Actor, Permission
from app.domain.text import excerpt, shown
from app.domain.wording import Wording, say
from app.explain.withheld import tokens_sha256
from app.files.uploads import Upload
from app.packages.cases import PackageCase
from app.packages.files import Spool
from app.packages.package import read_package
from app.packages.pairing import read_pairs
from app.services.core.context import Context
from app.services.grids import map_uploads
from app.services.grids.map_uploads import NewCaseView, UploadView
from app.services.importing import (
    case_places,
    package_export,
    package_import,
    package_versions,
    preparations,
)
from app.services.importing.package_export import Snapshot
from app.services.problems import kinds, package_store, revisions
from app.services.problems.cases import case_view
from app.services.submissions import shown_inputs

SHOWN_ANSWER_BYTES = 4 * KIB


def add_upload(
    context: Context,
    actor: Actor,
    slug: str,
    upload: Upload,
    visibility: Visibility,
    group: str | None = None,
) -> UploadView:
    """Maps for a grid problem; for any other, a zip of inputs with or without their answers."""
    actor.require(Permission.MANAGE_PROBLEMS)
    if kinds.capabilities_by_slug(context, slug).case_upload == "maps":
        return map_uploads.upload_maps(context, actor, slug, upload, visibility)
    notes: list[Wording] = []
    with package_store.open_spool(context) as spool:
        snapshot = package_export.take(context, slug, spool)
        imported = read_package(snapshot.files, [])
        # What a validator wants in an answer file need not be what a program prints.
        can_solve = bool(imported.accepted) and not imported.rules.validators
        pairs = read_pairs(
            upload.file, upload.label, spool, notes, upload.decoding, can_solve=can_solve
        )
        folder = case_places.chosen_folder(imported, visibility, group)
        taken = case_places.taken_by(snapshot.cases)
        names = [case_places.take_name(folder, pair.name, taken) for pair in pairs]
        new = [
            PackageCase(name, visibility, pair.input, pair.answer, place=name)
            for name, pair in zip(names, pairs, strict=True)
        ]
        notes += _repeats(snapshot, new)
        if visibility is Visibility.HIDDEN:
            notes += _shown_to_students(context, slug, new)
        with appending(context, slug, snapshot, spool, new, notes) as (_, added):
            pass
    return UploadView(
        items=views_of(context, added, visibility), notes=shown(notes, actor.language)
    )


@contextmanager
def appending(
    context: Context,
    slug: str,
    snapshot: Snapshot,
    spool: Spool,
    new: Sequence[PackageCase],
    notes: list[Wording],
) -> Iterator[tuple[Session, list[Case]]]:
    """Installs the package with these tests added. The block runs in the same transaction."""
    package = snapshot.package(spool, new)
    preparer = partial(preparations.by_a_worker, context) if package.unanswered else None
    with (
        package_import.prepared(context, package, notes, preparer) as (package_id, package),
        context.database.write() as session,
    ):
        problem = revisions.find_problem(session, slug, to_change=True)
        if revisions.current_revision(session, problem.id).id != snapshot.revision_id:
            cause = say("{slug} was changed meanwhile. Send the tests again.")
            raise ConflictError("problem-changed", cause, slug=slug)
        changes = package_versions.install(context, session, problem, package_id, package)
        yield session, list(changes.added)


def views_of(context: Context, added: Sequence[Case], visibility: Visibility) -> list[NewCaseView]:
    with context.database.read() as session:
        hashes = [case.expected_sha256 for case in added]
        answers = blobs.beginnings(session, hashes, SHOWN_ANSWER_BYTES + 1)
    return [
        NewCaseView(
            **dict(case_view(case, visibility)),
            expected_output=excerpt(answers[case.expected_sha256], SHOWN_ANSWER_BYTES),
        )
        for case in added
    ]


def _repeats(snapshot: Snapshot, new: Sequence[PackageCase]) -> list[Wording]:
    known = {case.input.sha256: case.name for case in snapshot.cases}
    return [
        say("{name}: repeats the input of {earlier}.", name=case.name, earlier=earlier)
        for case in new
        if (earlier := known.setdefault(case.input.sha256, case.name)) != case.name
    ]


def _shown_to_students(context: Context, slug: str, new: Sequence[PackageCase]) -> list[Wording]:
    with context.database.read() as session:
        seen = shown_inputs.digests(session, revisions.find_problem(session, slug).id)
    return [
        say("{name}: a student has had this input as a counterexample.", name=case.name)
        for case in new
        if seen and tokens_sha256(case.input.read()) in seen
    ]
