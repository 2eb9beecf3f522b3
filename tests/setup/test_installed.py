"""The judge, installed as a package far from any checkout."""

import shutil
import sys
import venv
import zipfile

import pytest

from tests.setup.support import copy_working_tree, needs, run
from tests.support.server import ROOT, Server

PIP = (sys.executable, "-m", "pip")
EXAMPLES = ROOT / "problems/battle-city/submissions"

pytestmark = [needs("git"), needs("gcc")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("installed")


@pytest.fixture(scope="module")
def wheel(folder):
    source = copy_working_tree(folder / "source")
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source, cwd=folder)
    shutil.rmtree(source)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def repository(folder):
    source = copy_working_tree(folder / "repository")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Copy the working tree"]):
        run("git", *identity, *arguments, cwd=source, GIT_CONFIG_GLOBAL="/dev/null")
    return f"git+{source.as_uri()}"


@pytest.fixture(scope="module")
def environment(folder):
    """Starts empty, so a dependency that pyproject.toml leaves out is missed here."""
    venv.create(folder / "environment", symlinks=True)
    return folder / "environment"


def test_the_wheel_is_pure_and_complete(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    wanted = {
        f"{prefix}{path.relative_to(ROOT)}"
        for top, prefix in (
            ("app", ""),
            ("locale", "app/_bundled/"),
            ("migrations", "app/_bundled/"),
            ("problems", "app/_bundled/"),
        )
        for path in (ROOT / top).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }

    assert wheel.name.endswith("-py3-none-any.whl")
    assert packed == wanted
    assert packed >= {
        "app/sandbox/launcher/main.c",
        "app/sandbox/launcher/launcher.h",
        "app/languages/languages.toml",
        "app/_bundled/migrations/env.py",
        "app/_bundled/problems/battle-city/problem.toml",
    }
    assert not [name for name in packed if name.endswith((".so", ".o", ".pyc"))]


@pytest.mark.parametrize("origin", ["wheel", "repository"])
@pytest.mark.slow
def test_it_judges_once_installed(origin, environment, request, tmp_path):
    pip = (*PIP, "--python", environment / "bin/python")
    source = request.getfixturevalue(origin)
    pins = ROOT / "constraints.txt"
    run(*pip, "uninstall", "--yes", "gridjudge", cwd=tmp_path)
    run(*pip, "install", "--no-compile", "--constraint", pins, source, cwd=tmp_path)

    with Server(tmp_path, [environment / "bin/gridjudge"], tmp_path, languages="c") as server:
        student = server.new_user()
        upload = server.admin.post("/problems/battle-city/cases", content="2 2\nYB\nST\n0 0\n")
        right = student.judged_file("battle-city", EXAMPLES / "accepted/brick_waits_a_turn.c")
        wrong = student.judged_file("battle-city", EXAMPLES / "wrong_answer/leftover_cells.c")

    assert upload.json()["items"][0]["expected_output"] == "3\n"
    assert (right["verdict"], wrong["verdict"]) == ("AC", "WA")
