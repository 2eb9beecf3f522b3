"""gridjudge solve."""

import pytest

from tests.support.programs import CLASSIC_MAP, SLUG, corridor, zipped
from tests.support.server import run_command


def test_standard_input_needs_no_database_and_notes_stay_out_of_the_answers(tmp_path):
    result = run_command("solve", SLUG, stdin=CLASSIC_MAP.encode("utf-16"), data_dir=tmp_path / "d")
    assert (result.returncode, result.stdout) == (0, b"8\n")
    assert b"UTF-16" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_zip(tmp_path):
    (tmp_path / "maps.zip").write_bytes(zipped({"1.txt": corridor(3), "2.txt": corridor(4)}))
    assert run_command("solve", SLUG, tmp_path / "maps.zip").stdout == b"3\n4\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([SLUG], b"standard input, line 3"), (["nope"], b"battle-city"), ([SLUG, "nope"], b"be read")],
)
def test_a_refusal_prints_no_answer(arguments, cause):
    result = run_command("solve", *arguments, stdin=b"2 2\nYT\nE\n0 0\n")
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr.startswith(b"gridjudge: ")
    assert cause in result.stderr
