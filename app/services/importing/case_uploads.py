"""Adds tests to a problem of either kind."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Case, Problem
from app.domain.cases import Visibility
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.limits import KIB
from app.domain.permissions import Actor, Permission
from app.domain.text import excerpt, quoted, shown
from app.domain.wording import Wording, say
from app.explain.withheld import tokens_sha256
from app.files.names import natural_order, shown_name
from app.files.uploads import Upload
from app.judge.rules import SECRET
from app.packages.cases import PackageCase
from app.packages.files import File, Spool
from app.packages.package import read_package
from app.packages.pairing import Pair, PairedFiles, checker_warnings, read_pairs
from app.packages.tidying import tidy
from app.packages.trying_out import has_something_to_try
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.grids import map_uploads
from app.services.grids.map_uploads import NewCaseView, UploadView
from app.services.importing import (
    case_places,
    package_export,
    package_import,
    package_versions,
    preparations,
)
from app.services.importing.case_places import FLAT
from app.services.importing.package_export import Snapshot
from app.services.problems import file_roles, kinds, package_store, revisions
from app.services.problems.cases import case_view
from app.services.problems.file_roles import FileRole
from app.services.submissions import shown_inputs

SHOWN_ANSWER_BYTES = 4 * KIB


@dataclass(frozen=True)
class Placement:
    """What the sender says of the new cases."""

    visibility: Visibility = Visibility.HIDDEN
    group: str | None = None
    # These two are for an upload of one case.
    name: str | None = None
    answer: str | None = None


def add_upload(
    context: Context, actor: Actor, slug: str, upload: Upload, placement: Placement
) -> UploadView:
    """Maps for a grid problem; for any other, a zip of inputs with or without their answers."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    if kinds.capabilities_by_slug(context, slug).case_upload == "maps":
        if placement.answer is not None:
            raise InvalidInputError("answer-not-taken", "The reference solver gives the answers.")
        return map_uploads.upload_maps(
            context, actor, slug, upload, placement.visibility, placement.name
        )

    def read(spool: Spool, notes: list[Wording], can_solve: bool) -> PairedFiles:
        can_solve |= placement.answer is not None
        return read_pairs(
            upload.file, upload.label, spool, notes, upload.decoding, can_solve=can_solve
        )

    return _add_tests(context, actor, slug, read, placement)


def add_typed_test(
    context: Context, actor: Actor, slug: str, text: str, placement: Placement
) -> UploadView:
    """For a problem whose cases are not maps."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)

    def read(spool: Spool, _: list[Wording], can_solve: bool) -> PairedFiles:
        if placement.answer is None and not can_solve:
            cause = say("Type the answer too: there is no reference program to make it.")
            raise InvalidInputError("answer-missing", cause)
        return PairedFiles([Pair("typed", _typed(text, spool), None)], {})

    return _add_tests(context, actor, slug, read, placement)


def list_groups(context: Context, actor: Actor, slug: str, page: PageRequest) -> Page[str]:
    """The groups that a new test can join. None unless the problem has groups."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.read() as session:
        stored = package_store.current_package(session, revisions.find_problem(session, slug).id)
        files = package_store.files_of(context, session, stored.id) if stored else None
    groups = case_places.groups_of(read_package(files, [])) if files else set()
    return page_of_list(sorted(groups, key=natural_order) if groups != {SECRET} else [], page)


