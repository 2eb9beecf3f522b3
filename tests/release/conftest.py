import pytest

from tests.release.releases import RELEASED_COMMITS, released_checkout


@pytest.fixture(scope="session", params=RELEASED_COMMITS, ids=lambda commit: commit[:7])
def release(request):
    """The folder that holds a released commit's code."""
    return released_checkout(request.param)
