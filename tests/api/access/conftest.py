import pytest


@pytest.fixture(scope="module")
def callers(own_server):
    return own_server.client(), own_server.new_user(), own_server.new_user(), own_server.admin
