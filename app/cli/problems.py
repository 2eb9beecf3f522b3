"""gridjudge problem: packages."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import DataDir, Encoding, Slug

problem_commands = typer.Typer(help="Import, check and export problems.", no_args_is_help=True)

PackagePath = Annotated[Path, typer.Argument(help="One problem: a folder, zip, .kpp or FPS file.")]
Testlib = Annotated[
    Path | None,
    typer.Option(help="testlib.h, for checkers that lack it.", exists=True, dir_okay=False),
]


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
    testlib: Testlib = None,
    data_dir: DataDir = None,
) -> None:
    """Add a problem, or a new version of one. Works whether or not the server runs."""
    from app.cli.package_transfer import import_package

    import_package(path, slug, data_dir, encoding, hidden=hidden, confirm=confirm, testlib=testlib)


@problem_commands.command("import-many")
def import_many(
    path: Annotated[Path, typer.Argument(help="FPS XML, or a zip or folder of problems.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the problems.")] = False,
    only: Annotated[
        str | None, typer.Option(help="Their numbers in that list, such as 1,4-6.")
    ] = None,
    hidden: Annotated[
        bool, typer.Option("--hidden", help="Keep each unseen until an assignment with it opens.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Update problems with the same slug and title.")
    ] = False,
    prefix: Annotated[str, typer.Option(help="Put before each slug.")] = "",
    testlib: Testlib = None,
    encoding: Encoding = None,
    data_dir: DataDir = None,
) -> None:
    """Add a bank of FPS, Hydro, Polygon or Kattis problems. Exits with 1 if any is refused."""
    from app.cli.bank_transfer import import_bank
    from app.http.errors import validated
    from app.services.importing.bank_options import BankOptions, numbers_in

    options = validated(
        BankOptions,
        dry_run=dry_run,
        hidden=hidden,
        replace=replace,
        prefix=prefix,
        only=numbers_in(only),
    )
    raise typer.Exit(0 if import_bank(path, options, data_dir, encoding, testlib) else 1)


@problem_commands.command()
def verify(path: PackagePath, encoding: Encoding = None, testlib: Testlib = None) -> None:
    """Run a package's input validators and example programs. Needs no database."""
    from app.cli.package_checks import verify_package

    raise typer.Exit(0 if verify_package(path, encoding, testlib) else 1)


@problem_commands.command()
def export(
    slug: Slug,
    file: Annotated[Path, typer.Argument(help="The zip to write.")],
    data_dir: DataDir = None,
) -> None:
    """Write a problem, with its current cases and limits, as a package."""
    from app.cli.package_transfer import export_package

    export_package(slug, file, data_dir)
