"""Brings a database up to this release's schema."""

from functools import cache

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from app.bundled import MIGRATIONS_DIR
from app.db.base import Base
from app.db.database import Database
from app.domain.errors import SetupError
from app.domain.wording import say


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
    with database.exclusively(), database.write() as session:
        upgrade(session.connection())


def upgrade(connection: Connection) -> None:
    current = schema_of(connection)
    if current is not None and current not in known_schemas():
        cause = say("The database has schema {schema}, from a newer gridjudge. Upgrade gridjudge.")
        raise SetupError("schema-differs", cause, schema=current)
    if current != known_schemas()[0]:
        command.upgrade(alembic_config(connection), "head")


def schema_of(connection: Connection) -> str | None:
    """None if gridjudge has never used this database."""
    return MigrationContext.configure(connection).get_current_revision()


@cache
def known_schemas() -> list[str]:
    """This release's own comes first."""
    return [script.revision for script in ScriptDirectory(MIGRATIONS_DIR).walk_revisions()]
