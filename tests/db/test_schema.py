"""Migrations and connections."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError, OperationalError

from app.db.base import Base
from app.db.migrate import migrate
from app.db.models import Token
from app.domain.errors import SetupError
from tests.support.server import wait_until


# Only PostgreSQL can show those.
@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_produce_the_models_schema(database):
    migrate(database)
    with database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, Base.metadata) == []


@pytest.mark.parametrize("parent", ["blobs", "cases", "revisions"])
def test_rows_that_are_deleted_in_numbers_are_referred_to_through_indexes(parent):
    """Or the database would scan the referring table for each one, while other writers wait."""
    for table in Base.metadata.tables.values():
        indexed = {each.columns[0].name for each in (table.primary_key, *table.indexes)}
        referring = {
            key.parent.name for key in table.foreign_keys if key.column.table.name == parent
        }
        assert referring <= indexed, table.name


def test_a_newer_schema_is_refused(database):
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="9999, from a newer gridjudge"):
        migrate(database)


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_commit_is_synced_to_a_write_ahead_log(database):
    with database.read() as session:
        assert session.scalar(text("PRAGMA journal_mode")) == "wal"
        assert session.scalar(text("PRAGMA synchronous")) == 2


def test_foreign_keys_are_enforced(database):
    with pytest.raises(IntegrityError), database.write() as session:
        session.add(Token(user_id=1, label="", sha256=""))


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_a_transaction_that_was_cut_off_is_a_failure_that_passes(database):
    with pytest.raises(OperationalError), database.write() as session:
        assert session.scalar(text("SHOW idle_in_transaction_session_timeout")) == "2min"
        session.execute(text("SET LOCAL idle_in_transaction_session_timeout = 1"))
        wait_until(lambda: session.scalar(text("SELECT false")))
