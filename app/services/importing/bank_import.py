"""Starts, steers and undoes the import of a bank. bank_steps.py does the work, on a worker."""

import time
from contextlib import suppress

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Problem
from app.db.models.banks import BankEntry, BankImport, BankStep, EntryState, ImportState
from app.db.models.packages import StoredPackage
from app.domain.errors import (
    ConflictError,
    ForbiddenError,
    GridjudgeError,
    InvalidInputError,
    NotFoundError,
    TooLargeError,
)
from app.domain.permissions import Actor, Permission
from app.domain.wording import Wording, joined, say
from app.files.uploads import Upload
from app.packages import bounds
from app.packages.sources import spooled
from app.services.core import jobs
from app.services.core.context import Context
from app.services.importing import preparations
from app.services.importing.bank_options import BankOptions, StoredOptions, check_numbers
from app.services.importing.bank_views import (
    NOT_IMPORTABLE,
    BankImportView,
    entries_of,
    find_import,
    get_import,
)
from app.services.problems import package_store, removal
from app.services.workers import heartbeats

# The paths of the upload's files in its staged package.
BANK_FILE, TESTLIB_FILE = "bank", "testlib.h"
MOST_CAUSES_NAMED = 5
UNDER_WAY = (ImportState.READING, ImportState.IMPORTING)
# Errors of these codes are answered as too large, like those of a single package.
SIZE_CODES = ("file-too-large", "too-many-entries", "unpacked-size", "problem-count", "path-length")


def begin_import(
    context: Context,
    actor: Actor,
    upload: Upload,
    options: BankOptions,
    testlib: Upload | None = None,
) -> int:
    """Stores the upload and queues its job. Returns the import's id."""
    actor.require(Permission.ADD_PROBLEMS)
    stored = StoredOptions(
        **dict(options),
        course=actor.course,
        language=actor.language,
        encoding=upload.decoding.named,
    )
    package_store.drop_abandoned(context.database)
    with package_store.open_spool(context) as spool:
        files = {BANK_FILE: spooled(upload, spool, bounds.MAX_ZIP_BYTES)}
        if testlib:
            files[TESTLIB_FILE] = spooled(testlib, spool, bounds.MAX_PROGRAM_BYTES)
        with context.database.write() as session:
            upload_id = package_store.begin(session)
        package_store.add_files(context.database, upload_id, files)
    with context.database.write() as session:
        bank = BankImport(
            user_id=actor.id,
            name=upload.label,
            options=stored.model_dump(mode="json"),
            upload_id=upload_id,
        )
        session.add(bank)
        session.flush()
        jobs.enqueue(context, session, BankStep(import_id=bank.id))
        return bank.id


def wait_for(context: Context, actor: Actor, import_id: int) -> BankImportView:
    """Returns once there is a preview, or the problems can be submitted to.

    Raises if none can. If the judge stops or takes too long, the import goes on without the caller.
    """
    started = time.monotonic()
    while not context.changes.closing:
        with context.database.read() as session:
            bank = find_import(session, actor, import_id)
        waited = time.monotonic() - started
        if bank.state not in UNDER_WAY or waited > preparations.LONGEST_WAIT_SECONDS:
            break
        is_overdue = waited > min(context.settings.wait_seconds, preparations.NO_WORKER_SECONDS)
        if is_overdue and not heartbeats.any_alive(context.database):
            cause = say("No worker is running. Import {id} goes on when one starts.", id=import_id)
            raise GridjudgeError("no-worker", cause)
        time.sleep(min(0.5, preparations.POLL_SECONDS + waited / 20))
    view = get_import(context, actor, import_id)
    if view.state is ImportState.FAILED:
        raise _failure(context, import_id)
    if view.state is ImportState.DONE and view.refused and not view.items:
        raise _nothing_imported(context, import_id)
    return view


def _failure(context: Context, import_id: int) -> GridjudgeError:
    with context.database.read() as session:
        bank = session.get_one(BankImport, import_id)
    code = bank.error_code or "judge-failed"
    kind = TooLargeError if code in SIZE_CODES else InvalidInputError
    return (GridjudgeError if code == "judge-failed" else kind)(code, bank.error or "")


