"""Opens a data folder, and fills it on the first start."""

import logging
import sqlite3
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from app.db.database import Database
from app.db.migrate import migrate
from app.db.models import Problem, ProblemKind, User
from app.domain.errors import ConflictError, SetupError
from app.domain.permissions import Role
from app.domain.wording import Wording, say
from app.judge.rules import GRID_RULES
from app.problems.folder import GridProblem
from app.problems.solving import SolvedFile
from app.services.accounts import users
from app.services.core.installation_secrets import case_secret
from app.services.problems import revisions
from app.settings import Settings

FIRST_INSTRUCTOR = "admin"
DATABASE_FILE = "gridjudge.db"

log = logging.getLogger(__name__)


def open_database(settings: Settings) -> Database:
    """Creates or upgrades it."""
    make_private(settings.data_dir)
    database = connect(settings)
    with naming_failures(say("The database {name} cannot be opened", name=database)):
        migrate(database)
    return database


def open_for_command(settings: Settings, *, may_create: bool = False) -> Database:
    """A mistyped --data-dir must not quietly become a new installation."""
    if not settings.data_dir.exists():
        if not may_create and settings.database_url is None:
            cause = say("There is no data folder {path}. Check --data-dir.")
            raise SetupError("no-data-dir", cause, path=settings.data_dir)
        print(f"Creating the new data folder {settings.data_dir}.", file=sys.stderr)
    return open_database(settings)


def connect(settings: Settings) -> Database:
    """Touches nothing yet."""
    try:
        return Database(_database_url(settings))
    except ImportError as error:
        raise SetupError(
            "driver-missing",
            "GRIDJUDGE_DATABASE_URL names PostgreSQL, whose driver is not installed. Install "
            "gridjudge with its extra `postgresql`, or: pip install 'psycopg[binary]'.",
        ) from error


@contextmanager
def naming_failures(what_failed: Wording) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = " ".join(str(getattr(error, "orig", error)).split())
        message = say("{what}: {cause}")
        raise SetupError("storage-failed", message, what=what_failed, cause=cause) from error


def install_problems(database: Database, problems: Iterable[GridProblem]) -> None:
    """Adds new problems. A known one gets its folder's wording, and keeps its cases and limits."""
    secret = case_secret(database)
    with database.read() as session:
        known = set(session.scalars(select(Problem.slug)))
    for source in problems:
        generated = [] if source.slug in known else list(source.generate_cases(secret))
        with database.write() as session:
            stored = session.scalar(select(Problem).filter_by(slug=source.slug))
            problem = stored or Problem(slug=source.slug, kind=ProblemKind.GRID)
            if problem.kind is not ProblemKind.GRID:
                log.warning("%s is ignored: an imported problem has its slug.", source.folder)
                continue
            problem.titles, problem.statements = dict(source.titles), dict(source.statements)
            if stored:
                continue
            session.add(problem)
            session.flush()
            files = [
                SolvedFile(each.name, len(each.maps), each.input, each.expected)
                for each in generated
            ]
            made = revisions.store_cases(session, problem, files)
            cases = {case.id: each.visibility for case, each in zip(made, generated, strict=True)}
            revisions.first_revision(session, problem, source.limits, GRID_RULES, cases)


def create_first_instructor(database: Database) -> users.NewUserView | None:
    """None if the account exists already."""
    with database.read() as session:
        # Hashing a password would slow every start.
        if session.scalar(select(User.id).filter_by(username_key=FIRST_INSTRUCTOR)):
            return None
    try:
        return users.add_user(
            database, users.OPERATOR, FIRST_INSTRUCTOR, Role.INSTRUCTOR, with_password=True
        )
    except ConflictError:
        return None


def make_private(data_dir: Path) -> None:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = data_dir.stat().st_mode
        if mode & stat.S_ISVTX:
            cause = say("{path} is a shared folder. Give the judge one of its own.")
            raise SetupError("data-dir-unusable", cause, path=data_dir)
        if mode & 0o077:
            data_dir.chmod(0o700)
    except OSError as error:
        cause = say("The data folder {path} cannot be used: {why}.")
        raise SetupError("data-dir-unusable", cause, path=data_dir, why=error.strerror) from error


def _database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_dir / DATABASE_FILE))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError) as error:
        raise SetupError("database-url", "GRIDJUDGE_DATABASE_URL is not a database URL.") from error
    if "@" in (url.host or "") + (url.database or "") and url.drivername != "sqlite":
        # What was read as the host is a part of the password, which errors would then show.
        cause = say("In the password of GRIDJUDGE_DATABASE_URL, write @ as %40 and / as %2F.")
        raise SetupError("database-url", cause)
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        cause = say("GRIDJUDGE_DATABASE_URL must name a SQLite file or a PostgreSQL database.")
        raise SetupError("database-url", cause)
    return url
