"""Secrets that are generated once for each installation."""

import secrets

from app.db.database import Database
from app.db.models import InstallationValue


def case_secret(database: Database) -> bytes:
    return _secret(database, "case_secret")


def alias_secret(database: Database) -> bytes:
    """For the aliases on scoreboards."""
    return _secret(database, "alias_secret")


def _secret(database: Database, name: str) -> bytes:
    """Made when it is first asked for, then kept."""
    with database.write() as session:
        stored = session.get(InstallationValue, name)
        if stored is None:
            stored = InstallationValue(name=name, value=secrets.token_hex(32))
            session.add(stored)
        return bytes.fromhex(stored.value)
