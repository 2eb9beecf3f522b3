"""Opens a data folder, and fills it on the first start."""

import secrets
import stat
from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import URL, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from app.db.database import Database
from app.db.migrate import migrate
from app.db.models import InstallationValue, Problem
from app.domain.errors import ConflictError, SetupError
from app.domain.people import Role
from app.problems.folder import GridProblem
from app.services import accounts, revisions
from app.settings import Settings

FIRST_INSTRUCTOR = "admin"
GRID_CHECKER = {"kind": "tokens", "case_sensitive": True}


def open_database(settings: Settings) -> Database:
    """Creates or upgrades it."""
    _make_private(settings.data_dir)
    try:
        database = Database(_database_url(settings))
    except ImportError as error:
        raise SetupError(
            "GRIDJUDGE_DATABASE_URL needs a driver: pip install 'psycopg[binary]'."
        ) from error
    try:
        migrate(database)
    except DBAPIError as error:
        raise SetupError(f"The database {database.url} cannot be opened: {error.orig}") from error
    return database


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


def install_problems(database: Database, problems: Iterable[GridProblem]) -> None:
    """Adds new problems. A known one gets its folder's wording, and keeps its cases and limits."""
    secret = case_secret(database)
    with database.read() as session:
        known = set(session.scalars(select(Problem.slug)))
    for source in problems:
        generated = [] if source.slug in known else list(source.generate_cases(secret))
        with database.write() as session:
            stored = session.scalar(select(Problem).filter_by(slug=source.slug))
            problem = stored or Problem(slug=source.slug)
            problem.titles, problem.statements = dict(source.titles), dict(source.statements)
            if stored:
                continue
            session.add(problem)
            session.flush()
            cases = {}
            for each in generated:
                texts = (each.input, each.expected)
                case = revisions.store_case(session, problem, each.name, texts, len(each.maps))
                cases[case.id] = each.visibility
            revisions.first_revision(session, problem, source.limits, GRID_CHECKER, cases)


def create_first_instructor(database: Database) -> accounts.NewUserView | None:
    """None if the account exists already."""
    try:
        return accounts.add_user(database, accounts.OPERATOR, FIRST_INSTRUCTOR, Role.INSTRUCTOR)
    except ConflictError:
        return None


def _make_private(data_dir: Path) -> None:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = data_dir.stat().st_mode
        if mode & stat.S_ISVTX:
            raise SetupError(f"{data_dir} is a shared folder. Give the judge one of its own.")
        if mode & 0o077:
            data_dir.chmod(0o700)
    except OSError as error:
        raise SetupError(f"The data folder {data_dir} cannot be used: {error.strerror}.") from error


def _database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_dir / "gridjudge.db"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError) as error:
        raise SetupError("GRIDJUDGE_DATABASE_URL is not a database URL.") from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise SetupError("GRIDJUDGE_DATABASE_URL must name a SQLite file or a PostgreSQL database.")
    return url
