"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[
    Path | None,
    typer.Option(help="Where the judge keeps its data.", show_default="~/.local/share/gridjudge"),
]
Slug = Annotated[str, typer.Argument(help="The problem, such as battle-city.")]
MapFile = Annotated[
    Path | None, typer.Argument(help="A map file or a zip. Default: standard input.")
]


Encoding = Annotated[
    str | None, typer.Option(help="Of the text, such as gbk.", show_default="detected")
]
Course = Annotated[str | None, typer.Option(help="Its short name. Default: main.")]
