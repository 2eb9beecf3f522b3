"""Drafts a migration from the difference between the models and the existing migrations.

Usage: .venv/bin/python scripts/new_migration.py "Add assignments"
"""

import sys
import tempfile

from alembic import command
from sqlalchemy import URL

from app.bundled import MIGRATIONS_DIR
from app.db.database import Database
from app.db.migrate import alembic_config, migrate


def main(message: str) -> None:
    number = len(list(MIGRATIONS_DIR.glob("versions/[0-9]*.py"))) + 1
    with tempfile.TemporaryDirectory() as folder:
        database = Database(URL.create("sqlite", database=f"{folder}/draft.db"))
        migrate(database)
        with database.write() as session:
            config = alembic_config(session.connection())
            command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")
        database.close()


if __name__ == "__main__":
    main(sys.argv[1])
