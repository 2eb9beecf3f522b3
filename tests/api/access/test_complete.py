"""Each module beside this one has a table, ACCESS. Together they name every route."""

from importlib import import_module
from pathlib import Path

import pytest

pytestmark = pytest.mark.in_process


def test_every_route_has_a_row(server):
    names = {path.stem for path in Path(__file__).parent.glob("test_*.py")} - {"test_complete"}
    rows = {row for name in names for row in import_module(f"tests.api.access.{name}").ACCESS}
    paths = server.admin.get(f"{server.url}/openapi.json").json()["paths"]

    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == rows
