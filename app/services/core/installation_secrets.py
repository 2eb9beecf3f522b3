"""Secrets that are generated once for each installation."""

import secrets

from app.db.database import Database
from app.db.models import InstallationValue


def case_secret(database: Database) -> bytes:
    """Made when it is first asked for, then kept."""
    with database.write() as session:
        stored = session.get(InstallationValue, "case_secret")
        if stored is None:
            stored = InstallationValue(name="case_secret", value=secrets.token_hex(32))
            session.add(stored)
        return bytes.fromhex(stored.value)
