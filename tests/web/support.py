"""Visits pages as a browser without scripts would, and as Chromium does."""

from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from urllib.parse import urlsplit

import httpx

from tests.support.programs import SLUG
from tests.support.server import PATIENCE_SECONDS

CHROMIUM = "/usr/bin/chromium"
# Markup that would show as an element with this id if it were not escaped.
MARKUP = '"\'></textarea></pre></title><img id="injected" src=x>'


class Document(HTMLParser):
    """A page's elements as (tag, attributes), and its text."""

    def __init__(self, response):
        super().__init__()
        self.elements, self._texts = [], []
        self.feed(response.text)
        self.text = "".join(self._texts)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._texts.append(data)

    def find(self, tag=None, **wanted):
        return [
            attributes
            for name, attributes in self.elements
            if tag in (None, name) and wanted.items() <= attributes.items()
        ]

    def value_of(self, name):
        return self.find("input", name=name)[0]["value"]


class Reader(httpx.Client):
    """Keeps cookies, and follows no redirect unless asked. `api` is the same user's API client."""

    def __init__(self, server, api=None, password=None):
        super().__init__(
            base_url=server.url,
            headers={"Accept": "text/html"},
            timeout=PATIENCE_SECONDS,
            transport=server.transport,
            trust_env=False,
        )
        self.api, self.password = api, password
        self.username = api.username if api else None

    def page(self, path, status=200, **request):
        response = self.get(path, **request)
        assert response.status_code == status, Document(response).text
        return Document(response)

    def csrf_token(self):
        # Error pages have one too, and this one is the same for everybody.
        return self.page("/no-such-page", 404).value_of("csrf_token")

    def send_form(self, path, data=None, **request):
        return self.post(path, data={"csrf_token": self.csrf_token(), **(data or {})}, **request)

    def log_in(self):
        response = self.send_form("/login", {"username": self.username, "password": self.password})
        assert response.status_code == 303, Document(response).text
        return self


def new_reader(server, role="student"):
    """A new account, logged in."""
    api = server.new_user(role)
    response = server.admin.post(f"/users/{api.username}/password-reset")
    assert response.is_success, response.text
    return Reader(server, api, response.json()["password"]).log_in()


def submitted(reader, slug, data=None, **request):
    """Posts the problem page's form. Returns the submission's address once it has a verdict."""
    response = reader.send_form(f"/problems/{slug}", data, **request)
    assert response.status_code == 303, Document(response).text
    address = response.headers["location"]
    reader.api.verdict_of(address.rpartition("/")[2])
    return address


def assign(server, reader, **fields):
    """An open assignment that only this reader has, through a section of their own."""
    section, now = f"section of {reader.username}", datetime.now(UTC)
    server.admin.patch(f"/users/{reader.username}", json={"section": section}).raise_for_status()
    usual = {
        "slug": f"for-{reader.username}",
        "title": "Week 3",
        "problems": [SLUG],
        "sections": [section],
        "opens_at": (now - timedelta(days=9)).isoformat(),
        "due_at": (now + timedelta(days=1)).isoformat(),
    }
    response = server.admin.post("/assignments", json=usual | fields)
    assert response.status_code == 201, response.text
    return response.json()


def assert_stays_text(response):
    """For a page that shows `MARKUP` somewhere."""
    document = Document(response)
    assert "injected" in response.text
    assert not document.find(id="injected")


def assert_page_access(readers, route, statuses, data=None, **request):
    """`readers` are anonymous, the owning student, another student and an instructor.

    A row says LOGIN for a redirect to the login page, and 303 for any other redirect.
    """
    method, path = route.split()
    for reader, expected in zip(readers, statuses, strict=True):
        if method == "POST":
            forged = reader.post(path, data=data, **request)
            # A course that the reader is not in is missing before the form is read.
            refusals = {403, 404} if expected == 404 and path.startswith("/courses/") else {403}
            assert _outcome(forged) in (
                {LOGIN} if expected == LOGIN and not reader.api else refusals
            )
            response = reader.send_form(path, data, **request)
        else:
            response = reader.get(path, **request)
        assert _outcome(response) == expected, (reader.username, response.text[-2000:])
        assert "frame-ancestors 'none'" in response.headers["content-security-policy"]
        assert response.headers["x-content-type-options"] == "nosniff"
        assert response.headers["cache-control"] in ("no-store", "no-cache")
        if response.status_code >= 400:
            assert response.headers["content-type"].startswith("text/html")


LOGIN = "login"


def _outcome(response):
    to_login = urlsplit(response.headers.get("location", "")).path == "/login"
    return LOGIN if to_login else response.status_code
