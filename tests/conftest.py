import os

import pytest
from hypothesis import settings

from app.sandbox import SandboxHost, SandboxUnavailableError
from tests.support.judging import Bench
from tests.support.scheduling import BySharedServers, put_long_groups_first

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="changes nothing: every test runs")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    put_long_groups_first(items)


def pytest_xdist_make_scheduler(config, log):
    # xdist would reorder the groups by their number of tests alone.
    config.option.loadscopereorder = False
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