def _nothing_imported(context: Context, import_id: int) -> InvalidInputError:
    with context.database.read() as session:
        entries = entries_of(session, import_id, *NOT_IMPORTABLE)
    causes = [
        say("{place}: {cause}", place=entry.title, cause=entry.error)
        for entry in entries[:MOST_CAUSES_NAMED]
    ]
    summary = say("No problem was imported. Import {id} has all the causes.", id=import_id)
    return InvalidInputError("nothing-imported", joined([*causes, summary], "\n"))


def start_chosen(
    context: Context, actor: Actor, import_id: int, only: frozenset[int] | None
) -> None:
    """After a preview."""
    with context.database.write() as session:
        bank = find_import(session, actor, import_id, to_change=True)
        if bank.state is not ImportState.PREVIEW:
            raise ConflictError("import-state", "This import is not waiting for a choice.")
        if now() - bank.created_at > package_store.ABANDONED_AFTER:
            cause = say("This preview is too old, and its files are gone. Upload the bank again.")
            raise ConflictError("import-expired", cause)
        if not choose(session, bank, only):
            raise InvalidInputError("choice-invalid", "Choose a problem that can be imported.")
        keep_staged(session, import_id)
        jobs.enqueue(context, session, BankStep(import_id=import_id))


def choose(session: Session, bank: BankImport, only: frozenset[int] | None) -> int:
    """Makes the chosen problems wait for their import. Returns how many."""
    entries = entries_of(session, bank.id)
    check_numbers(only, len(entries))
    for entry in entries:
        if entry.state is EntryState.READY:
            is_chosen = only is None or entry.number in only
            entry.state = EntryState.WAITING if is_chosen else EntryState.LEFT_OUT
        elif entry.state is EntryState.DOUBTFUL and entry.error and entry.number in (only or ()):
            entry.state, entry.warnings = EntryState.WAITING, [entry.error, *entry.warnings]
            entry.error = entry.error_code = None
    bank.state = ImportState.IMPORTING
    return sum(entry.state is EntryState.WAITING for entry in entries)


def keep_staged(session: Session, import_id: int) -> None:
    """Keeps the waiting problems' files from being taken for abandoned."""
    staged = select(BankEntry.staged_id).filter_by(import_id=import_id, state=EntryState.WAITING)
    session.execute(
        update(StoredPackage).where(StoredPackage.id.in_(staged)).values(created_at=now())
    )


def stop_import(context: Context, actor: Actor, import_id: int) -> None:
    """Leaves out all that is not imported yet. A preview is discarded."""
    with context.database.write() as session:
        bank = find_import(session, actor, import_id, to_change=True)
        for entry in entries_of(session, import_id):
            entry.needs_check = False
            if entry.state in (EntryState.READY, EntryState.WAITING):
                entry.state = EntryState.LEFT_OUT
        if bank.state is ImportState.READING:
            bank.options = {**bank.options, "dry_run": False, "only": []}
        elif bank.state is ImportState.PREVIEW:
            bank.state = ImportState.IMPORTING  # a step drops the files
            jobs.enqueue(context, session, BankStep(import_id=import_id))


def undo_import(context: Context, actor: Actor, import_id: int) -> None:
    """Deletes the problems that it created. One that is in use or has a newer version stays."""
    with context.database.read() as session:
        if find_import(session, actor, import_id).state in UNDER_WAY:
            raise ConflictError("import-state", "This import is under way. Stop it first.")
        entries = entries_of(session, import_id, EntryState.CREATED)
    for entry in entries:
        why_kept = _delete(context, actor, entry)
        with context.database.write() as session:
            row = session.get_one(BankEntry, (import_id, entry.number), with_for_update=True)
            if why_kept is None:
                row.state, row.needs_check, row.warnings = EntryState.REMOVED, False, []
            elif why_kept not in row.notes:
                row.notes = [why_kept, *row.notes]
        context.database.let_others_write()


def _delete(context: Context, actor: Actor, entry: BankEntry) -> Wording | None:
    """Returns why the problem stays, if it does. Its slug may be another problem's by now."""
    with context.database.read() as session:
        installed = select(Problem.id, Problem.slug).join(StoredPackage)
        problem = session.execute(installed.where(StoredPackage.id == entry.installed_id)).first()
        if problem is None:
            return None
        if (
            session.scalar(select(func.count(StoredPackage.id)).filter_by(problem_id=problem.id))
            != 1
        ):
            return say("{slug} stays, since it has been changed.", slug=problem.slug)
    try:
        with suppress(NotFoundError):
            removal.delete_problem(context, actor, problem.slug)
    except (ConflictError, ForbiddenError) as error:
        return error.message
    return None
