"""The released commits, and how to run their code."""

import atexit
import io
import pickle
import shutil
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import pytest

from tests.support.server import ROOT

# Oldest first. A new release adds one line.
RELEASED_COMMITS = [
    "ae8c59d5d4056055eb290f0731484d8da9c93d9f",  # schema 0009
]
RELEASED_PATHS = ["app", "migrations", "problems", "docs", "pyproject.toml"]

RUN_MODULE = """
import pathlib, runpy, sys
checkout, tests_root, module = sys.argv[1:4]
del sys.argv[1:4]
sys.path[:0] = [checkout, tests_root]
import app
if pathlib.Path(app.__file__).parent != pathlib.Path(checkout, "app"):
    sys.exit(f"Imported {app.__file__}, which is not in {checkout}.")
runpy.run_module(module, run_name="__main__")
"""


def python_command(checkout, module="app.cli"):
    """Returns a command that runs `module` with the checkout's `app`, never the installed one."""
    return [sys.executable, "-P", "-c", RUN_MODULE, str(checkout), str(ROOT), module]


@cache
def released_checkout(commit):
    """Unpacks a commit into a temporary folder. Skips the test if git does not have the commit."""
    if not shutil.which("git"):
        pytest.skip("Comparing with a release needs git.")
    git = ["git", "-C", ROOT]
    if subprocess.run([*git, "cat-file", "-e", commit], capture_output=True).returncode:
        pytest.skip(
            f"The released commit {commit} is not in this checkout's history. "
            "Use a full clone, or run: git fetch --unshallow"
        )
    archive = subprocess.check_output([*git, "archive", "--format=zip", commit, *RELEASED_PATHS])
    folder = Path(tempfile.mkdtemp(prefix="gridjudge-release-")).resolve()
    atexit.register(shutil.rmtree, folder)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def probed_surface(checkout, part):
    """Runs the function of probe.py that is named `part` on the checkout's code."""
    command = [*python_command(checkout, "tests.release.probe"), part]
    return pickle.loads(subprocess.check_output(command))
