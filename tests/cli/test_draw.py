"""gridjudge draw."""

from xml.etree import ElementTree

import pytest

from tests.support.programs import CLASSIC_MAP, SLUG
from tests.support.server import run_command

TWO_MAPS = b"2 2\nYS\nST\n" + CLASSIC_MAP.encode()


def test_every_map_is_drawn_without_a_route_colour_or_database(tmp_path):
    result = run_command("draw", SLUG, stdin=TWO_MAPS, data_dir=tmp_path / "data")
    text = result.stdout.decode()
    assert result.returncode == 0
    assert text.index("1  Y S") < text.index("1  Y B E B")
    assert "Route" not in text
    assert "\x1b" not in text
    assert list(tmp_path.iterdir()) == []


def test_one_map_of_a_file_with_its_route_in_chinese(tmp_path):
    (tmp_path / "maps.txt").write_bytes(TWO_MAPS)
    result = run_command("draw", SLUG, tmp_path / "maps.txt", "--map=2", "--route", "--lang=zh")
    assert "共 8 步" in result.stdout.decode()
    assert result.stdout.count(b"M = ") == 1


def test_svg():
    result = run_command("draw", SLUG, "--svg", stdin=CLASSIC_MAP.encode())
    assert ElementTree.fromstring(result.stdout).tag.endswith("svg")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([SLUG, "--svg"], b"Choose one with --map"),
        ([SLUG, "--map=3"], b"has 2 maps"),
        ([SLUG, "--lang=fr"], b"en or zh"),
        (["nope"], b"battle-city"),
    ],
)
def test_a_refusal_draws_nothing(arguments, cause):
    result = run_command("draw", *arguments, stdin=TWO_MAPS)
    assert (result.returncode, result.stdout) == (1, b"")
    assert cause in result.stderr
