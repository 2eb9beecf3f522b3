"""Files that list things must list what exists."""

import re
import tomllib

from app.cli.main import commands
from app.cli.users import user_commands
from app.settings import Settings
from tests.support.server import ROOT

CONFIGURATION = (ROOT / "docs/configuration.md").read_text()


def test_the_configuration_page_lists_exactly_the_settings():
    listed = re.findall(r"(?m)^\| `GRIDJUDGE_(\w+)`", CONFIGURATION)

    assert {name.lower() for name in listed} == set(Settings.model_fields)


def test_the_configuration_page_lists_exactly_the_commands():
    existing = {
        prefix + (command.name or command.callback.__name__)
        for prefix, group in (("", commands), ("user ", user_commands))
        for command in group.registered_commands
    }

    assert set(re.findall(r"(?m)^\| `gridjudge ([a-z]+(?: [a-z]+)?)", CONFIGURATION)) == existing


def test_every_dependency_is_pinned_to_a_plain_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["dev"]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [line.lower().replace("_", "-") for line in lines if not line.startswith("#")]

    assert [pin for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+", pin)] == []
    assert {re.match(r"[\w-]+", each)[0] for each in declared} <= {
        pin.partition("==")[0] for pin in pins
    }
