from contextlib import closing

import pytest

from app.services.operations import startup
from app.settings import Settings
from tests.support.databases import BOTH, empty_database


@pytest.fixture(params=BOTH)
def settings(request, tmp_path):
    return Settings(data_dir=tmp_path / "data", database_url=empty_database(request.param))


@pytest.fixture
def database(settings):
    with closing(startup.open_database(settings)) as database:
        yield database
