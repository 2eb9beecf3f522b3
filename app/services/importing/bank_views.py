"""How far the import of a bank has come, and what became of each problem."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models.banks import BankEntry, BankImport, EntryState, ImportState
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor, Permission, Role
from app.domain.text import shown
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_query

IN_PLACE = (EntryState.CREATED, EntryState.UPDATED, EntryState.UNCHANGED)
NOT_IMPORTABLE = (EntryState.REFUSED, EntryState.DOUBTFUL)


class BankProblemView(BaseModel):
    number: int = Field(description="Its place in the bank, from 1.")
    state: EntryState
    slug: str | None = Field(description="Until it is imported, the one that it would get.")
    title: str
    format: str | None = Field(examples=["FPS"])
    origin: str = Field(description="Its folder, or its file and line.")
    cases: int
    notes: list[str] = Field(description="All remarks on it, the warnings first.")
    warnings: list[str] = Field(description="What may give a program a wrong verdict or score.")
    code: str | None = Field(description="Names the cause of a refusal.")
    detail: str | None = Field(description="Why it is refused or doubtful.")


class BankImportLine(BaseModel):
    id: int
    name: str
    user: str
    state: ImportState
    created_at: datetime


class BankImportView(BankImportLine):
    total: int = Field(description="Problems that are chosen for import.")
    done: int = Field(description="Those of them that no longer wait.")
    unchecked: int = Field(description="Imported problems whose solution has yet to be tried.")
    items: list[BankProblemView] = Field(
        description="Those that can be submitted to. In a preview, those that can be imported."
    )
    refused: list[BankProblemView]
    others: list[BankProblemView] = Field(description="Waiting, left out or removed.")
    notes: list[str]
    code: str | None = Field(description="Names the cause if the whole bank failed.")
    detail: str | None


def find_import(
    session: Session, actor: Actor, import_id: int, *, to_change: bool = False
) -> BankImport:
    """One's own. An administrator's are everybody's."""
    actor.require(Permission.ADD_PROBLEMS)
    found = session.get(BankImport, import_id, with_for_update=to_change or None)
    if found is None or (found.user_id != actor.id and actor.role is not Role.INSTRUCTOR):
        raise NotFoundError("no-import", "There is no import {id}.", id=import_id)
    return found


def entries_of(session: Session, import_id: int, *states: EntryState) -> Sequence[BankEntry]:
    """In these states, or in any."""
    query = select(BankEntry).filter_by(import_id=import_id).order_by(BankEntry.number)
    return session.scalars(query.where(BankEntry.state.in_(states)) if states else query).all()


def list_imports(context: Context, actor: Actor, page: PageRequest) -> Page[BankImportLine]:
    actor.require(Permission.ADD_PROBLEMS)
    query = select(BankImport)
    if actor.role is not Role.INSTRUCTOR:
        query = query.filter_by(user_id=actor.id)
    with context.database.read() as session:
        return page_of_query(session, query, BankImport.id, page, _line, newest_first=True)


def get_import(context: Context, actor: Actor, import_id: int) -> BankImportView:
    with context.database.read() as session:
        bank = find_import(session, actor, import_id)
        entries = [] if bank.state is ImportState.READING else entries_of(session, import_id)
        line = _line(bank)
    views = [_entry(entry, actor.language) for entry in entries]
    counts = Counter(entry.state for entry in entries)
    done = sum(counts[state] for state in (*IN_PLACE, EntryState.REFUSED, EntryState.REMOVED))
    usable = (*IN_PLACE, EntryState.READY)
    return BankImportView(
        **dict(line),
        total=done + counts[EntryState.WAITING],
        done=done,
        unchecked=sum(entry.needs_check for entry in entries),
        items=[each for each in views if each.state in usable],
        refused=[each for each in views if each.state in NOT_IMPORTABLE],
        others=[each for each in views if each.state not in (*usable, *NOT_IMPORTABLE)],
        notes=shown(bank.notes, actor.language),
        code=bank.error_code,
        detail=shown([bank.error], actor.language)[0] if bank.error else None,
    )


def _line(bank: BankImport) -> BankImportLine:
    return BankImportLine(
        id=bank.id,
        name=bank.name,
        user=bank.user.username,
        state=bank.state,
        created_at=bank.created_at,
    )


def _entry(entry: BankEntry, language: str) -> BankProblemView:
    return BankProblemView(
        number=entry.number,
        state=entry.state,
        slug=entry.slug,
        title=entry.title,
        format=entry.format,
        origin=entry.origin,
        cases=entry.case_count,
        notes=shown([*entry.warnings, *entry.notes], language),
        warnings=shown(entry.warnings, language),
        code=entry.error_code,
        detail=shown([entry.error], language)[0] if entry.error else None,
    )
