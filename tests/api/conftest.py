"""Servers for the API's tests, on SQLite and on PostgreSQL.

TEST_DATABASES=postgresql, or sqlite, or both with a comma, chooses for every module.
"""

import os
import re
from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.databases import BOTH, SQLITE
from tests.support.in_process import InProcessServer
from tests.support.server import Server
from tests.support.term import running_term

# The modules whose queries differ most between the databases. They run on both.
ON_BOTH = re.compile(
    "account|assignment|changing_problems|gradebook|history|odd_input|operations|package"
    "|password|quota|roster|submitting|trial|courses|marking|random_terms"
)


def pytest_generate_tests(metafunc):
    if "database_kind" in metafunc.fixturenames:
        usual = BOTH if ON_BOTH.search(metafunc.definition.path.stem) else [SQLITE]
        kinds = os.environ.get("TEST_DATABASES", "").replace(",", " ").split() or usual
        metafunc.parametrize("database_kind", kinds, indirect=True, scope="module")


@pytest.fixture(scope="module")
def database_kind(request):
    """A module that starts a server of its own passes this as `database`."""
    return request.param


@pytest.fixture(scope="session")
def shared_server_on(tmp_path_factory):
    with ExitStack() as servers:

        @cache
        def start(kind):
            return servers.enter_context(Server(tmp_path_factory.mktemp("shared"), database=kind))

        yield start


@pytest.fixture(scope="module")
def shared_process(shared_server_on, database_kind):
    """Shared by all, so its cases and limits must stay as they are."""
    return shared_server_on(database_kind)


@pytest.fixture(scope="module")
def own_process(tmp_path_factory, database_kind):
    """For a module that changes cases or limits."""
    with Server(tmp_path_factory.mktemp("own"), database=database_kind, languages="c") as server:
        yield server


@pytest.fixture(scope="module")
def in_process_server(tmp_path_factory, database_kind):
    """The module's own. It judges nothing."""
    with InProcessServer(tmp_path_factory.mktemp("in-process"), database_kind) as server:
        yield server


@pytest.fixture(scope="module")
def server(request, database_kind):
    """`shared_process`, unless the module is marked `in_process`."""
    in_process = request.node.get_closest_marker("in_process")
    return request.getfixturevalue("in_process_server" if in_process else "shared_process")


@pytest.fixture(scope="module")
def own_server(request, database_kind):
    """`own_process`, unless the module is marked `in_process`."""
    in_process = request.node.get_closest_marker("in_process")
    return request.getfixturevalue("in_process_server" if in_process else "own_process")


@pytest.fixture
def student(server):
    return server.new_user()


@pytest.fixture
def term(in_process_server, monkeypatch):
    with running_term(in_process_server, monkeypatch) as running:
        yield running
