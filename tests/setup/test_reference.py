"""Files that list things must list what exists."""

import re
import tomllib

import typer

from app.cli.main import commands
from app.settings import Settings
from tests.support.server import ROOT

CONFIGURATION = (ROOT / "docs/configuration.md").read_text()


def test_the_configuration_page_lists_exactly_the_settings():
    listed = re.findall(r"(?m)^\| `GRIDJUDGE_(\w+)`", CONFIGURATION)

    assert {name.lower() for name in listed} == set(Settings.model_fields)


def command_names(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_names(command, f"{prefix}{name} ")
        else:
            yield prefix + name


def test_the_docs_list_exactly_the_commands():
    pages = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    listed = re.findall(r"(?m)^\| `gridjudge ([a-z][a-z-]+(?: [a-z][a-z-]+)?)", pages)

    assert set(listed) == set(command_names(typer.main.get_command(commands)))


def test_every_dependency_is_pinned_to_a_plain_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["dev"]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [line.lower().replace("_", "-") for line in lines if not line.startswith("#")]

    assert [pin for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+", pin)] == []
    assert {re.match(r"[\w-]+", each)[0] for each in declared} <= {
        pin.partition("==")[0] for pin in pins
    }
