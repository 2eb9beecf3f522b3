from contextlib import ExitStack

import pytest

from tests.support.in_process import InProcessServer
from tests.support.providers import CasProvider, OidcProvider
from tests.web.sign_on.support import PUBLIC_URL


@pytest.fixture(scope="module")
def providers():
    with OidcProvider() as oidc, CasProvider() as cas:
        yield {"oidc": oidc, "cas": cas}


@pytest.fixture(autouse=True)
def _mended(providers):
    yield
    for each in providers.values():
        each.mend()


@pytest.fixture(params=["oidc", "cas"])
def provider(request, providers):
    return providers[request.param]


@pytest.fixture
def oidc(providers):
    return providers["oidc"]


@pytest.fixture
def cas(providers):
    return providers["cas"]


@pytest.fixture(scope="module")
def judge_with(providers, tmp_path_factory):
    """`judge_with(**settings)` starts a judge that has both providers."""
    with ExitStack() as stack:

        def start(**changed):
            settings = {"public_url": PUBLIC_URL}
            for each in providers.values():
                settings |= each.settings(PUBLIC_URL)
            server = InProcessServer(tmp_path_factory.mktemp("judge"), **settings | changed)
            return stack.enter_context(server)

        yield start


@pytest.fixture(scope="module")
def judge(judge_with):
    return judge_with()
