"""An instructor's commands. Like a student's, they talk to a judge over HTTP."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.client import PANEL
from app.cli.options import Course, Encoding, Slug
from app.domain.cases import Visibility
from app.domain.lms_ids import Lms, LmsMatch

teaching_commands = typer.Typer()
map_commands = typer.Typer(help="Add test cases to a problem.", no_args_is_help=True)
roster_commands = typer.Typer(help="Bring a class into the judge.", no_args_is_help=True)


@map_commands.command()
def upload(
    slug: Slug,
    files: Annotated[list[Path], typer.Argument(help="Map files, or zips of them.")],
    visibility: Annotated[Visibility, typer.Option(case_sensitive=False)] = Visibility.HIDDEN,
    group: Annotated[str | None, typer.Option(help="For a package with test groups.")] = None,
    encoding: Encoding = None,
) -> None:
    """Upload maps as test cases, and print their answers."""
    from app.client.connection import logged_in
    from app.client.teaching import upload_maps

    options = {"visibility": visibility.value, "group": group, "encoding": encoding}
    with logged_in() as (judge, terminal):
        upload_maps(judge, terminal, slug, files, options)


@roster_commands.command("import")
def import_roster(
    file: Annotated[Path, typer.Argument(help="CSV or xlsx, as the registrar exports it.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would happen.")] = False,
    section: Annotated[str, typer.Option(help="For the rows that name none.")] = "",
    reissue: Annotated[
        bool, typer.Option("--reissue", help="New first passwords for those who never logged in.")
    ] = False,
    passwords: Annotated[
        Path | None, typer.Option(help="Write the first passwords to this new .csv or .xlsx.")
    ] = None,
    encoding: Encoding = None,
    column: Annotated[
        list[str] | None,
        typer.Option(help="Pick a column by heading or number: id=Kennung, name=2. Repeat it."),
    ] = None,
    first_row: Annotated[
        int | None, typer.Option(help="With --column: the row in which the students begin.")
    ] = None,
    rename_sections: Annotated[
        bool, typer.Option("--rename-sections", help="Rename those that the file respells.")
    ] = False,
    course: Course = None,
) -> None:
    """Create and update students' accounts, and give out the first passwords."""
    from app.client import teaching
    from app.client.connection import logged_in

    options: dict[str, object] = {
        "dry_run": dry_run,
        "section": section,
        "reissue": reissue,
        "encoding": encoding,
    }
    options |= {
        "column": column,
        "first_row": first_row,
        "rename_sections": rename_sections or None,
    }
    with logged_in() as (judge, terminal):
        teaching.import_roster(judge, terminal, file, options, passwords, course)


@teaching_commands.command(rich_help_panel=PANEL)
def grades(
    assignment: Annotated[str | None, typer.Argument(help="Default: the whole course.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a .csv or .xlsx file.")
    ] = None,
    course: Course = None,
    format: Annotated[
        Lms | None, typer.Option(case_sensitive=False, help="With --output: a .csv for this LMS.")
    ] = None,
    match: Annotated[
        LmsMatch | None, typer.Option(help="With --format: what the LMS is to find students by.")
    ] = None,
) -> None:
    """Print or save a gradebook."""
    from app.client import teaching
    from app.client.connection import logged_in

    with logged_in() as (judge, terminal):
        if format or match:
            teaching.lms_grades(judge, terminal, assignment, output, course, format, match)
        else:
            teaching.grades(judge, terminal, assignment, output, course)
