"""Adds tests to a problem of either kind."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from app.db import blobs
from app.domain.cases import Visibility
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.limits import KIB
from app.domain.permissions import Actor, Permission
from app.domain.text import excerpt, quoted, shown
from app.domain.wording import Wording, say
from app.files.names import listing
from app.files.uploads import Upload
from app.judge.rules import SAMPLE, SECRET, ShareOfCases
from app.packages import composing
from app.packages.cases import PackageCase
from app.packages.package import Package, read_package
from app.packages.pairing import Pair, read_pairs
from app.services.core.context import Context
from app.services.grids import map_uploads
from app.services.grids.map_uploads import NewCaseView, UploadView
from app.services.importing import package_export, package_import, package_versions, preparations
from app.services.problems import kinds, package_store, revisions
from app.services.problems.cases import case_view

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
        taken = {each for case in snapshot.cases for each in (case.name, case.place)}
        names = _names(imported, taken, pairs, visibility, group)
        new = [
            PackageCase(name, visibility, pair.input, pair.answer, place=name)
            for name, pair in zip(names, pairs, strict=True)
        ]
        known = {case.input.sha256: case.name for case in snapshot.cases}
        for case in new:
            if (earlier := known.setdefault(case.input.sha256, case.name)) != case.name:
                notes.append(
                    say("{name}: repeats the input of {earlier}.", name=case.name, earlier=earlier)
                )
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
            added = package_versions.install(context, session, problem, package_id, package).added
    with context.database.read() as session:
        hashes = [case.expected_sha256 for case in added]
        answers = blobs.beginnings(session, hashes, SHOWN_ANSWER_BYTES + 1)
    items = [
        NewCaseView(
            **dict(case_view(case, visibility)),
            expected_output=excerpt(answers[case.expected_sha256], SHOWN_ANSWER_BYTES),
        )
        for case in added
    ]
    return UploadView(items=items, notes=shown(notes, actor.language))


def _names(
    package: Package,
    taken: set[str],
    pairs: Sequence[Pair],
    visibility: Visibility,
    group: str | None,
) -> list[str]:
    """New ones. In a package, a case's name is its path, which places it in its group."""
    is_flat = isinstance(package.rules.scoring, ShareOfCases)
    folder = "" if is_flat else _folder(package, visibility, group)
    names = []
    for pair in pairs:
        wanted = pair.name if is_flat else f"{folder}/{composing.portable(pair.name) or 'test'}"
        choices = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
        names.append(next(name for name in choices if name not in taken))
        taken.add(names[-1])
    return names


def _folder(package: Package, visibility: Visibility, group: str | None) -> str:
    if visibility is Visibility.SAMPLE:
        return SAMPLE
    folders = {path.rpartition("/")[0] for path in package.cases if path.startswith(SECRET)}
    needs_choice = package.metadata.scored and SECRET not in folders
    if not group and not needs_choice:
        return SECRET
    if chosen := folders & {group, f"{SECRET}/{group}"}:
        return min(chosen)
    cause = say("This problem's tests are in groups.")
    if group:
        cause = say("There is no group {name}.", name=quoted(group))
    message = say("{cause} Give `group`, one of: {names}.")
    raise InvalidInputError("no-group", message, cause=cause, names=listing(sorted(folders)))
