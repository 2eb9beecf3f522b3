import pytest

from tests.support.islands import EIGHT_DIRECTIONS, write_islands
from tests.support.server import Server
from tests.web.support import new_reader

WEAK_CASES = """
from app.domain.cases import Visibility
from app.domain.grid import GridMap
from app.problems.authoring import CasePlan

CASES = [CasePlan("one-cell", Visibility.HIDDEN, lambda rng: [GridMap(("#",))])]
"""


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    """A server whose problems may be changed.

    Islands has one weak case, and an "accepted" example that joins land at corners.
    """
    folder = tmp_path_factory.mktemp("workshop")
    changes = {
        "islands/islands/cases.py": WEAK_CASES,
        "islands/submissions/accepted/corners.c": EIGHT_DIRECTIONS,
    }
    write_islands(folder / "problems", changes)
    with Server(folder, languages="c,python", problems_dir=folder / "problems") as server:
        yield server


@pytest.fixture(scope="session")
def author(workshop):
    reader = new_reader(workshop, "instructor")
    yield reader
    reader.close()
