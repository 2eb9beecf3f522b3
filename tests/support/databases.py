"""Databases for test servers. Generating the problems' cases takes long, so it is done once."""

import atexit
import shutil
import sqlite3
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import psycopg

from app.db.models import InstallationValue
from app.problems.folder import load_problems
from app.sandbox.launcher_build import install_fork_library, install_launcher
from app.services.operations import startup
from app.settings import Settings
from tests.support.postgresql import cluster

SQLITE, POSTGRESQL = BOTH = ("sqlite", "postgresql")


@cache
def _template_folder():
    folder = Path(tempfile.mkdtemp(prefix="gridjudge-template-"))
    atexit.register(shutil.rmtree, folder)
    install_launcher(folder, folder / "cache")
    install_fork_library(folder, folder / "cache")
    return folder


@cache
def _template(kind):
    url = cluster().new_database() if kind == POSTGRESQL else None
    settings = Settings(data_dir=_template_folder(), database_url=url)
    with closing(startup.open_database(settings)) as database:
        # The same cases in every run: a random open map may, for one, have no route.
        with database.write() as session:
            session.add(InstallationValue(name="case_secret", value="5eed" * 16))
        startup.install_problems(database, load_problems(None).values())
    return url or settings.data_dir / "gridjudge.db"


def furnish_folder(data_dir):
    """Gives a new data folder the compiled launcher."""
    data_dir.mkdir(mode=0o700, parents=True)
    shutil.copytree(_template_folder() / "cache", data_dir / "cache")


def database_with_problems(kind, data_dir):
    """It has the bundled problems and nothing else. Returns its URL, or None for SQLite."""
    if kind == POSTGRESQL:
        return cluster().new_database(copy_of=_template(kind))
    shutil.copy(_template(kind), data_dir)
    return None


def empty_database(kind):
    return cluster().new_database() if kind == POSTGRESQL else None


def run_sql(url, data_dir, statement, values=()):
    """`?` marks a value on both databases."""
    if url and url.startswith("postgres"):
        with psycopg.connect(url, options="-c search_path=public,dbos") as connection:
            cursor = connection.execute(statement.replace("?", "%s"), values or None)
            return cursor.fetchall() if cursor.description else []
    with closing(sqlite3.connect(data_dir / "gridjudge.db", timeout=60)) as database, database:
        return database.execute(statement, values).fetchall()
