from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.in_process import InProcessServer
from tests.support.server import PATIENCE_SECONDS, Server
from tests.web.support import CHROMIUM, Reader, new_reader

SITE_SETTINGS = {"languages": "c,python", "time_zone": "Asia/Shanghai"}
REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`));
"""


@pytest.fixture(scope="session")
def site_process(tmp_path_factory):
    """Shared by all, so its bundled problems must stay as they are, and visible."""
    with Server(tmp_path_factory.mktemp("site"), **SITE_SETTINGS) as server:
        yield server


@pytest.fixture(scope="module")
def site(request, tmp_path_factory):
    """`site_process`, unless the module is marked `in_process`."""
    if request.node.get_closest_marker("in_process"):
        with InProcessServer(tmp_path_factory.mktemp("in-process"), **SITE_SETTINGS) as server:
            yield server
    else:
        yield request.getfixturevalue("site_process")


@pytest.fixture
def anonymous(site):
    with Reader(site) as reader:
        yield reader


@pytest.fixture
def student(site):
    reader = new_reader(site)
    yield reader
    reader.close()


@pytest.fixture(scope="module")
def instructor(site):
    reader = new_reader(site, "instructor")
    yield reader
    reader.close()


@pytest.fixture(scope="module")
def readers(site, instructor):
    """For access tables: anonymous, the student who owns things, another, an instructor."""
    own = Reader(site), new_reader(site), new_reader(site)
    yield *own, instructor
    for reader in own:
        reader.close()


# Not for the session: Playwright keeps an event loop running, which other tests would trip over.
@pytest.fixture(scope="module")
def chromium():
    if not Path(CHROMIUM).exists():
        pytest.skip(f"{CHROMIUM} is not installed.")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def browse(chromium):
    """`browse(reader, **options)` opens a tab with the reader's login, if any.

    The test fails on any script error, console error or breach of the content security policy.
    """
    faults, contexts = [], []

    def note(message):
        # Chromium also logs each refused form, which is an answer like any other.
        is_refusal = any(f"status of {code}" in message.text for code in (409, 422, 429))
        # A script's request may also meet an ended session or a cut network.
        is_handled = "part=true" in message.location["url"] and any(
            cause in message.text for cause in ("status of 401", "status of 403", "DISCONNECTED")
        )
        if message.type == "error" and not (is_refusal or is_handled):
            faults.append(f"{message.text} ({message.location['url']})")

    def open_tab(reader, **options):
        url = str(reader.base_url)
        context = chromium.new_context(base_url=url, **{"locale": "en-GB", **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000 / 2)
        context.add_cookies(
            [{"name": name, "value": value, "url": url} for name, value in reader.cookies.items()]
        )
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        return context.new_page()

    yield open_tab
    met = list(faults)
    for context in contexts:
        _close(context)
    assert met == []


def _close(context):
    """Chromium may never close a tab that is going to another page, so each is parked first."""
    for page in context.pages:
        with suppress(Error):
            page.goto("about:blank", timeout=3000)
    context.close()
