"""The commands that keep an installation running."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import DataDir
from app.domain.errors import SetupError

operating_commands = typer.Typer()


@operating_commands.command()
def worker(
    data_dir: DataDir = None,
    workers: Annotated[
        int | None,
        typer.Option(help="Submissions judged at once.", show_default="the cores, up to 8"),
    ] = None,
) -> None:
    """Judge, without serving."""
    from app.cli.worker import run_worker
    from app.settings import load_settings

    run_worker(load_settings(data_dir=data_dir, workers=workers))


@operating_commands.command()
def offer(
    languages: Annotated[
        list[str] | None, typer.Argument(help="The new list, such as: c cpp java python.")
    ] = None,
    reset: Annotated[
        bool,
        typer.Option("--reset", help="Forget the languages and problem folders that workers need."),
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Print or change the languages that the installation offers."""
    from app.services.operations import startup
    from app.services.workers import requirements
    from app.settings import load_settings

    settings = load_settings(data_dir=data_dir)
    names = " ".join(languages or ()).replace(",", " ").split()
    if names and reset:
        raise SetupError("bad-option", "Give either languages or --reset.")
    with closing(startup.open_for_command(settings)) as database:
        if reset:
            requirements.forget(database)
        elif names:
            requirements.choose_languages(database, names)
        with database.read() as session:
            offered = requirements.read(session).languages
    print(" ".join(offered) or "None yet: the next start records what works on its machine.")


@operating_commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The new file, or a folder for it.")],
    data_dir: DataDir = None,
) -> None:
    """Write the whole installation into one file. The judge may keep running."""
    from app.services.operations import backups
    from app.settings import load_settings

    written = backups.back_up(load_settings(data_dir=data_dir), file)
    print(f"Wrote {written} ({written.stat().st_size:,} bytes).")


@operating_commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `gridjudge backup` wrote.")],
    data_dir: DataDir = None,
) -> None:
    """Put a backup into a new data folder, or into an empty PostgreSQL database."""
    from app.services.operations import backups
    from app.settings import load_settings

    print(f"Restored {backups.restore(load_settings(data_dir=data_dir), file)}.")


@operating_commands.command()
def copy_database(
    source: Annotated[
        Path | None, typer.Option(help="The SQLite file.", show_default="the data folder's")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Copy a stopped SQLite installation into the empty PostgreSQL of GRIDJUDGE_DATABASE_URL."""
    from app.services.operations import backups
    from app.settings import load_settings

    print(f"Copied {backups.move_to_postgresql(load_settings(data_dir=data_dir), source)}.")
