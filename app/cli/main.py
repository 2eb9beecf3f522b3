"""The gridjudge command. Each command imports what it needs, so that all of them start fast."""

import gc
import sys
from typing import Annotated

import typer

from app import __version__
from app.cli.client import PANEL, client_commands
from app.cli.operating import operating_commands
from app.cli.options import DataDir, Encoding, MapFile, Slug
from app.cli.problems import problem_commands
from app.cli.teaching import map_commands, roster_commands, teaching_commands
from app.cli.users import user_commands
from app.domain.errors import GridjudgeError
from app.domain.wording import reader_language

commands = typer.Typer(
    help="An online judge for algorithm courses.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
commands.add_typer(client_commands)
commands.add_typer(teaching_commands)
commands.add_typer(map_commands, name="maps", rich_help_panel=PANEL)
commands.add_typer(roster_commands, name="roster", rich_help_panel=PANEL)
commands.add_typer(operating_commands)
commands.add_typer(user_commands, name="user")
commands.add_typer(problem_commands, name="problem")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gridjudge {__version__}")
        raise typer.Exit


@commands.callback()
def common(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


@commands.command()
def serve(
    data_dir: DataDir = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="0 picks a free one.", show_default="8000")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            help="Submissions judged at once; 0 only serves.", show_default="the cores, up to 8"
        ),
    ] = None,
) -> None:
    """Serve the API and judge. The first start creates the instructor "admin"."""
    from app.settings import load_settings

    settings = load_settings(data_dir=data_dir, host=host, port=port, workers=workers)
    # Starting makes many objects and little garbage. `run_server` turns collection on again.
    gc.disable()
    from app.cli.serve import run_server

    run_server(settings)


@commands.command()
def demo(data_dir: DataDir = None) -> None:
    """Fill an empty data folder with a small class, and judge its submissions."""
    from app.cli.demo import run_demo
    from app.settings import load_settings

    run_demo(load_settings(data_dir=data_dir))


@commands.command()
def solve(slug: Slug, file: MapFile = None, encoding: Encoding = None) -> None:
    """Print the reference answers for a map file."""
    from app.cli.solve import print_answers

    print_answers(slug, file, encoding)


@commands.command()
def draw(
    slug: Slug,
    file: MapFile = None,
    number: Annotated[int | None, typer.Option("--map", min=1, help="Only this map.")] = None,
    svg: Annotated[bool, typer.Option("--svg", help="Print SVG instead of text.")] = False,
    route: Annotated[bool, typer.Option("--route", help="Show an optimal route.")] = False,
    lang: Annotated[str, typer.Option(help="The legend's language: en or zh.")] = "en",
) -> None:
    """Draw the maps of a map file."""
    from app.cli.draw import print_pictures

    print_pictures(slug, file, number, svg=svg, with_route=route, language=lang)


@commands.command()
def doctor(data_dir: DataDir = None) -> None:
    """Say which isolation and which languages work here, and how to mend the rest."""
    from app.cli.doctor import examine
    from app.settings import load_settings

    raise typer.Exit(0 if examine(load_settings(data_dir=data_dir)) else 1)


def main() -> None:
    try:
        commands(prog_name="gridjudge")
    except GridjudgeError as error:
        sys.exit(f"gridjudge: {error.message.in_language(reader_language())}")
