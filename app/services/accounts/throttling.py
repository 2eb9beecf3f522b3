"""Slows the guessing of passwords, without letting a guesser shut others out for long.

Refused tries do not count, so a wait never grows. An address is never blocked as a whole, because
a class may share one.
"""

import ipaddress
import math
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.accounts import PasswordAttempt
from app.domain.errors import RateLimitedError
from app.domain.people import username_key
from app.domain.text import printable
from app.domain.wording import say
from app.services.accounts import hashing

SHORT = timedelta(minutes=1)
LONG = timedelta(minutes=10)
# For one account from one address, within SHORT.
TRIES = 5
# For one account within LONG. One address alone cannot reach it.
ACCOUNT_TRIES = 60
# From one address within LONG. Past it, each account has one try from there instead of TRIES.
ADDRESS_TRIES = 600
WAIT = say("Too many wrong passwords. Try again in {seconds} s.")


def begin_attempt(database: Database, username: str, address: str) -> None:
    """Counts the try as wrong until `forget` is called, so parallel guesses gain nothing."""
    account, network = _account(username), _network(address)
    same_account = PasswordAttempt.account == account
    same_address = PasswordAttempt.address == network
    with database.write() as session:
        moment = now()
        tries = 1 if _wait(session, moment, same_address, ADDRESS_TRIES, LONG) else TRIES
        seconds = max(
            _wait(session, moment, same_account & same_address, tries, SHORT),
            _wait(session, moment, same_account, ACCOUNT_TRIES, LONG),
        )
        if seconds:
            raise RateLimitedError("too-many-tries", WAIT, seconds=seconds)
        session.execute(delete(PasswordAttempt).where(PasswordAttempt.made_at < moment - LONG))
        session.add(PasswordAttempt(account=account, address=network, made_at=moment))


def forget(session: Session, usernames: list[str], address: str | None = None) -> None:
    """Forgets these accounts' wrong passwords from one address, or from all."""
    attempts = delete(PasswordAttempt).where(PasswordAttempt.account.in_(map(_account, usernames)))
    session.execute(attempts if address is None else attempts.filter_by(address=_network(address)))


def _wait(
    session: Session, moment: datetime, which: ColumnElement[bool], tries: int, window: timedelta
) -> int:
    """Seconds until fewer than `tries` of these attempts lie in the window."""
    newest = select(PasswordAttempt.made_at).where(which).order_by(PasswordAttempt.made_at.desc())
    deciding = session.scalar(newest.offset(tries - 1).limit(1))
    return max(0, math.ceil((deciding + window - moment).total_seconds())) if deciding else 0


def _account(username: str) -> str:
    return hashing.digest(username_key(username))


def _network(address: str) -> str:
    """One machine can choose among all the addresses of an IPv6 /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return printable(address[:64])
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
