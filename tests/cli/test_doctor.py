"""gridjudge doctor."""

import re

from tests.support.server import run_command


def test_it_names_the_isolation_and_the_languages(tmp_path):
    result = run_command("doctor", data_dir=tmp_path / "data", languages="c")
    assert result.returncode == 0
    for row in (rb"ok +seccomp", rb"ok +(Landlock|bubblewrap)", rb"ok +c +C"):
        assert re.search(row, result.stdout)
    assert list(tmp_path.iterdir()) == []


def test_it_says_how_to_mend_a_missing_sandbox(tmp_path):
    result = run_command("doctor", data_dir=tmp_path / "data", runtime_dir=tmp_path / "missing")
    assert result.returncode == 1
    assert b"Set GRIDJUDGE_RUNTIME_DIR" in result.stdout
