"""Tells whether an open page is out of date, at one query a second for any number of pages.

A change gives its topic a new random mark, in the database, so that every server sees it. A page
holds its topics and a stamp of their marks. The stamp cannot be guessed, so comparing one needs
no login.
"""

import secrets
import time
from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import lru_cache

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.announcements import NewsMark
from app.services.core.versions import version_of

# Older marks are not read. Forgetting one costs each of its pages one needless request.
REMEMBERED = timedelta(days=1)

Marks = Mapping[str, str]


def of_assignment(assignment_id: int) -> str:
    """Its announcements and its settings."""
    return f"a{assignment_id}"


def of_student(user_id: int) -> str:
    """Answers to their questions, and their clocks."""
    return f"s{user_id}"


def of_staff(course_id: int) -> str:
    """The course's questions."""
    return f"q{course_id}"


def renew(session: Session, *topics: str) -> None:
    """Call it in the transaction that makes the change."""
    is_sqlite = session.get_bind().dialect.name == "sqlite"
    insert = sqlite.insert(NewsMark) if is_sqlite else postgresql.insert(NewsMark)
    for topic in sorted(topics):
        new = {"mark": secrets.token_hex(8), "changed_at": now()}
        row = insert.values(topic=topic, **new)
        session.execute(row.on_conflict_do_update(index_elements=["topic"], set_=new))


def current(database: Database) -> Marks:
    """Up to a second old. Take them before reading what they stand for, or news could be missed."""
    return _read(database, int(time.monotonic()))


def stamp(marks: Marks, topics: Iterable[str]) -> str:
    return version_of(*(marks.get(topic) for topic in topics))


@lru_cache(maxsize=1)
def _read(database: Database, _second: int) -> Marks:
    recent = select(NewsMark.topic, NewsMark.mark).where(NewsMark.changed_at > now() - REMEMBERED)
    with database.read() as session:
        return dict(session.execute(recent).all())
