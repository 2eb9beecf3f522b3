"""Copies of the working tree, and commands run as a user would run them."""

import re
import shutil
import subprocess

import pytest

from tests.support.server import ROOT, clean_environment

# Long, because some commands download packages. It only keeps a failure from hanging.
PATIENCE_SECONDS = 600
SHIPPED_FOLDERS = ("app", "locale", "migrations", "problems", "scripts")
SHIPPED_FILES = ("pyproject.toml", "constraints.txt", "README.md", ".gitignore")


def blocks(markdown, kind):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```$", markdown)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed.")


def copy_working_tree(destination):
    for name in SHIPPED_FOLDERS:
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, destination / name, ignore=ignored)
    for name in SHIPPED_FILES:
        shutil.copy(ROOT / name, destination)
    return destination


def attempt(*command, cwd, **variables):
    return subprocess.run(
        command,
        cwd=cwd,
        env=clean_environment() | {name: str(value) for name, value in variables.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )


def run(*command, cwd, **variables):
    done = attempt(*command, cwd=cwd, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done
