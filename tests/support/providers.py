"""Sign-on providers that others wrote, on loopback, behind a switch that makes them misbehave."""

import re
import threading
from io import BytesIO
from operator import attrgetter
from urllib.parse import urlsplit

import httpx
from werkzeug import Request, Response
from werkzeug.serving import make_server

from tests.support import cas_server
from tests.support.server import PATIENCE_SECONDS
from tests.web.support import Document

# The providers' pages name style sheets and scripts on other sites, which no test may fetch.
OTHER_FILES = re.compile(rb"<(?:link|img)\b[^>]*>|<script\b.*?</script>", re.S)


class Provider:
    """`faults` maps the end of a path to a function that gets the real answer and gives another."""

    def __init__(self, application):
        self._application, self.faults, self.requests = application, {}, []
        self.released, self.hanging = threading.Event(), []
        self._server = make_server("127.0.0.1", 0, self._serve, threaded=True)
        # To a browser, this is another site than the judge's 127.0.0.1.
        self.url = f"http://localhost:{self._server.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=PATIENCE_SECONDS)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self._server.shutdown()
        self.http.close()

    def mend(self):
        self.released.set()
        self.released = threading.Event()
        for each in (self.faults, self.requests, self.hanging, self.http.cookies):
            each.clear()

    def hang(self, response):
        self.hanging.append(response)
        self.released.wait(PATIENCE_SECONDS)
        return response

    def _serve(self, environ, start_response):
        request = Request(environ)
        if request.path == "/favicon.ico":
            return Response(status=204)(environ, start_response)
        body = request.get_data()
        self.requests.append((request.path, body.decode()))
        environ["wsgi.input"] = BytesIO(body)
        response = Response.from_app(self._application, environ, buffered=True)
        if response.mimetype == "text/html":
            response.set_data(OTHER_FILES.sub(b"", response.get_data()))
        for ending, fault in list(self.faults.items()):
            if request.path.endswith(ending):
                response = fault(response)
        return response(environ, start_response)


class OidcProvider(Provider):
    protocol, validation = "oidc", "/oauth2/token"

    def __init__(self):
        import oidc_provider_mock
        from flask import Flask

        _fit_mock_to_authlib()
        application = Flask("oidc_provider_mock")
        oidc_provider_mock.init_app(
            application, require_client_registration=True, require_nonce=True
        )
        # Without the debugger that it is wrapped in.
        application.wsgi_app = application.wsgi_app.app
        super().__init__(application)

    def settings(self, public_url):
        wanted = {"redirect_uris": [f"{public_url}/sign-on/oidc/callback"]}
        client = self.http.post("/oauth2/clients", json=wanted).json()
        return {
            "oidc_issuer": self.url,
            "oidc_client_id": client["client_id"],
            "oidc_client_secret": client["client_secret"],
        }

    def add(self, subject, **claims):
        self.http.put(f"/users/{subject}", json=claims).raise_for_status()
        return subject

    def add_student(self, name):
        return self.add(f"subject-{name}", preferred_username=name)

    def log_in(self, url, subject):
        """Returns where it sends the browser back to."""
        return _local(self.http.post(url, data={"sub": subject}))


class CasProvider(Provider):
    protocol, validation = "cas", "/serviceValidate"

    def __init__(self):
        super().__init__(cas_server.application())

    def settings(self, public_url):
        return {"cas_url": self.url + cas_server.PATH}

    def add(self, subject, **attributes):
        cas_server.PEOPLE[subject.lower()] = attributes
        return subject

    add_student = add

    def log_in(self, url, subject):
        self.http.cookies.clear()
        hidden = Document(self.http.get(url)).find("input", type="hidden")
        form = {each["name"]: each.get("value", "") for each in hidden}
        typed = {"username": subject, "password": cas_server.PASSWORD}
        return _local(self.http.post(url, data=form | typed))


def _local(response):
    assert response.is_redirect, response.text
    address = urlsplit(response.headers["location"])
    return f"{address.path}?{address.query}"


def _fit_mock_to_authlib():
    """The mock's last release for Python 3.11 uses names that Authlib has since dropped."""
    from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
    from oidc_provider_mock._app import OpenIDCode

    for name in ("redirect_uri", "data", "scope"):
        if not hasattr(FlaskOAuth2Request, name):
            setattr(FlaskOAuth2Request, name, property(attrgetter(f"payload.{name}")))
    OpenIDCode.get_client_claims = lambda self, _: {"iss": self.get_jwt_config(None)["iss"]}
    OpenIDCode.resolve_client_private_key = lambda self, _: self.get_jwt_config(None)["key"]
