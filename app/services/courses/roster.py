"""Importing a class: all of its students, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import User
from app.db.models.courses import Course
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.people import checked_detail, tidy
from app.domain.permissions import Actor, CourseRole, Permission, Role
from app.domain.text import printable, shown
from app.domain.wording import joined, plural, say
from app.files.uploads import Upload
from app.services.accounts import hashing
from app.services.accounts.memberships import find_course
from app.services.accounts.passwords import passwords_are_off, replace_passwords, was_set_since
from app.services.core import audit
from app.services.courses import roster_plan, sections
from app.services.courses.roster_plan import Action, ImportedStudent, Plan
from app.sheets import roster
from app.sheets.chosen_columns import ChosenColumns
from app.sheets.students import Fault, Student
from app.sheets.tables import Row
from app.sheets.writing import write_csv

MAX_BYTES = roster.MAX_BYTES
DETAILS = ("name", "section", "email")
# Beyond these, a list in a sentence or of notes is cut short.
MAX_FAULTS_IN_MESSAGE = 100
MAX_NOTES = 100
ROWS_TO_PICK = 8


class RosterView(BaseModel):
    dry_run: bool
    created: int
    updated: int
    unchanged: int
    items: list[ImportedStudent]
    notes: list[str] = Field(description="What was passed over, or deserves a look.")
    columns: dict[str, int] = Field(description="The column that each field came from, from 1.")
    first_row: int = Field(description="The first below the header.")
    respelled: dict[str, str] = Field(
        description="Sections that the file seems to rename, old to new."
    )


@dataclass(frozen=True)
class RosterOptions:
    dry_run: bool = False
    # For the students whose row names none.
    section: str = ""
    # Makes up for a lost list: active students who never logged in get new first passwords.
    reissue: bool = False
    # When the preview was shown. Passwords set since then are kept, so a reload is safe.
    asked_at: datetime | None = None
    chosen: ChosenColumns | None = None
    # Whether "A and B" is two sections. By default it is, unless one has that whole name.
    split_sections: bool | None = None
    # Whether a section that the file respells is renamed, or its students are moved.
    rename_sections: bool = False
    # The setting: without it, new accounts get no password.
    student_passwords: bool = True


class RowFault(BaseModel):
    row: int
    sheet: str | None
    message: str = Field(examples=["The student id is missing."])


class RosterError(InvalidInputError):
    """Every fault in the rows of a roster."""

    def __init__(self, code: str, *, file: str, faults: Sequence[Fault]) -> None:
        listed, self.faults = faults[:MAX_FAULTS_IN_MESSAGE], faults
        count = plural("{count:,} fault", "{count:,} faults", len(faults))
        sentences = [say("{file} has {count}, so nothing was imported.", file=file, count=count)]
        sentences += [
            say("In {at}: {why}", at=each.place.wording, why=each.message) for each in listed
        ]
        if len(listed) < len(faults):
            sentences.append(say("These are the first {count}.", count=len(listed)))
        super().__init__(code, joined(sentences))

    def rows(self, language: str) -> list[RowFault]:
        return [
            RowFault(**vars(fault.place), message=fault.message.in_language(language))
            for fault in self.faults
        ]


def import_roster(
    database: Database, actor: Actor, upload: Upload, options: RosterOptions
) -> RosterView:
    """Creates and updates the accounts of a roster file, or with `dry_run` only lists that."""
    actor.require(Permission.MANAGE_MEMBERS)
    if options.reissue and not options.student_passwords:
        raise passwords_are_off()
    section, dry_run = checked_detail("section", options.section), options.dry_run
    file_name = _file_name(actor, upload)
    read = roster.read_roster(upload.data, file_name, upload.decoding, options.chosen)
    if read.faults:
        raise RosterError("roster-faults", file=file_name, faults=read.faults)
    students = {
        key: replace(student, section=student.section or section)
        for key, student in read.students.items()
    }
    with database.read() as session:
        course = find_course(session, actor.course)
        students = roster_plan.under_own_names(session, course, students)
        planned = _plan(session, actor, course, students, options)
    reissued = [key for key in students if _gets_new_password(planned, key, options)]
    notes = planned.notes + read.notes
    if reissued:
        names = roster_plan.names_of([planned.accounts[key] for key in reissued])
        note = say("These students never logged in, and get a new first password: {names}.")
        notes.insert(0, note.format(names=names))
    if not dry_run:
        in_need = [*(students.keys() - planned.accounts.keys()), *reissued]
        passwords = {key: hashing.random_password() for key in in_need if options.student_passwords}
        planned = _store(database, actor, students, passwords, options)
    items = list(planned.items.values())
    if len(notes) > MAX_NOTES:
        more = len(notes) - MAX_NOTES
        notes[MAX_NOTES:] = [
            plural("{count:,} more note left out.", "{count:,} more notes left out.", more)
        ]
    counts = {action.value: sum(item.action is action for item in items) for action in Action}
    return RosterView(
        dry_run=dry_run,
        items=items,
        notes=shown(notes, actor.language),
        columns={name: column + 1 for name, column in read.columns.items()},
        first_row=read.first_row,
        respelled=planned.respelled,
        **counts,
    )


def first_rows(actor: Actor, upload: Upload) -> list[Row]:
    """The top of the file, for picking columns from."""
    actor.require(Permission.MANAGE_MEMBERS)
    return roster.first_rows(upload.data, _file_name(actor, upload), upload.decoding, ROWS_TO_PICK)


def _file_name(actor: Actor, upload: Upload) -> str:
    return printable(tidy(upload.name[:200])) or say("The roster").in_language(actor.language)


def as_csv(view: RosterView, *, for_excel: bool = False) -> bytes:
    """The list to hand out. `for_excel` keeps leading zeros there, by writing ="007"."""
    columns = ("username", *DETAILS, "password", "action")
    rows = [[getattr(item, column) for column in columns] for item in view.items]
    return write_csv([columns, *rows], guard_numbers=for_excel)


def _plan(
    session: Session,
    actor: Actor,
    course: Course,
    students: dict[str, Student],
    options: RosterOptions,
) -> Plan:
    split, renaming = options.split_sections, options.rename_sections
    return roster_plan.plan(session, actor, course, students, split=split, renaming=renaming)


def _store(
    database: Database,
    actor: Actor,
    students: dict[str, Student],
    passwords: dict[str, tuple[str, str]],
    options: RosterOptions,
) -> Plan:
    try:
        with database.write() as session, session.no_autoflush:
            course = find_course(session, actor.course, to_change=True)
            locked = select(User.id).where(User.username_key.in_(passwords)).order_by(User.id)
            session.execute(locked.with_for_update(key_share=True))
            # Again, as another request may have made some of the accounts since.
            planned = _plan(session, actor, course, students, options)
            for old, new in planned.respelled.items() if options.rename_sections else ():
                sections.rename(session, actor, course, old, new)
            _store_accounts(session, actor, planned, passwords, options)
            for key, item in planned.items.items():
                if item.action is Action.CREATED or {"course", "section"} & set(item.changed):
                    planned.places.place(
                        actor, planned.accounts[key], CourseRole.STUDENT, item.sections
                    )
                if item.action is not Action.UNCHANGED:
                    planned.places.set_lms_ids(actor, planned.accounts[key], item.lms_ids)
    except IntegrityError as error:
        raise ConflictError(
            "user-exists",
            "Another request has just created some of these accounts, so nothing was imported. "
            "Import the roster again.",
        ) from error
    return planned


def _store_accounts(
    session: Session,
    actor: Actor,
    planned: Plan,
    passwords: dict[str, tuple[str, str]],
    options: RosterOptions,
) -> None:
    new_hashes = {}
    for key, item in planned.items.items():
        if item.action is Action.CREATED:
            user = planned.accounts[key] = User(
                username=item.username, username_key=key, role=Role.STUDENT
            )
            if options.student_passwords:
                item.password, user.password_hash = passwords[key]
            session.add(user)
        elif key in passwords and _gets_new_password(planned, key, options):
            item.password, new_hashes[planned.accounts[key]] = passwords[key]
        if item.action is Action.CREATED or key in planned.editable:
            planned.accounts[key].name, planned.accounts[key].email = item.name, item.email
    replace_passwords(session, new_hashes)
    for user in new_hashes:
        audit.record(session, actor, "password.reset", user_id=user.id)
    session.flush()
    for key, item in planned.items.items():
        if item.action is Action.CREATED:
            audit.record(
                session,
                actor,
                "account.created",
                None,
                {"role": Role.STUDENT},
                user_id=planned.accounts[key].id,
            )


def _gets_new_password(planned: Plan, key: str, options: RosterOptions) -> bool:
    if not options.reissue or key not in planned.editable:
        return False
    user = planned.accounts[key]
    is_unused = user.active and not user.has_logged_in and not planned.is_staff(user)
    return is_unused and not was_set_since(user, options.asked_at)
