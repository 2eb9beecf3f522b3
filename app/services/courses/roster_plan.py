"""Compares a roster file with the course, and says what importing it would change."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import User
from app.db.models.courses import Course
from app.db.models.lti import LtiContext, LtiMember
from app.domain.lms_ids import LABELS, SOURCED_IDS
from app.domain.people import username_key
from app.domain.permissions import Actor, CourseRole, Permission, Role
from app.domain.text import quoted
from app.domain.wording import Wording, plural, say
from app.files.names import listing
from app.services.accounts import memberships, users
from app.services.accounts.memberships import AND, Enrolments
from app.services.courses import moves, sections
from app.sheets.students import Student

MAX_NAMES_IN_NOTE = 20
LOST_ZEROS = say(
    "These accounts differ from new ids only by leading zeros, which a spreadsheet may have "
    "dropped: {names}."
)
ABSENT = say("These students of the same sections are not in the file, and stay active: {names}.")
NAMED_OTHERWISE = say(
    "The file seems to list these members under another id, which would give each a second "
    "account: {names}. If so, choose the column that holds their user names."
)
RESPELLED = say(
    "Everybody in {old} is listed in the new section {new}. If that is the same section, rename "
    "it, and nobody loses anything."
)


class Action(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class ImportedStudent(BaseModel):
    row: int
    sheet: str | None = Field(description="Only for a workbook of several sheets.")
    username: str = Field(examples=["0042"])
    name: str = Field(examples=["学生甲"])
    section: str = Field(description='`sections`, joined by " and ".')
    sections: list[str]
    email: str
    lms_ids: dict[str, str] = Field(description="By which Canvas or Moodle knows them.")
    action: Action
    changed: list[str] = Field(
        description="The fields that an update changes. `course` if they join it."
    )
    previous: dict[str, str] = Field(description="The old values of the changed fields.")
    loses: list[str] = Field(default=[], description="The assignments that a move takes away.")
    gains: list[str] = Field(default=[], description="The assignments that a move gives.")
    retimed: list[str] = Field(default=[], description="Those that a move gives other times.")
    password: str | None = Field(description="Of a new account, or reissued. Shown only now.")


@dataclass
class Plan:
    """Everything is by `username_key`."""

    accounts: dict[str, User]
    places: Enrolments
    # Those that the actor may edit, and give new passwords.
    editable: set[str]
    items: dict[str, ImportedStudent] = field(default_factory=dict)
    # Sections that the file seems to respell, old to new.
    respelled: dict[str, str] = field(default_factory=dict)
    notes: list[Wording] = field(default_factory=list)

    def is_staff(self, user: User) -> bool:
        role = self.places.role(user.id)
        return user.role is Role.INSTRUCTOR or role not in (None, CourseRole.STUDENT)


def plan(
    session: Session,
    actor: Actor,
    course: Course,
    listed: Mapping[str, Student],
    *,
    split: bool | None,
    renaming: bool,
) -> Plan:
    """`split` and `renaming` are as in `RosterOptions`."""
    accounts = {user.username_key: user for user in session.scalars(select(User))}
    known = [accounts[key] for key in listed if key in accounts]
    places = Enrolments(session, course)
    if sum(places.knows(user.id) for user in known) < len(listed):
        memberships.require_open_to_newcomers(actor, course)
    own = users.only_taught_by(session, actor, known)
    editable = {
        user.username_key
        for user in known
        if user.id in own or actor.may(Permission.MANAGE_ACCOUNTS)
    }
    result = Plan(accounts, places, editable)
    names = sections.known_names(session, course)
    cells = {each.section: _sections_in(each.section, names, split) for each in listed.values()}
    if several := [(cell, parts) for cell, parts in cells.items() if len(parts) > 1]:
        (cell, parts), note = several[0], say("Read {cell} as these sections: {names}.")
        if several[1:]:
            note = say("Read {cell} as these sections: {names}. Other such cells were read alike.")
        result.notes.append(note.format(cell=quoted(cell), names=", ".join(map(quoted, parts))))
    wanted = {key: cells[student.section] for key, student in listed.items()}
    result.respelled = _respelled(result, wanted, names)
    renamed = result.respelled if renaming else {}
    result.items = {key: _item(result, listed[key], key, wanted[key], renamed) for key in listed}
    for old, new in result.respelled.items():
        note = say("The section {old} is renamed {new}.") if renaming else RESPELLED
        result.notes.append(note.format(old=quoted(old), new=quoted(new)))
    result.notes = _move_notes(session, result, renamed) + result.notes + _account_notes(result)
    return result


def under_own_names(
    session: Session, course: Course, listed: Mapping[str, Student]
) -> dict[str, Student]:
    """Gives a row the account that the LMS has brought into the course under the same id."""
    launched = select(User).join(LtiMember).join(LtiContext).filter_by(course_id=course.id)
    places, by_id = Enrolments(session, course), defaultdict[str, set[User]](set)
    for user in session.scalars(launched):
        for text in filter(None, map(places.lms_ids(user.id).get, SOURCED_IDS)):
            by_id[text].add(user)
    renamed = {}
    for key, student in listed.items():
        ids = (student.username, *(student.lms_ids.get(name, "") for name in SOURCED_IDS))
        found = [*{user for text in ids for user in by_id.get(text, ())}]
        namesake = users.user_named(session, student.username) if found else None
        if len(found) == 1 and not (namesake and places.knows(namesake.id)):
            own = found[0].username_key
            if own not in listed and own not in renamed:
                renamed[own] = replace(student, username=found[0].username)
                continue
        renamed[key] = student
    return renamed


def names_of(people: Collection[User]) -> Wording:
    return listing(sorted(user.username for user in people), MAX_NAMES_IN_NOTE)


def _sections_in(cell: str, known: Collection[str], split: bool | None) -> list[str]:
    """Canvas writes "A and B", and "A, B, and C"."""
    if split is False or (split is None and cell in known):
        return memberships.checked_sections([cell])
    pattern = ", and |, " if ", and " in cell else AND
    parts = re.split(pattern, cell)
    # A known name with "and" in it stays whole beside another section.
    for cut in range(1, len(parts) if len(parts) > 2 and pattern == AND else 0):
        halves = [AND.join(parts[:cut]), AND.join(parts[cut:])]
        if any(AND in half and half in known for half in halves):
            return memberships.checked_sections(halves)
    return memberships.checked_sections(parts)


def _respelled(
    result: Plan, wanted: Mapping[str, list[str]], known: Collection[str]
) -> dict[str, str]:
    """Sections that the file no longer names, all of whose listed students go to one new name."""
    arrivals: dict[str, set[str]] = {}
    for key, new in wanted.items():
        user = result.accounts.get(key)
        if user and new and not result.is_staff(user):
            for old in result.places.sections(user.id):
                fresh = {name for name in new if name not in known}
                arrivals[old] = arrivals.get(old, fresh) & fresh
    still_named = {name for new in wanted.values() for name in new}
    staying = Counter(
        name
        for user in result.accounts.values()
        if user.active and not result.is_staff(user)
        for name in result.places.sections(user.id)
    )
    leaving = Counter(
        name
        for key in wanted
        if key in result.accounts
        for name in result.places.sections(result.accounts[key].id)
    )
    # A few who have dropped the course may be missing from the file, but not most of a section.
    pairs = {
        old: min(new)
        for old, new in arrivals.items()
        if len(new) == 1 and old not in still_named and 2 * leaving[old] > staying[old]
    }
    claims = Counter(pairs.values())
    return {old: new for old, new in pairs.items() if claims[new] == 1}


def _item(
    result: Plan, student: Student, key: str, wanted: list[str], renamed: Mapping[str, str]
) -> ImportedStudent:
    """An empty cell clears nothing, and staff are never touched."""
    user, changed, previous = result.accounts.get(key), [], {}
    # A preview must not tell who is behind a user name of another course.
    is_known = user and (key in result.editable or result.places.role(user.id))
    details = {name: getattr(user if is_known else student, name) for name in ("name", "email")}
    lms_ids = dict(student.lms_ids)
    if user:
        had = [renamed.get(name, name) for name in result.places.last_sections(user.id)]
        is_staff = result.is_staff(user)
        wanted = wanted if wanted and set(wanted) != set(had) and not is_staff else had
        if not is_staff and result.places.role(user.id) is None:
            changed.append("course")
        if wanted != had:
            previous["section"] = AND.join(had)
        for name, old in dict(details).items() if key in result.editable and not is_staff else ():
            if (new := getattr(student, name)) and new != old:
                previous[name], details[name] = old, new
        stored = result.places.lms_ids(user.id)
        lms_ids = {**stored, **({} if is_staff else lms_ids)}
        previous |= {key: stored.get(key, "") for key in lms_ids if lms_ids[key] != stored.get(key)}
        changed += [name for name in ("name", "section", "email", *LABELS) if name in previous]
    return ImportedStudent(
        **vars(student.place),
        **details,
        username=(user or student).username,
        section=AND.join(wanted),
        sections=wanted,
        lms_ids=lms_ids,
        action=Action.CREATED if not user else Action.UPDATED if changed else Action.UNCHANGED,
        changed=changed,
        previous=previous,
        password=None,
    )


def _move_notes(session: Session, result: Plan, renamed: Mapping[str, str]) -> list[Wording]:
    stored_names = {new: old for old, new in renamed.items()}
    moving = {
        result.accounts[key].id: item
        for key, item in result.items.items()
        if "section" in item.changed
    }
    new_sections = {
        user_id: [stored_names.get(name, name) for name in item.sections]
        for user_id, item in moving.items()
    }
    retimed: Counter[str] = Counter()
    losers: defaultdict[tuple[str, bool], int] = defaultdict(int)
    for user_id, effect in moves.foreseen(session, result.places.course, new_sections).items():
        moving[user_id].loses, moving[user_id].gains = effect.loses, effect.gains
        moving[user_id].retimed = effect.retimed
        retimed.update(effect.retimed)
        for slug in effect.loses:
            losers[slug, slug in effect.exams] += 1
    notes = [
        plural(
            "{count:,} student gets other times for {slug}.",
            "{count:,} students get other times for {slug}.",
            count,
            slug=slug,
        )
        for slug, count in retimed.items()
    ]
    for (slug, is_exam), count in losers.items():
        who = plural("{count:,} student loses", "{count:,} students lose", count)
        note = say("{who} the assignment {slug}.")
        if is_exam:
            note = say("{who} the assignment {slug}, which is running, and hints come on for them.")
        notes.append(note.format(who=who, slug=slug))
    return notes


def _account_notes(result: Plan) -> list[Wording]:
    places, items = result.places, result.items
    listed = [result.accounts[key] for key in items if key in result.accounts]
    others = [
        user for key, user in result.accounts.items() if key not in items and places.role(user.id)
    ]
    named = {name for item in items.values() for name in item.sections}
    new_numbers = {
        key.lstrip("0") for key in items.keys() - result.accounts.keys() if key.isdigit()
    }
    new_ids = {
        (key, username_key(text))
        for item in items.values()
        if item.action is Action.CREATED
        for key, text in item.lms_ids.items()
        if key != "root_account"
    }
    new_names = {text for key, text in new_ids if key != "canvas_id"}
    new_emails = {
        item.email.lower()
        for item in items.values()
        if item.email and (item.action is Action.CREATED or "course" in item.changed)
    }
    groups = {
        NAMED_OTHERWISE: [
            user
            for user in others
            if user.username_key in new_names
            or user.email.lower() in new_emails
            or any(
                (key, username_key(text)) in new_ids
                for key, text in places.lms_ids(user.id).items()
            )
        ],
        LOST_ZEROS: [user for user in others if user.username_key.lstrip("0") in new_numbers],
        say("Instructors' accounts stay as they are: {names}."): [
            user for user in listed if result.is_staff(user)
        ],
        say(
            "These accounts are also in other courses, or log in through the university, so only "
            "an administrator changes their names, emails and passwords: {names}."
        ): [
            user
            for user in listed
            if user.username_key not in result.editable and not result.is_staff(user)
        ],
        say("These accounts stay deactivated: {names}."): [
            user for user in listed if not user.active
        ],
        ABSENT: [
            user
            for user in others
            if user.active
            and not result.is_staff(user)
            and named.intersection(places.sections(user.id))
        ],
    }
    return [note.format(names=names_of(group)) for note, group in groups.items() if group]
