from contextlib import closing

import pytest
from sqlalchemy import URL

from app.db.database import Database
from app.db.migrate import migrate


@pytest.fixture
def database(tmp_path):
    with closing(Database(URL.create("sqlite", database=str(tmp_path / "test.db")))) as database:
        migrate(database)
        yield database
