"""The textbook problems in benchmarks/packages are sound."""

from pathlib import Path

import pytest

from app.packages.package import read_package
from app.packages.unpacking import unpack_path
from app.packages.verifying import Status, verify
from app.packages.workbench import Workbench

CORPUS = Path(__file__).parents[2] / "benchmarks/packages"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def workbench(bench):
    return Workbench(bench.host, {})


@pytest.mark.parametrize("name", sorted(path.parent.name for path in CORPUS.glob("*/problem.yaml")))
def test_a_package_passes_every_check(name, workbench, spool, notes):
    package = read_package(unpack_path(CORPUS / name, spool, notes), notes)
    assert (notes, package.time_limit_ms, package.lacks_full_score) == ([], 1000, False)
    assert [each for each in verify(package, workbench) if each.status is not Status.PASSED] == []
