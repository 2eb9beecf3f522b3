import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by all, so its cases and limits must stay as they are."""
    with Server(tmp_path_factory.mktemp("shared")) as server:
        yield server


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    """For a module that changes cases or limits."""
    with Server(tmp_path_factory.mktemp("own"), languages="c") as server:
        yield server


@pytest.fixture
def student(server):
    return server.new_user()
