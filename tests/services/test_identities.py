from contextlib import closing

import pytest
from sqlalchemy import select

from app.db.base import now
from app.db.models.audit import AuditEntry
from app.domain.errors import ConflictError, InvalidInputError, NotAuthenticatedError
from app.domain.people import USERNAME
from app.domain.permissions import Role
from app.services.accounts import identities, sessions, users
from app.services.operations.startup import open_database
from app.settings import Settings

CAMPUS, LMS = "oidc:https://login.example.edu", "lti:https://lms.example.edu"


@pytest.fixture
def session(tmp_path):
    with closing(open_database(Settings(data_dir=tmp_path / "data"))) as database:
        for name in ("student1", "student2"):
            users.add_user(database, users.OPERATOR, name, Role.STUDENT)
        with database.write() as session:
            yield session


def test_a_link_is_unique_both_ways_and_audited_once(session):
    first, second = (users.user_named(session, name) for name in ("student1", "student2"))
    for _ in range(2):
        identities.link(session, first, CAMPUS, "a")
    identities.link(session, second, LMS, "a")
    for user, subject in ((first, "b"), (second, "a")):
        with pytest.raises(ConflictError):
            identities.link(session, user, CAMPUS, subject)
    assert identities.find_user(session, CAMPUS, "a") is first
    assert identities.find_user(session, CAMPUS, "A") is None
    linked = select(AuditEntry.user_id).filter_by(action="identity.linked").order_by(AuditEntry.id)
    assert session.scalars(linked).all() == [first.id, second.id]


@pytest.mark.parametrize(
    ("wanted", "start"),
    [
        (["STUDENT1", "", "free"], "free"),
        (["Student1"], "Student1-"),
        (["_a b|c"], "a-b-c-"),
        (["x" * 99], "xxx"),
        (["!"], "user-"),
    ],
)
def test_a_new_account_has_a_valid_name_of_its_own(session, wanted, start):
    user = identities.create_user(session, CAMPUS, "a", wanted, name="Student 03", email="none")
    assert user.username.startswith(start) and USERNAME.fullmatch(user.username)
    assert (user.role, user.name, user.email) == (Role.STUDENT, "Student 03", "")
    assert identities.create_user(session, CAMPUS, "a", ["other"]) is user


@pytest.mark.parametrize("subject", [" ", "a\0", "a" * 256])
def test_a_subject_that_cannot_be_stored_is_refused(session, subject):
    with pytest.raises(InvalidInputError):
        identities.create_user(session, CAMPUS, subject, ["free"])


def test_a_deactivated_account_gets_no_session(session):
    user = users.user_named(session, "student1")
    user.deactivated_at = now()
    with pytest.raises(NotAuthenticatedError):
        sessions.open_session(session, user)
