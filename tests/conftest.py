import os

import pytest
from hypothesis import settings

from app.sandbox import SandboxHost, SandboxUnavailableError
from tests.support.judging import Bench

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skipped test is a failure: it means that something was not installed."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def bench():
    try:
        host = SandboxHost(uid_when_root=60999)
    except SandboxUnavailableError as error:
        pytest.skip(str(error))
    yield Bench(host)
    host.close()
