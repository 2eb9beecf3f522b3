"""What scripts/test counts as installed, which tests it runs, and what becomes of a skip."""

import os
import re
import shutil
import sys

import pytest

from scripts import system_packages
from tests.setup.support import attempt, run
from tests.support.server import ROOT


def put_on_path(monkeypatch, program):
    program.parent.mkdir(exist_ok=True)
    program.touch(mode=0o755)
    monkeypatch.setenv("PATH", str(program.parent))


@pytest.mark.parametrize(("uid", "usable"), [(0, False), (1000, True)])
def test_a_tool_in_a_private_folder_is_of_no_use_to_root(uid, usable, tmp_path, monkeypatch):
    tmp_path.chmod(0o700)
    put_on_path(monkeypatch, tmp_path / "bin/some-compiler")
    monkeypatch.setattr(os, "geteuid", lambda: uid)

    assert bool(system_packages.find_usable("some-compiler")) is usable


def test_a_shim_is_not_a_tool(tmp_path, monkeypatch):
    put_on_path(monkeypatch, tmp_path / "shims/some-compiler")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)

    assert system_packages.find_usable("some-compiler") is None


def test_it_names_what_it_may_not_install(tmp_path, monkeypatch, capsys):
    put_on_path(monkeypatch, tmp_path / "apt-get")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(system_packages, "missing_packages", lambda: ["pypy3", "rustc"])
    monkeypatch.setattr(system_packages, "missing_proxies", list)

    system_packages.main()

    printed = capsys.readouterr()
    assert printed.out == "pypy3 rustc\n"
    assert "Cannot install pypy3 rustc: that takes root" in printed.err


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 1)])
def test_a_skip_fails_only_in_ci(ci, status, tmp_path):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    (tmp_path / "test_one.py").write_text(
        "import pytest\ndef test_one(): pytest.skip('rustc is not installed.')\n"
    )
    variables = {"CI": ci, "PYTHONPATH": ROOT, "PYTEST_ADDOPTS": "-ra"}

    done = attempt(sys.executable, "-m", "pytest", cwd=tmp_path, **variables)

    assert done.returncode == status
    assert "rustc is not installed." in done.stdout


def collect(*arguments):
    """The ids of the tests that pytest would run, and how many it found."""
    command = (sys.executable, "-m", "pytest", "--collect-only", "--quiet", *arguments)
    printed = run(*command, cwd=ROOT, PYTEST_ADDOPTS="").stdout
    found = re.search(r"(?m)^(?:\d+/)?(\d+) tests? collected", printed)[1]
    return re.findall(r"(?m)^tests/\S+\.py::.*$", printed), int(found)


def test_no_test_is_left_out_by_default():
    written = {
        (str(path.relative_to(ROOT)), name)
        for path in (ROOT / "tests").rglob("*.py")
        if path.name != "cas_server.py"  # its library asks for a method named test_password
        for name in re.findall(r"(?m)^ *(?:async )?def (test_\w+)\(", path.read_text())
    }

    selected, found = collect()

    assert len(selected) == found
    functions = [each.partition("[")[0].split("::") for each in selected]
    assert {(parts[0], parts[-1]) for parts in functions} == written


@pytest.mark.parametrize("script", ["scripts/test", ".ci/run"])
def test_the_scripts_select_no_tests(script):
    text = (ROOT / script).read_text().replace("-m pytest", "")

    assert re.findall(r" -[km]\b|--deselect|--ignore|PYTEST_ADDOPTS|\btests/", text) == []


def test_slow_tests_are_left_out_only_on_request():
    module = "tests/cli/test_users.py"

    usual, found = collect(module)

    assert collect(module, "--thorough") == (usual, found)
    assert set() < set(collect(module, "-m", "not slow")[0]) < set(usual)
