"""The commands that keep an installation running."""

import typer

operating_commands = typer.Typer()
