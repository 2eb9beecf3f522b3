"""Follows the README in a fresh copy of the working tree."""

import re

import pytest

from tests.setup.support import blocks, copy_working_tree, needs, run
from tests.support.server import ROOT, Server

README = (ROOT / "README.md").read_text()
WALK = re.search(r"(?ms)^## From the first start.*?(?=^## )", README)[0]
DEFAULT_URL = "http://127.0.0.1:8000"

pytestmark = needs("cc")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_working_tree(tmp_path_factory.mktemp("readme") / "a checkout")


@pytest.fixture(scope="module")
def server(checkout):
    first_command = blocks(README, "sh")[0].split()[0]
    # Installs here, where a slow download has more time than a server's start.
    # Most modules of the libraries are never imported, so compiling them is wasted.
    run(first_command, "--help", cwd=checkout, PIP_COMPILE="0")
    # The harness adds the word "serve", which the shell takes as $0.
    command = ["sh", "-c", f'exec {first_command} "$@"']
    with Server(checkout.parent, command, checkout, languages="python") as started:
        yield started


@needs("curl")
def test_the_walk_prints_what_the_readme_shows(checkout, server):
    script = "".join(blocks(WALK, "sh"))
    assert re.findall(r"https?://[^/\s]+", script) == [DEFAULT_URL]

    printed = run(
        *("bash", "-euc", script.replace(DEFAULT_URL, server.url)),
        cwd=checkout,
        GRIDJUDGE_DATA_DIR=server.data_dir,
        no_proxy="127.0.0.1",
    )

    shown = [map(re.escape, block.strip().split("…")) for block in blocks(WALK, "text")]
    assert re.fullmatch(r"\s*".join(".*".join(parts) for parts in shown), printed.stdout)
    assert printed.stderr == ""
    assert server.admin.get("/submissions/1").json()["verdict"] == "AC"


def test_the_api_page_lists_exactly_the_routes_that_are_served(server):
    paths = server.admin.get(f"{server.url}/openapi.json").json()["paths"]
    served = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods
    }

    listed = re.findall(
        r"(?m)^\| `([A-Z]+ /\S*)` \|",
        "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md")),
    )

    # A route that is served both with and without its course is listed once, without.
    twins = {each.replace(" /", " /courses/{course}/", 1) for each in served}
    assert set(listed) == served - twins | {"GET /openapi.json"}


def test_a_signal_to_the_script_stops_the_judge_and_a_restart_installs_nothing(server):
    server.stop()
    assert server.process.returncode == 0

    server.start()

    assert "Installing" not in server.log
    assert server.admin.get("/me").json()["username"] == "admin"
