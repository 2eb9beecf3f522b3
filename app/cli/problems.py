"""gridjudge problem: packages."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import DataDir, Encoding, Slug

problem_commands = typer.Typer(help="Import, check and export problems.", no_args_is_help=True)

PackagePath = Annotated[Path, typer.Argument(help="The package: a folder, a zip or a .kpp.")]


@problem_commands.command("import")
def import_(
    path: PackagePath,
    slug: Annotated[
        str | None, typer.Option(help="Its name on the judge.", show_default="from PATH")
    ] = None,
    hidden: Annotated[
        bool, typer.Option("--hidden", help="Keep it unseen until an assignment with it opens.")
    ] = False,
    encoding: Encoding = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Even if right programs then score less.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Add a problem, or a new version of one. Works whether or not the server runs."""
    from app.cli.package_transfer import import_package

    import_package(path, slug, data_dir, encoding, hidden=hidden, confirm=confirm)


@problem_commands.command()
def verify(path: PackagePath, encoding: Encoding = None) -> None:
    """Run a package's input validators and example programs. Needs no database."""
    from app.cli.package_checks import verify_package

    raise typer.Exit(0 if verify_package(path, encoding) else 1)


@problem_commands.command()
def export(
    slug: Slug,
    file: Annotated[Path, typer.Argument(help="The zip to write.")],
    data_dir: DataDir = None,
) -> None:
    """Write a problem, with its current cases and limits, as a package."""
    from app.cli.package_transfer import export_package

    export_package(slug, file, data_dir)
