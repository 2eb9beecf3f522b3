"""The work of importing a bank, in steps that may each be repeated after a crash.

A bank is read once, into a staged package for each problem. The chosen ones are then stored one by
one, and last their solutions are tried.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.banks.reading import Bank, BankProblem
from app.db.models.banks import BankEntry, BankImport, BankStep, EntryState, ImportState
from app.domain.errors import GridjudgeError, InvalidInputError, TooLargeError
from app.domain.permissions import Actor, Permission
from app.domain.wording import Wording, joined, say
from app.files.encoding import Decoding
from app.packages.files import Files
from app.services.accounts import rights
from app.services.core import jobs
from app.services.core.context import Context
from app.services.importing import bank_import, bank_problems
from app.services.importing.bank_options import StoredOptions, check_numbers
from app.services.importing.bank_problems import MOST_IN_A_SMALL_BANK, BenchSource
from app.services.importing.bank_views import IN_PLACE
from app.services.problems import package_store

STEP_SECONDS = 2
# Behind learning a problem's inputs.
CHECKING_PRIORITY = 2500
EXPIRED = say("Its files waited too long, and are gone. Upload the bank again.")


@dataclass(frozen=True)
class Step:
    context: Context
    attempt: jobs.Attempt
    # Runs `read_bank`.
    read: Callable[[Path, str, Path, Decoding, Path | None], Bank]
    open_bench: BenchSource
    # Returns when live judging leaves room.
    pause: Callable[[], None]

    def run(self) -> None:
        with jobs.updating(self.context, self.attempt) as (session, row):
            bank = session.get_one(BankImport, row.import_id)
            bank_import.keep_staged(session, bank.id)
        options = StoredOptions.model_validate(bank.options)
        with self.context.database.read() as session:
            user = session.get_one(BankImport, bank.id).user
            actor = replace(rights.as_actor(session, user), course=options.course)
        if bank.state is ImportState.READING:
            self._read(bank, actor, options)
            return
        deadline = time.monotonic() + STEP_SECONDS
        while time.monotonic() < deadline and self._take_next(bank, actor, options):
            self.pause()

    def _read(self, bank: BankImport, actor: Actor, options: StoredOptions) -> None:
        context = self.context
        self._forget_entries(bank.id)
        with context.database.read() as session:
            sent = package_store.files_of(context, session, bank.upload_id)
        try:
            if not sent:
                raise InvalidInputError("import-expired", EXPIRED)
            header = sent.get(bank_import.TESTLIB_FILE)
            with package_store.open_spool(context) as spool:
                found = self.read(
                    sent[bank_import.BANK_FILE].locate(),
                    bank.name,
                    spool.folder,
                    context.settings.decoding(options.language, options.encoding),
                    header.locate() if header else None,
                )
                check_numbers(options.only, len(found.problems))
                taken: set[str] = set()
                for problem in found.problems:
                    self._stage(bank.id, actor, options, problem, taken)
        except (InvalidInputError, TooLargeError) as error:
            with jobs.updating(context, self.attempt) as (session, _):
                fail(session.get_one(BankImport, bank.id), error.code, error.message)
        else:
            with jobs.updating(context, self.attempt) as (session, _):
                bank = session.get_one(BankImport, bank.id, with_for_update=True)
                bank.state, bank.notes = ImportState.PREVIEW, found.notes
                # It may have been stopped meanwhile.
                if not (options := StoredOptions.model_validate(bank.options)).dry_run:
                    bank_import.choose(session, bank, options.only)
        package_store.drop(context.database, bank.upload_id)

    def _forget_entries(self, import_id: int) -> None:
        """Those of an attempt that was cut short."""
        with jobs.updating(self.context, self.attempt) as (session, _):
            earlier = delete(BankEntry).filter_by(import_id=import_id)
            staged = session.scalars(earlier.returning(BankEntry.staged_id)).all()
        for package_id in filter(None, staged):
            package_store.drop(self.context.database, package_id)

    def _stage(
        self,
        import_id: int,
        actor: Actor,
        options: StoredOptions,
        problem: BankProblem,
        taken: set[str],
    ) -> None:
        self.pause()
        entry = BankEntry(
            import_id=import_id,
            number=problem.number,
            state=EntryState.REFUSED if problem.error else EntryState.READY,
            format=problem.format,
            origin=problem.origin,
            title=problem.title,
            wanted_slug=options.prefix + problem.slug,
            is_hidden=options.hidden or problem.is_hidden,
            case_count=problem.case_count,
            notes=problem.notes,
            warnings=problem.warnings,
            error_code=problem.error_code,
            error=problem.error,
        )
        if not problem.error:
            placement = self._place(actor, options, entry, problem.files, taken)
            taken.add(placement.slug)
            entry.slug, entry.notes = (
                placement.slug,
                placement.notes(entry.wanted_slug) + entry.notes,
            )
            if problem.doubts and placement.outcome is not EntryState.UNCHANGED:
                entry.state, entry.error_code = EntryState.DOUBTFUL, "doubtful"
                entry.error = joined(problem.doubts)
        with jobs.updating(self.context, self.attempt) as (session, _):
            entry.staged_id = None if problem.error else package_store.begin(session)
            session.add(entry)
        if entry.staged_id:
            package_store.add_files(self.context.database, entry.staged_id, problem.files)

    def _place(
        self, actor: Actor, options: StoredOptions, entry: BankEntry, files: Files, taken: set[str]
    ) -> bank_problems.Placement:
        return bank_problems.place(
            self.context, actor, options, entry.wanted_slug, entry.title, files, taken
        )

    def _take_next(self, bank: BankImport, actor: Actor, options: StoredOptions) -> bool:
        with self.context.database.read() as session:
            entry = _next_entry(session, bank)
        if entry is None:
            return False
        changes: dict[str, object] = {}
        if bank.state is ImportState.CHECKING and entry.installed_id:
            found = bank_problems.check_solution(self.context, entry.installed_id, self.open_bench)
            changes = {"needs_check": False, "warnings": [*entry.warnings, *found]}
        elif entry.state is EntryState.WAITING:
            try:
                changes = self._store(entry, actor, options)
            except GridjudgeError as error:
                changes = _refused(error.code, error.message)
        with jobs.updating(self.context, self.attempt) as (session, _):
            _change(session, entry, changes | {"staged_id": None})
        if entry.staged_id:
            package_store.drop(self.context.database, entry.staged_id)
        return True

    def _store(self, entry: BankEntry, actor: Actor, options: StoredOptions) -> dict[str, object]:
        actor.require(Permission.ADD_PROBLEMS)
        with self.context.database.read() as session:
            files = package_store.files_of(self.context, session, entry.staged_id or 0)
            chosen = select(BankEntry.slug).filter_by(import_id=entry.import_id)
            chosen = chosen.where(BankEntry.state.in_([EntryState.WAITING, *IN_PLACE]))
            taken = set(filter(None, session.scalars(chosen))) - {entry.slug}
        if not files:
            raise InvalidInputError("import-expired", EXPIRED)
        # The preview's slug may have been taken since.
        placement = self._place(actor, options, entry, files, taken)
        outdated = bank_problems.placement_notes(entry.wanted_slug, entry.slug)
        notes = placement.notes(entry.wanted_slug) + [
            it for it in entry.notes if it not in outdated
        ]
        changes: dict[str, object] = {
            "state": placement.outcome,
            "slug": placement.slug,
            "notes": notes,
        }
        if placement.outcome is EntryState.UNCHANGED:
            return changes
        stored = bank_problems.store(
            self.context,
            actor,
            placement,
            files,
            self.open_bench,
            notes,
            hidden=entry.is_hidden,
            is_one_of_many=len(taken) >= MOST_IN_A_SMALL_BANK,
        )
        return changes | {
            "installed_id": stored.package_id,
            "warnings": [*entry.warnings, *stored.warnings],
            "needs_check": stored.needs_check,
        }


def _next_entry(session: Session, bank: BankImport) -> BankEntry | None:
    """One to store, to drop the files of, or to check."""
    query = select(BankEntry).filter_by(import_id=bank.id).order_by(BankEntry.number).limit(1)
    if bank.state is ImportState.CHECKING:
        return session.scalar(query.filter_by(needs_check=True))
    if bank.state is ImportState.IMPORTING:
        return session.scalar(query.where(BankEntry.staged_id.is_not(None)))
    return None


def _refused(code: str, cause: Wording) -> dict[str, object]:
    return {"state": EntryState.REFUSED, "slug": None, "error_code": code, "error": cause}


def _change(session: Session, entry: BankEntry, changes: dict[str, object]) -> None:
    session.execute(
        update(BankEntry).filter_by(import_id=entry.import_id, number=entry.number).values(changes)
    )


def fail(bank: BankImport, code: str, cause: Wording) -> None:
    bank.state, bank.error_code, bank.error = ImportState.FAILED, code, cause


def queue_next_step(context: Context, session: Session, step: BankStep) -> None:
    """In the transaction that finishes a step."""
    bank = session.get_one(BankImport, step.import_id, with_for_update=True)
    if bank.state is ImportState.IMPORTING and _next_entry(session, bank) is None:
        bank.state = ImportState.CHECKING
    if bank.state is ImportState.CHECKING and _next_entry(session, bank) is None:
        bank.state = ImportState.DONE
    # A choice that was made just now has queued a step of its own.
    others = select(BankStep.id).filter_by(import_id=bank.id).where(BankStep.id != step.id)
    if bank.state in (ImportState.IMPORTING, ImportState.CHECKING) and not session.scalar(
        others.where(BankStep.is_unfinished())
    ):
        priority = CHECKING_PRIORITY if bank.state is ImportState.CHECKING else None
        jobs.enqueue(context, session, BankStep(import_id=bank.id), priority)


def give_up(context: Context, cause: Wording, session: Session, step: BankStep) -> None:
    """A step that keeps failing costs only the problem that it was at."""
    bank = session.get_one(BankImport, step.import_id, with_for_update=True)
    if bank.state is ImportState.READING:
        fail(bank, "judge-failed", cause)
        session.execute(delete(BankEntry).filter_by(import_id=bank.id))
    elif entry := _next_entry(session, bank):
        changes = _refused("judge-failed", cause) if entry.state is EntryState.WAITING else {}
        if entry.needs_check:
            changes = {"needs_check": False, "warnings": [*entry.warnings, cause]}
        _change(session, entry, changes | {"staged_id": None})
    queue_next_step(context, session, step)