def _add_tests(
    context: Context,
    actor: Actor,
    slug: str,
    read: Callable[[Spool, list[Wording], bool], PairedFiles],
    placement: Placement,
) -> UploadView:
    notes: list[Wording] = []
    visibility = placement.visibility
    with package_store.open_spool(context) as spool:
        snapshot = package_export.take(context, slug, spool)
        imported = read_package(snapshot.files, [])
        found = read(spool, notes, imported.can_make_answers)
        pairs = _with_typed_values(found.pairs, placement, spool)
        folder = case_places.chosen_folder(imported, visibility, placement.group)
        if placement.group and not folder.startswith(SECRET):
            notes.append(
                say(
                    "These cases join no group, so {name} is not used.",
                    name=quoted(placement.group),
                )
            )
        taken = case_places.taken_by(snapshot.cases)
        new = []
        for pair in pairs:
            place = case_places.take_name(folder, pair.name, taken)
            # A place allows few characters, and a name that was typed may have others.
            is_cut = folder and placement.name and not place.endswith(f"/{pair.name}")
            name = case_places.take_name(FLAT, pair.name, taken) if is_cut else place
            new.append(PackageCase(name, visibility, pair.input, pair.answer, place))
        notes += _repeats(snapshot, new)
        if visibility is Visibility.HIDDEN:
            notes += _shown_to_students(context, slug, new)
        warnings = [] if imported.judges else checker_warnings(found.skipped)
        with appending(context, actor, slug, snapshot, spool, new, notes, warnings, tried=new) as (
            _,
            added,
        ):
            pass
    return UploadView(
        items=views_of(context, added, visibility),
        notes=shown(notes, actor.language),
        warnings=shown(warnings, actor.language),
        file_roles=roles_of(found, new, actor.language),
    )


def _with_typed_values(pairs: list[Pair], placement: Placement, spool: Spool) -> list[Pair]:
    if placement.name is None and placement.answer is None:
        return pairs
    map_uploads.require_one_case(len(pairs))
    pair = replace(pairs[0], name=placement.name or pairs[0].name)
    if placement.answer is None:
        return [pair]
    if pair.answer_path:
        cause = say("{name} is the answer already. Clear the typed one, or leave that file out.")
        raise InvalidInputError("answer-repeated", cause, name=shown_name(pair.answer_path))
    return [replace(pair, answer=_typed(placement.answer, spool))]


def _typed(text: str, spool: Spool) -> File:
    return tidy(spool.add([text.encode(errors="replace")]), "utf-8", spool)[0]


def roles_of(found: PairedFiles, cases: Sequence[PackageCase], language: str) -> list[FileRole]:
    """`cases` are what the pairs became."""
    used = (
        file_roles.of_case(case.name, case.visibility, pair.input_path, pair.answer_path)
        for pair, case in zip(found.pairs, cases, strict=True)
    )
    return [*chain(*used), *file_roles.of_skipped(found.skipped, language)]


@contextmanager
def appending(
    context: Context,
    actor: Actor,
    slug: str,
    snapshot: Snapshot,
    spool: Spool,
    new: Sequence[PackageCase],
    notes: list[Wording],
    warnings: list[Wording],
    *,
    tried: Sequence[PackageCase] = (),
    restored: Mapping[str, int] | None = None,
) -> Iterator[tuple[Session, list[Case]]]:
    """Installs the package with these tests added. The block runs in the same transaction.

    The reference program is first judged on `tried`. `restored` is as for `install`.
    """
    package, preparer = snapshot.package(spool, new), None
    places = {case.place for case in tried}
    if package.unanswered or (places and has_something_to_try(package)):
        paths = [path for path, case in package.cases.items() if case.place in places]
        preparer = preparations.by_a_worker(context, paths, is_required=bool(package.unanswered))
    preparing = package_import.prepared(context, package, notes, warnings, preparer)
    with preparing as (package_id, package), context.database.write() as session:
        problem = unchanged_problem(session, slug, snapshot)
        changes = package_versions.install(
            context, actor, session, problem, package_id, package, restored=restored
        )
        warnings += changes.consequences.warnings
        yield session, list(changes.added)


def unchanged_problem(session: Session, slug: str, snapshot: Snapshot) -> Problem:
    """Locks it. Refuses if it is no longer as in the snapshot."""
    problem = revisions.find_problem(session, slug, to_change=True)
    stored = package_store.current_package(session, problem.id)
    today = revisions.current_revision(session, problem.id).id, stored and stored.id
    if today != (snapshot.revision_id, snapshot.package_id):
        raise changed_meanwhile(slug)
    return problem


def changed_meanwhile(slug: str) -> ConflictError:
    cause = say("{slug} was changed meanwhile, so nothing was stored. Try again.")
    return ConflictError("problem-changed", cause, slug=slug)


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
