"""gridjudge user: accounts, straight in the database. Works while the server runs."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import DataDir
from app.domain.permissions import Role
from app.domain.wording import plural

if TYPE_CHECKING:
    from app.db.database import Database

user_commands = typer.Typer(help="Manage accounts, passwords and tokens.", no_args_is_help=True)


def _database(data_dir: Path | None, *, may_create: bool = False) -> closing["Database"]:
    from app.services.operations.startup import open_for_command
    from app.settings import load_settings

    return closing(open_for_command(load_settings(data_dir=data_dir), may_create=may_create))


@user_commands.command()
def add(
    name: str,
    role: Annotated[Role, typer.Option(case_sensitive=False)] = Role.STUDENT,
    data_dir: DataDir = None,
) -> None:
    """Create an account, and print its API token and nothing else."""
    from app.services.accounts import users

    with _database(data_dir, may_create=True) as database:
        print(users.add_user(database, users.OPERATOR, name, role).token)


@user_commands.command()
def token(name: str, data_dir: DataDir = None) -> None:
    """Print a new API token for an account, such as when its token is lost."""
    from app.services.accounts import users

    with _database(data_dir) as database:
        print(users.add_token(database, users.OPERATOR, name, "command line").token)


@user_commands.command()
def revoke(name: str, data_dir: DataDir = None) -> None:
    """Revoke all of an account's tokens."""
    from app.services.accounts import users

    with _database(data_dir) as database:
        revoked = users.revoke_tokens(database, users.OPERATOR, name)
    print(plural("Revoked {count:,} token.", "Revoked {count:,} tokens.", revoked))


@user_commands.command()
def password(name: str, data_dir: DataDir = None) -> None:
    """Give an account a new random password, and print it and nothing else."""
    from app.services.accounts import passwords, users
    from app.settings import load_settings

    allowed = load_settings(data_dir=data_dir).student_passwords
    with _database(data_dir) as database:
        made = passwords.reset_password(database, users.OPERATOR, name, student_passwords=allowed)
    print(made.password)


@user_commands.command()
def deactivate(name: str, data_dir: DataDir = None) -> None:
    """Shut an account out, and keep its history."""
    print(f"Deactivated {_set_active(name, data_dir, active=False)}.")


@user_commands.command()
def activate(name: str, data_dir: DataDir = None) -> None:
    """Let a deactivated account in again."""
    print(f"Activated {_set_active(name, data_dir, active=True)}.")


def _set_active(name: str, data_dir: Path | None, *, active: bool) -> str:
    from app.services.accounts import directory, users

    change = directory.UserChange(active=active)
    with _database(data_dir) as database:
        return directory.change_user(database, users.OPERATOR, name, change).username
