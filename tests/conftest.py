import os

import pytest
from hypothesis import settings

from app.sandbox import SandboxHost, SandboxUnavailableError
from tests.support.judging import Bench
from tests.support.selection import THOROUGH, BySharedServers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the slow variants")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("thorough"):
        config.hook.pytest_deselected(
            items=[each for each in items if THOROUGH.search(each.nodeid)]
        )
        items[:] = [each for each in items if not THOROUGH.search(each.nodeid)]


def pytest_xdist_make_scheduler(config, log):
    return BySharedServers(config, log)


def _fail_skip_in_ci(report):
    """There, a skip means that something was not installed."""
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    if in_ci and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))


@pytest.fixture(scope="session")
def bench():
    try:
        host = SandboxHost(uid_when_root=60999)
    except SandboxUnavailableError as error:
        pytest.skip(str(error))
    bench = Bench(host)
    yield bench
    bench.cache.close()
    host.close()
