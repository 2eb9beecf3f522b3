"""Importing a class: all of its students, or none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import User
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.people import checked_detail, tidy
from app.domain.permissions import Actor, Permission, Role
from app.domain.text import printable, shown
from app.domain.wording import Wording, joined, plural, say
from app.files.names import listing
from app.files.uploads import Upload
from app.services.accounts import hashing
from app.services.accounts.passwords import replace_passwords, was_set_since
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
MAX_NAMES_IN_NOTE = 20
ROWS_TO_PICK = 8

LOST_ZEROS = say(
    "These accounts differ from new ids only by leading zeros, which a spreadsheet may have "
    "dropped: {names}."
)
ABSENT = say("These students of the same sections are not in the file, and stay active: {names}.")


class Action(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class ImportedStudent(BaseModel):
    row: int
    sheet: str | None = Field(description="Only for a workbook of several sheets.")
    username: str = Field(examples=["0042"])
    name: str = Field(examples=["学生甲"])
    section: str
    email: str
    action: Action
    changed: list[str] = Field(description="The fields that an update changes.")
    password: str | None = Field(description="Of a new account, or reissued. Shown only now.")


class RosterView(BaseModel):
    dry_run: bool
    created: int
    updated: int
    unchanged: int
    items: list[ImportedStudent]
    notes: list[str] = Field(description="What was passed over, or deserves a look.")
    columns: dict[str, int] = Field(description="The column that each field came from, from 1.")
    first_row: int = Field(description="The first below the header.")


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
    actor.require(Permission.MANAGE_ACCOUNTS)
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
        users = _users(session)
    notes = _notes(students, users) + read.notes
    reissued = {
        key for key in students.keys() & users.keys() if _gets_new_password(users[key], options)
    }
    if reissued:
        names = _names([users[key] for key in reissued])
        note = say("These students never logged in, and get a new first password: {names}.")
        notes.insert(0, note.format(names=names))
    if dry_run:
        items = [_plan(student, users.get(key)) for key, student in students.items()]
    else:
        in_need = (students.keys() - users.keys()) | reissued
        passwords = {key: hashing.random_password() for key in in_need}
        items = _store(database, students, passwords, options)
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
        **counts,
    )


def first_rows(actor: Actor, upload: Upload) -> list[Row]:
    """The top of the file, for picking columns from."""
    actor.require(Permission.MANAGE_ACCOUNTS)
    return roster.first_rows(upload.data, _file_name(actor, upload), upload.decoding, ROWS_TO_PICK)


def _file_name(actor: Actor, upload: Upload) -> str:
    return printable(tidy(upload.name[:200])) or say("The roster").in_language(actor.language)


def as_csv(view: RosterView, *, for_excel: bool = False) -> bytes:
    """The list to hand out. `for_excel` keeps leading zeros there, by writing ="007"."""
    columns = ("username", *DETAILS, "password", "action")
    rows = [[getattr(item, column) for column in columns] for item in view.items]
    return write_csv([columns, *rows], guard_numbers=for_excel)


def _users(session: Session, locked: Collection[str] = ()) -> dict[str, User]:
    if locked:
        rows = select(User.id).where(User.username_key.in_(locked)).order_by(User.id)
        session.execute(rows.with_for_update(key_share=True))
    return {user.username_key: user for user in session.scalars(select(User))}


def _plan(student: Student, user: User | None) -> ImportedStudent:
    """An empty cell clears nothing, and an instructor's account is never touched."""
    details = {field: getattr(user or student, field) for field in DETAILS}
    changes = {
        field: text
        for field in DETAILS
        if user and user.role is Role.STUDENT
        if (text := getattr(student, field)) and text != details[field]
    }
    action = Action.UPDATED if changes else Action.UNCHANGED
    return ImportedStudent(
        row=student.place.row,
        sheet=student.place.sheet,
        username=user.username if user else student.username,
        action=action if user else Action.CREATED,
        changed=list(changes),
        password=None,
        **details | changes,
    )


def _store(
    database: Database,
    students: dict[str, Student],
    passwords: dict[str, tuple[str, str]],
    options: RosterOptions,
) -> list[ImportedStudent]:
    items = []
    try:
        with database.write() as session:
            # Again, as another request may have made some of the accounts since.
            users = _users(session, locked=students.keys() & passwords.keys())
            new_hashes = {}
            for key, student in students.items():
                user = users.get(key)
                item = _plan(student, user)
                if user is None:
                    user = User(username=student.username, username_key=key, role=Role.STUDENT)
                    item.password, user.password_hash = passwords[key]
                    session.add(user)
                elif key in passwords and _gets_new_password(user, options):
                    item.password, new_hashes[user] = passwords[key]
                for field in DETAILS:
                    setattr(user, field, getattr(item, field))
                items.append(item)
            replace_passwords(session, new_hashes)
    except IntegrityError as error:
        raise ConflictError(
            "user-exists",
            "Another request has just created some of these accounts, so nothing was imported. "
            "Import the roster again.",
        ) from error
    return items


def _gets_new_password(user: User, options: RosterOptions) -> bool:
    is_unused = user.role is Role.STUDENT and user.active and not user.has_logged_in
    return options.reissue and is_unused and not was_set_since(user, options.asked_at)


def _notes(students: dict[str, Student], users: dict[str, User]) -> list[Wording]:
    listed = [users[key] for key in students if key in users]
    others = [user for key, user in users.items() if key not in students]
    sections = {student.section for student in students.values()} - {""}
    new_numbers = {key.lstrip("0") for key in students.keys() - users.keys() if key.isdigit()}
    groups = {
        LOST_ZEROS: [user for user in others if user.username_key.lstrip("0") in new_numbers],
        say("Instructors' accounts stay as they are: {names}."): [
            user for user in listed if user.role is Role.INSTRUCTOR
        ],
        say("These accounts stay deactivated: {names}."): [
            user for user in listed if not user.active
        ],
        ABSENT: [
            user
            for user in others
            if user.role is Role.STUDENT and user.active and user.section in sections
        ],
    }
    return [note.format(names=_names(group)) for note, group in groups.items() if group]


def _names(users: list[User]) -> Wording:
    return listing(sorted(user.username for user in users), MAX_NAMES_IN_NOTE)
