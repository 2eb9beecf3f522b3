"""Brings a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from app.bundled import MIGRATIONS_DIR
from app.db.base import Base
from app.db.database import Database
from app.domain.errors import SetupError


def alembic_config(connection: Connection) -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS_DIR).replace("%", "%%"))
    config.attributes["connection"] = connection
    return config


def is_ours(name: str | None, kind: str, _parents: object) -> bool:
    """Keeps the queue's tables, which share the database, out of Alembic's comparisons."""
    return kind != "table" or name in Base.metadata.tables


def migrate(database: Database) -> None:
    """All in one transaction, so a failed upgrade leaves the old schema whole."""
    with database.write() as session:
        connection = session.connection()
        config = alembic_config(connection)
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        current = MigrationContext.configure(connection).get_current_revision()
        if current is not None and current not in known:
            raise SetupError(
                f"The database has schema {current}, from a newer gridjudge. Upgrade gridjudge."
            )
        command.upgrade(config, "head")
