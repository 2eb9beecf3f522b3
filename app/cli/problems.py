"""gridjudge problem: packages."""

import typer

problem_commands = typer.Typer(help="Import, check and export problems.", no_args_is_help=True)
