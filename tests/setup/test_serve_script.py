"""How scripts/serve looks after .venv, tried on a stand-in project that installs quickly."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.setup.support import attempt, run
from tests.support.server import ROOT

pytestmark = pytest.mark.slow

PYPROJECT = """\
[build-system]
requires = []
build-backend = "stand_in_backend"
backend-path = ["."]
"""


def serve(project, **variables):
    """True if it installed before it served."""
    done = run(project / "scripts/serve", cwd=project, **variables)
    assert done.stdout == f"{[str(project), 'serve']}\n"
    return "Installing" in done.stderr


def touch_up(file):
    file.write_text(file.read_text() + "# changed\n")


@pytest.fixture(scope="module")
def installed_project(tmp_path_factory):
    project = tmp_path_factory.mktemp("scripts") / "a project"
    shutil.copytree(ROOT / "scripts", project / "scripts")
    shutil.copy(Path(__file__).with_name("stand_in_backend.py"), project)
    (project / "pyproject.toml").write_text(PYPROJECT)
    (project / "constraints.txt").touch()
    assert serve(project)
    shutil.copytree(project, project.with_name("saved"), symlinks=True)
    return project


@pytest.fixture
def project(installed_project):
    """Put back in the same place for each test, since a virtual environment cannot move."""
    shutil.rmtree(installed_project, ignore_errors=True)
    shutil.copytree(installed_project.with_name("saved"), installed_project, symlinks=True)
    return installed_project


def test_it_runs_through_a_link_from_any_folder_and_passes_its_flags_on(project, tmp_path):
    (tmp_path / "judge").symlink_to(project / "scripts/serve")

    done = run("./judge", "--data-dir", "my data", cwd=tmp_path)

    assert done.stdout == f"{[str(tmp_path), 'serve', '--data-dir', 'my data']}\n"
    assert done.stderr == ""


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_a_changed_input_is_installed_once(project, name):
    touch_up(project / name)

    assert [serve(project), serve(project)] == [True, False]


def test_serving_after_testing_keeps_the_test_tools(project):
    prepare = (sys.executable, "scripts/prepare_venv.py", "dev")

    assert "Installing" in run(*prepare, cwd=project).stderr
    assert not serve(project)
    assert run(*prepare, cwd=project).stderr == ""


def test_a_moved_checkout_is_installed_again(project, tmp_path):
    moved = Path(shutil.move(project, tmp_path / "moved"))

    assert serve(moved)
    assert str(moved) in run(moved / ".venv/bin/pip", "--version", cwd=moved).stdout


def test_an_environment_that_lost_its_python_is_made_again(project):
    python = project / ".venv/bin/python"
    python.unlink()
    python.symlink_to(project / "uninstalled")

    assert serve(project)


def test_an_installation_that_was_cut_short_is_started_afresh(project):
    leftover = project / ".venv/leftover"
    leftover.touch()
    touch_up(project / "constraints.txt")
    assert attempt("scripts/serve", cwd=project, STAND_IN_FAULT="kill pip").returncode == 1

    assert serve(project)
    assert not leftover.exists()


def test_failing_to_add_the_test_tools_leaves_the_judge_working(project):
    failed = attempt("scripts/test", cwd=project, STAND_IN_FAULT="error")

    assert failed.returncode == 1
    assert "The installation failed" in failed.stderr
    assert not serve(project)


def test_an_environment_made_by_hand_is_kept(project):
    (project / ".venv/installed.json").unlink()
    own = project / ".venv/own-tool"
    own.touch()

    assert serve(project)
    assert own.exists()


def test_without_a_suitable_python_it_says_what_to_install(project):
    failed = attempt("scripts/serve", cwd=project, PYTHON="false")

    assert failed.returncode == 1
    assert "needs Python 3.11 or later" in failed.stderr
    assert "apt install python3" in failed.stderr
