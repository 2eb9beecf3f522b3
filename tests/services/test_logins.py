"""Sessions and throttling. Time passes by making the stored rows older."""

from contextlib import closing, suppress
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select, update

from app.db.base import now
from app.db.models.accounts import BrowserSession, PasswordAttempt, User
from app.domain.errors import NotAuthenticatedError, RateLimitedError
from app.domain.permissions import Role
from app.services.accounts import directory, hashing, passwords, sessions, throttling, users
from app.services.accounts.users import OPERATOR
from app.services.operations.startup import open_database
from app.settings import Settings

CAMPUS, HOME = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def database(tmp_path):
    with closing(open_database(Settings(data_dir=tmp_path / "data"))) as database:
        yield database


@pytest.fixture
def password(database):
    details = {"name": "Student 01", "with_password": True}
    return users.add_user(database, OPERATOR, "student1", Role.STUDENT, **details).password


@pytest.fixture
def log_in(database, password):
    context = SimpleNamespace(database=database, settings=Settings())
    return lambda address=CAMPUS: sessions.log_in(context, "student1", password, address)


def scalar(database, column):
    with database.read() as session:
        return session.scalar(select(column))


def guess(database, times, address=CAMPUS, username="student1"):
    for _ in range(times):
        with suppress(RateLimitedError):
            throttling.begin_attempt(database, username, address)


def let_pass(database, time):
    with database.write() as session:
        for attempt in session.scalars(select(PasswordAttempt)):
            attempt.made_at -= time


def test_a_session_lasts_until_logout_or_expiry(database, log_in):
    first, second = log_in(), log_in()
    assert sessions.actor_of(database, first).name == "Student 01"
    assert sessions.actor_of(database, scalar(database, BrowserSession.sha256)) is None
    sessions.log_out(database, first)
    assert sessions.actor_of(database, first) is None
    assert sessions.actor_of(database, second)
    with database.write() as session:
        session.execute(update(BrowserSession).values(expires_at=now()))
    assert sessions.actor_of(database, second) is None
    log_in()
    assert scalar(database, func.count(BrowserSession.id)) == 1


def test_one_login_too_many_ends_the_oldest(database, log_in, password, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_LOGINS", 2)
    alive = [bool(sessions.actor_of(database, each)) for each in [log_in() for _ in range(3)]]
    assert alive == [False, True, True]
    login = (
        SimpleNamespace(database=database, settings=Settings()),
        "student1",
        password,
        CAMPUS,
        "",
    )
    oldest, second, _ = (sessions.log_in_for_token(*login).token for _ in range(3))
    assert users.authenticate(database, second)
    with pytest.raises(NotAuthenticatedError):
        users.authenticate(database, oldest)


def test_a_new_password_ends_other_sessions(database, log_in, password):
    here, elsewhere = log_in(), log_in()
    actor = sessions.actor_of(database, here)
    passwords.change_password(database, actor, password, "a new password", CAMPUS, keep=here)
    assert sessions.actor_of(database, here) and not sessions.actor_of(database, elsewhere)
    passwords.reset_password(database, OPERATOR, "student1")
    assert sessions.actor_of(database, here) is None


def test_a_reset_during_the_check_wins(database, log_in, monkeypatch):
    verified = hashing.verified

    def overtaken(stored, password):
        passwords.reset_password(database, OPERATOR, "student1")
        return verified(stored, password)

    monkeypatch.setattr(hashing, "verified", overtaken)
    with pytest.raises(NotAuthenticatedError):
        log_in()


def test_a_session_does_not_come_back_with_its_account(database, log_in):
    secret = log_in()
    for active in (False, True):
        directory.change_user(database, OPERATOR, "student1", directory.UserChange(active=active))
        assert sessions.actor_of(database, secret) is None


def test_the_first_login_upgrades_the_hash(database, log_in):
    log_in()
    assert scalar(database, User.password_hash).startswith("$argon2id$v=19$m=19456,t=2,p=1$")
    assert log_in()


def test_one_guesser_never_holds_up_another_address_and_its_own_for_a_minute(database, log_in):
    for _ in range(12):
        let_pass(database, throttling.SHORT)
        guess(database, 7)
    with pytest.raises(RateLimitedError) as refused:
        log_in()
    assert refused.value.values["seconds"] <= 60
    assert log_in(HOME)
    let_pass(database, throttling.SHORT)
    assert log_in()


def test_guesses_from_many_addresses_add_up(database, log_in):
    for number in range(12):
        guess(database, 5, f"198.51.100.{number}")
    with pytest.raises(RateLimitedError):
        log_in(HOME)
    let_pass(database, throttling.LONG + timedelta(seconds=1))
    assert log_in(HOME)
    assert scalar(database, func.count(PasswordAttempt.id)) == 0


@pytest.mark.parametrize(
    ("one", "other"), [("2001:db8::1", "2001:db8::2"), (f"::ffff:{CAMPUS}", CAMPUS)]
)
def test_one_machine_is_one_address(database, log_in, one, other):
    guess(database, 5, one)
    with pytest.raises(RateLimitedError):
        log_in(other)


def test_an_address_of_many_failures_has_fewer_tries_but_lets_the_class_in(database, log_in):
    with database.write() as session:
        for number in range(throttling.ADDRESS_TRIES):
            session.add(PasswordAttempt(account=str(number), address=CAMPUS, made_at=now()))
    assert log_in()
    guess(database, 1)
    with pytest.raises(RateLimitedError):
        log_in()
