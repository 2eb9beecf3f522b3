"""One server for each database, shared by these modules. Each test uses a slug of its own."""

import itertools
from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.server import Server

_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def importing_server_on(tmp_path_factory):
    with ExitStack() as servers:

        @cache
        def start(kind):
            folder = tmp_path_factory.mktemp("importing")
            return servers.enter_context(Server(folder, database=kind, languages="c,python"))

        yield start


@pytest.fixture(scope="module")
def server(importing_server_on, database_kind):
    return importing_server_on(database_kind)


@pytest.fixture
def admin(server):
    return server.admin


@pytest.fixture
def slug():
    return f"sums-{next(_numbers)}"
