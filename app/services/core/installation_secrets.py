"""Secrets that are generated once for each installation."""

import secrets

from app.db.database import Database
from app.db.models import InstallationValue


def random_value(database: Database, name: str) -> str:
    """A secret of this installation: made when it is first asked for, then kept."""
    with database.write() as session:
        stored = session.get(InstallationValue, name)
        if stored is None:
            stored = InstallationValue(name=name, value=secrets.token_hex(32))
            session.add(stored)
        return stored.value


def case_secret(database: Database) -> bytes:
    return bytes.fromhex(random_value(database, "case_secret"))
