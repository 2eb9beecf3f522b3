"""An LMS on loopback: an LTI 1.3 platform built on `lti1p3platform`, which we did not write.

The library makes the login URL, the signed launch, the deep linking request and the key set. It
checks the tool's deep linking response and client assertion, issues access tokens, and checks them
for its AGS and NRPS handlers. This file stands in for what it lacks or gets wrong:

- HTTP, pages and storage. Its own launch page needs `pkg_resources`.
- Paging. It puts the next page into the body, not into a `Link` header, cannot count from a page
  number that is text, and wraps the list of line items in an object.
- Checking a score. These are Moodle's rules: the user must be a student here, and the timestamp
  must be in a later second than the last.
- Checking each request's scope and media type, and the audience of a client assertion.
- Dynamic registration.
"""

import json
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape, unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import jwt
from jwcrypto.jwk import JWK
from lti1p3platform import exceptions
from lti1p3platform.constants import LTI_1P3_ACCESS_TOKEN_SCOPES
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
AGS_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
NRPS_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
AGS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
LEARNER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"
INSTRUCTOR = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
ASSISTANT = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
LONGEST_HANG_SECONDS = 120
# By the names that `refuse`, `fail`, `hang` and `requests` use.
ENDPOINTS = {
    "course": r"/courses/([^/]+)",
    "frame": r"/links/([^/]+)",
    "start": r"/links/([^/]+)/start",
    "auth": r"/auth",
    "deep_link_return": r"/courses/([^/]+)/chosen",
    "jwks": r"/jwks",
    "token": r"/token",
    "members": r"/courses/([^/]+)/members",
    "line_items": r"/courses/([^/]+)/line_items",
    "line_item": r"/line_items/([^/]+)",
    "scores": r"/line_items/([^/]+)/scores",
    "configuration": r"/.well-known/openid-configuration",
    "register": r"/register",
}


@cache
def key_pair(name):
    """The private and the public key as PEM. Making one is slow, so a name keeps its pair."""
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


@dataclass
class Link:
    id: str
    course: str
    title: str
    custom: dict = field(default_factory=dict)
    # The id of its column in the gradebook.
    line_item: str | None = None
    url: str | None = None
    # Whether it asks the tool for a deep link.
    chooses: bool = False


@dataclass
class Answer:
    status: int = 200
    # Text is sent as a page, and anything else as JSON.
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Fault:
    # None hangs.
    answer: Answer | None
    times: float
    # Given the request: whether it is meant.
    when: object
    released: threading.Event = field(default_factory=threading.Event)


class Platform:
    """`tool` is a test server. On `localhost`, a browser takes it for another site than the tool.

    with Platform(server) as lms:
        server.admin.post("/lti/platforms", json=lms.registration)
        lms.launch(client, lms.enrol("ada", LEARNER, name="Ada"), lms.add_link("Homework"))
    """

    def __init__(self, tool, host="localhost", client_id="tool-7", deployment_id="deployment-1"):
        self.tool, self.client_id, self.deployment_id = tool, client_id, deployment_id
        self._http = _HttpServer(("127.0.0.1", 0), _Handler)
        self._http.platform = self
        self.url = self.issuer = f"http://{host}:{self._http.server_port}"
        # The name of the key pair that it publishes and signs with. Another name rotates it.
        self.key = "platform"
        # Seconds that each of the tool's calls takes.
        self.delay = 0
        self.page_size = 50
        self.checks_timestamps = True
        self.lets_tool_add_line_items = True
        # By course and user id, as NRPS lists them.
        self.members = defaultdict(dict)
        self.links, self.line_items = {}, {}
        # By line item and user id: every score that was accepted, in order.
        self.scores = defaultdict(list)
        # What came back from deep linking, and from dynamic registration.
        self.content_items, self.registered_tools = [], []
        self.registration_token = "one-registration"
        self.requests = defaultdict(list)
        self._faults = defaultdict(list)
        self._revoked, self._tokens = set(), []
        self._lock = threading.RLock()

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.mend()
        self.stop()

    def stop(self):
        """From now on, connections are refused."""
        self._http.shutdown()
        self._http.server_close()

    @property
    def registration(self):
        """The body of `POST /lti/platforms`."""
        return {
            "issuer": self.issuer,
            "client_id": self.client_id,
            "deployment_ids": [self.deployment_id],
            "auth_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "jwks_url": f"{self.url}/jwks",
        }

    @property
    def registration_query(self):
        """What an administrator's browser brings to the tool for a dynamic registration."""
        return {
            "openid_configuration": self.url + ENDPOINTS["configuration"],
            "registration_token": self.registration_token,
        }

    # Courses

    def enrol(self, user_id, *roles, course="algorithms", **claims):
        """Returns the id. `claims` go into launches and the roster: `name`, `email` and so on."""
        self.members[course][user_id] = {"user_id": user_id, "roles": [*roles] or [LEARNER]}
        self.members[course][user_id] |= claims
        return user_id

    def add_link(self, title="Homework", *, course="algorithms", graded=False, **details):
        """`details` are a `Link`'s `custom`, `url` or `chooses`."""
        link = Link(f"link-{len(self.links) + 1}", course, title, **details)
        self.links[link.id] = link
        if graded:
            column = {"label": title, "scoreMaximum": 100, "resourceLinkId": link.id}
            link.line_item = self.add_line_item(course, column)
        return link

    def add_line_item(self, course, line_item):
        with self._lock:
            number = str(max(map(int, self.line_items), default=0) + 1)
            # With a query, like Moodle's.
            url = f"{self.url}/line_items/{number}?type_id=3"
            self.line_items[number] = line_item | {"id": url, "course": course}
            return number

    def grade(self, line_item, user_id):
        """What the gradebook shows: the score and its maximum, or None."""
        last = (self.scores.get((line_item, user_id)) or [{}])[-1]
        if last.get("gradingProgress") == "FullyGraded" and "scoreGiven" in last:
            return last["scoreGiven"], last["scoreMaximum"]
        return None

    def course_url(self, user_id, course="algorithms"):
        """A page with two links for each `Link`: TITLE frames the tool, "TITLE (new tab)" not."""
        return f"{self.url}/courses/{course}?{urlencode({'user': user_id})}"

    # Launches

    def login_url(self, user_id, link):
        """Where the browser is sent to begin a launch."""
        login = _Login(None, _Configuration(platform=self))
        login.set_lti_message_hint(hint=link.id)
        return login.set_launch_url(link.url).prepare_preflight_url(user_id)

    def launch_form(self, auth_url, changes=None, key=None):
        """The `id_token` and `state` for the tool's redirect to `auth_url`.

        `changes` replace claims, and None removes one. `key` names another pair to sign with.
        """
        query = dict(parse_qsl(urlsplit(str(auth_url)).query))
        form = self._signed_launch(query)
        token = form["id_token"]
        if changes or key:
            claims = jwt.decode(token, options={"verify_signature": False}) | (changes or {})
            token = Registration.encode_and_sign(
                {name: value for name, value in claims.items() if value is not None},
                key_pair(key or self.key)[0],
                jwt.get_unverified_header(token),
            )
        return {"id_token": token, "state": form["state"]}

    def launch(self, client, user_id, link, changes=None, key=None):
        """Does what a browser would, with an httpx client. Returns the answer to the launch."""
        sent_on = client.get(self.login_url(user_id, link), follow_redirects=False)
        assert sent_on.has_redirect_location, sent_on.text
        form = self.launch_form(sent_on.headers["location"], changes, key)
        return client.post(f"{self.tool.url}/lti/launch", data=form, follow_redirects=False)

    def take_deep_links(self, page):
        """Sends the form on the tool's page, as a browser would. Returns the new `Link`s."""
        action = unescape(re.search(rf'action="({re.escape(self.url)}[^"]*)"', page)[1])
        token = re.search(r'name="JWT"[^>]*value="([^"]+)"', page)[1]
        before = len(self.links)
        answer = httpx.post(action, data={"JWT": token}, trust_env=False)
        assert answer.status_code == 200, answer.text
        return list(self.links.values())[before:]

    # Faults

    def refuse(self, endpoint, status=403, body="Refused.", headers=None, times=None, when=None):
        """`when` is given each request, with its `json`, `get_data` and `headers`."""
        self._add_fault(endpoint, Answer(status, body, headers or {}), times, when)

    def fail(self, endpoint, times=None, when=None):
        self.refuse(endpoint, 500, "Something broke.", None, times, when)

    def hang(self, endpoint, times=None, when=None):
        """Until `mend`. Each request is then carried out, though its sender may have given up."""
        self._add_fault(endpoint, None, times, when)

    def mend(self, *endpoints):
        """With none, all."""
        with self._lock:
            for endpoint in endpoints or list(self._faults):
                for fault in self._faults.pop(endpoint, ()):
                    fault.released.set()

    def revoke_tokens(self):
        self._revoked.update(self._tokens)

    def _add_fault(self, endpoint, answer, times, when):
        assert endpoint in ENDPOINTS, endpoint
        with self._lock:
            self._faults[endpoint].append(Fault(answer, times or float("inf"), when))

    def _fault_for(self, endpoint, request):
        with self._lock:
            self.requests[endpoint].append(request)
            for fault in self._faults.get(endpoint, ()):
                if fault.times and (fault.when is None or fault.when(request)):
                    fault.times -= 1
                    return fault
        return None

    # Endpoints

    def answer(self, request):
        for endpoint, pattern in ENDPOINTS.items():
            if found := re.fullmatch(pattern, request.path):
                if fault := self._fault_for(endpoint, request):
                    if fault.answer:
                        return fault.answer
                    fault.released.wait(LONGEST_HANG_SECONDS)
                time.sleep(self.delay)
                try:
                    return getattr(self, f"_{endpoint}")(request, *found.groups())
                except exceptions.LtiServiceException as error:
                    return Answer(error.status_code, {"error": error.message})
                except (exceptions.LtiException, jwt.PyJWTError) as error:
                    return Answer(401, {"error": str(error)})
                except exceptions.PreflightRequestValidationException:
                    return Answer(400, "The authentication request is not valid.")
        return Answer(404, "No such page.")

    def _course(self, request, course):
        query = urlencode(request.get_data)
        items = [
            f'<li><a href="/links/{link.id}?{query}">{escape(link.title)}</a> '
            f'<a target="_blank" href="/links/{link.id}/start?{query}">'
            f"{escape(link.title)} (new tab)</a>"
            for link in self.links.values()
            if link.course == course
        ]
        grades = [
            f"<li>{escape(item['label'])}: {grade[0]:g} of {grade[1]:g}"
            for number, item in self.line_items.items()
            if (grade := self.grade(number, request.get_data["user"]))
        ]
        lists = f'<ul>{"".join(items)}</ul><ul id="grades">{"".join(grades)}</ul>'
        return Answer(body=f"<h1>{escape(course)}</h1>{lists}")

    def _frame(self, request, link_id):
        source = f"/links/{link_id}/start?{urlencode(request.get_data)}"
        return Answer(
            body=f'<iframe name="tool" width="1000" height="640" src="{source}"></iframe>'
        )

    def _start(self, request, link_id):
        """By POST, like Canvas and Moodle."""
        url, _, query = self.login_url(request.get_data["user"], self.links[link_id]).partition("?")
        return _posting_page(url, dict(parse_qsl(query)))

    def _auth(self, request):
        form = self._signed_launch(request.get_data or request.form_data)
        return _posting_page(form.pop("launch_url"), form)

    def _signed_launch(self, query):
        assert query["redirect_uri"] == f"{self.tool.url}/lti/launch", query
        link = self.links[query["lti_message_hint"]]
        claims = dict(self.members[link.course][query["login_hint"]])
        course_url = f"{self.url}/courses/{link.course}"
        launch = _Launch(_Request({"get_data": query}), _Configuration(platform=self))
        launch.set_launch_url(link.url)
        launch.set_user_data(claims.pop("user_id"), claims.pop("roles"))
        launch.set_launch_context_claim(link.course, None, link.course.title(), link.course.upper())
        launch.set_launch_presentation_claim("iframe", course_url)
        launch.set_custom_parameters_claim(link.custom | claims.pop("custom", {}))
        if number := claims.pop("lis_person_sourcedid", None):
            claims[f"{CLAIM}lis"] = {"person_sourcedid": number}
        claims.pop("status", None)
        launch.set_extra_claims(claims)
        line_item = self.line_items[link.line_item]["id"] if link.line_item else None
        launch.set_ags(f"{course_url}/line_items", line_item, self.lets_tool_add_line_items)
        launch.set_nrps(f"{course_url}/members")
        if link.chooses:
            launch.set_dl(f"{course_url}/chosen", extra_data=f"for-{link.id}")
        else:
            launch.set_resource_link_claim(link.id, title=link.title)
        return launch.lti_launch()

    def _deep_link_return(self, request, course):
        items = _Configuration(platform=self).validate_deeplinking_resp(request.form_data)
        self.content_items += items
        for item in items:
            details = {"custom": item.get("custom", {}), "url": item.get("url")}
            link = self.add_link(item.get("title", "Link"), course=course, **details)
            if column := item.get("lineItem"):
                column = {"label": link.title, "resourceLinkId": link.id} | column
                link.line_item = self.add_line_item(course, column)
        return Answer(body=f"<p>Links added: {len(items)}</p>")

    def _jwks(self, _):
        return Answer(body=_Configuration(platform=self).get_jwks())

    def _token(self, request):
        granted = _Configuration(platform=self).get_access_token(request.form_data)
        assertion = request.form_data["client_assertion"]
        checks = {"verify_signature": False, "verify_aud": True}
        claims = jwt.decode(assertion, options=checks, audience=f"{self.url}/token")
        if claims["sub"] != self.client_id:
            return Answer(400, {"error": "invalid_client"})
        # The library's tokens of one second are equal, so one could not be revoked alone.
        self._tokens.append(f"{len(self._tokens)}~{granted['access_token']}")
        return Answer(body=granted | {"access_token": self._tokens[-1]})

    def _authorised(self, request, *scopes):
        """The request, with the token as the library made it."""
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token in self._revoked or token not in self._tokens:
            raise exceptions.LtiServiceException("Unknown access token", 401)
        token = token.partition("~")[2]
        if scopes and not _Configuration(platform=self).validate_token(token, scopes):
            raise exceptions.LtiServiceException("The access token lacks the scope", 401)
        query = {"limit": self.page_size} | request.get_data
        query = {name: int(query[name]) for name in ("page", "limit") if name in query}
        headers = {"Authorization": f"Bearer {token}"}
        return _Request(request.request | {"headers": headers, "get_data": query})

    def _members(self, request, course):
        url = f"{self.url}/courses/{course}/members"
        service = _Roster(self._authorised(request), _Configuration(platform=self), url)
        service.platform, service.course = self, course
        return _paged(service.handle_get_members(), lambda result: result)

    def _gradebook(self, request, course, *scopes):
        service = _Gradebook(
            self._authorised(request, *(AGS_SCOPE + scope for scope in scopes)),
            _Configuration(platform=self),
            f"{self.url}/courses/{course}/line_items",
            allow_creating_lineitems=self.lets_tool_add_line_items,
        )
        service.platform, service.course = self, course
        service.wanted_link = request.get_data.get("resource_link_id")
        return service

    def _line_items(self, request, course):
        if request.method == "GET":
            service = self._gradebook(request, course, "lineitem", "lineitem.readonly")
            return _paged(service.handle_get_lineitems(), lambda result: result["content"])
        if not self.lets_tool_add_line_items:
            return Answer(403, {"error": "This tool may not add columns."})
        _require_type(request, "application/vnd.ims.lis.v2.lineitem+json")
        return _answer_of(self._gradebook(request, course, "lineitem").handle_create_lineitem())

    def _line_item(self, request, number):
        service = self._gradebook(request, None, "lineitem", "lineitem.readonly")
        return _answer_of(service.handle_get_lineitem(number))

    def _scores(self, request, number):
        _require_type(request, "application/vnd.ims.lis.v1.score+json")
        service = self._gradebook(request, None, "score")
        with self._lock:
            return _answer_of(service.handle_update_score(number))

    def _configuration(self, _):
        product = {
            "product_family_code": "loopback",
            "version": "1",
            "messages_supported": [
                {"type": "LtiResourceLinkRequest"},
                {"type": "LtiDeepLinkingRequest"},
            ],
        }
        return Answer(
            body={
                "issuer": self.issuer,
                "authorization_endpoint": f"{self.url}/auth",
                "token_endpoint": f"{self.url}/token",
                "jwks_uri": f"{self.url}/jwks",
                "registration_endpoint": f"{self.url}/register",
                "scopes_supported": ["openid", *LTI_1P3_ACCESS_TOKEN_SCOPES],
                "claims_supported": ["sub", "iss", "name", "email"],
                "https://purl.imsglobal.org/spec/lti-platform-configuration": product,
            }
        )

    def _register(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.registration_token}":
            return Answer(401, {"error": "invalid_token"})
        self.registered_tools.append(request.json)
        tool = request.json[TOOL_CONFIGURATION] | {"deployment_id": self.deployment_id}
        return Answer(201, request.json | {"client_id": self.client_id, TOOL_CONFIGURATION: tool})


def _posting_page(url, fields):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">'
        for name, value in fields.items()
    )
    form = f'<form method="post" action="{escape(url)}">{inputs}</form>'
    return Answer(body=form + "<script>document.forms[0].submit()</script>")


def _require_type(request, media_type):
    if request.content_type != media_type:
        raise exceptions.LtiServiceException(f"Send {media_type}", 415)


def _answer_of(response):
    body = response.result or {"message": response.message}
    return Answer(response.code, body, {"Content-Type": response.media_type})


def _paged(response, content):
    headers = {"Content-Type": response.media_type}
    if following := response.result.pop("next", None):
        headers["Link"] = generate_next_link(following)
    return Answer(response.code, content(response.result), headers)


def _page_of(items, page, limit):
    return {"content": items[(page - 1) * limit :][:limit], "has_next": len(items) > page * limit}


class _Configuration(LTI1P3PlatformConfAbstract):
    """One for each request, because the library keeps the token that it checks in it."""

    def init_platform_config(self, platform):
        self.tool = platform.tool
        private_key, public_key = key_pair(platform.key)
        self._registration = (
            Registration()
            .set_iss(platform.issuer)
            .set_client_id(platform.client_id)
            .set_deployment_id(platform.deployment_id)
            .set_oidc_login_url(f"{self.tool.url}/lti/login")
            .set_launch_url(f"{self.tool.url}/lti/launch")
            .set_deeplink_launch_url(f"{self.tool.url}/lti/launch")
            .set_tool_key_set_url(f"{self.tool.url}/lti/jwks")
            .set_platform_private_key(private_key)
            .set_platform_public_key(public_key)
        )

    def get_registration_by_params(self, **_):
        return self._registration

    def fetch_public_key(self, key_set_url):
        """A tool in the test's process has no port."""
        with httpx.Client(transport=self.tool.transport, trust_env=False) as client:
            return client.get(key_set_url).json()


class _Request(Request):
    def build_metadata(self, request):
        return request


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(self.course, self.course.upper(), self.course.title())

    def get_member_data_page(self, limit, page=1):
        members = [dict(each) for each in self.platform.members[self.course].values()]
        return _page_of(members, page, limit)


class _Gradebook(AssignmentsGradesService):
    def find_lineitems(self, limit, page=1):
        found = [
            item
            for item in self.platform.line_items.values()
            if item["course"] == self.course
            if self.wanted_link in (None, item.get("resourceLinkId"))
        ]
        return _page_of(found, page, limit)

    def find_lineitem(self, line_item_id):
        if line_item_id not in self.platform.line_items:
            raise exceptions.LineItemNotFoundException
        return self.platform.line_items[line_item_id]

    def create_lineitem(self, creation_data):
        if not (creation_data.get("label") and creation_data.get("scoreMaximum", 0) > 0):
            raise exceptions.LtiServiceException("A line item needs a label and a maximum", 400)
        number = self.platform.add_line_item(self.course, creation_data)
        if link := self.platform.links.get(creation_data.get("resourceLinkId")):
            link.line_item = link.line_item or number
        return self.platform.line_items[number]

    def update_score(self, line_item_id, score):
        course = self.find_lineitem(line_item_id)["course"]
        needed = {"userId", "timestamp", "activityProgress", "gradingProgress"}
        if needed - set(score) or ("scoreGiven" in score and not score.get("scoreMaximum")):
            raise exceptions.LtiServiceException("Incorrect score received", 400)
        if LEARNER not in self.platform.members[course].get(score["userId"], {}).get("roles", ()):
            raise exceptions.LtiServiceException("This user is no student of the course", 422)
        accepted = self.platform.scores[line_item_id, score["userId"]]
        if accepted and self.platform.checks_timestamps and _second(score) <= _second(accepted[-1]):
            return UpdateScoreStatus.OLD_TIMESTAMP
        accepted.append(score)
        return UpdateScoreStatus.SUCCESS

    # The tool has no use for these, and no endpoint leads to them.
    update_lineitem = delete_lineitem = get_results = None


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


class _HttpServer(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        content_type = self.headers.get("Content-Type", "").partition(";")[0]
        is_json = content_type.endswith("json")
        request = {
            "method": self.command,
            "path": url.path,
            "headers": self.headers,
            "content_type": content_type,
            "get_data": dict(parse_qsl(url.query)),
            "form_data": {} if is_json else dict(parse_qsl(body)),
            "json": json.loads(body) if is_json and body else None,
        }
        self._send(self.server.platform.answer(_Request(request)))

    def do_POST(self):
        self.do_GET()

    def _send(self, answer):
        is_page = isinstance(answer.body, str)
        content = (answer.body if is_page else json.dumps(answer.body)).encode()
        headers = {"Content-Type": "text/html; charset=utf-8" if is_page else "application/json"}
        headers["Date"] = self.date_time_string()
        # The sender may have given up.
        with suppress(ConnectionError):
            self.send_response_only(answer.status)
            for name, value in (headers | answer.headers).items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        """Nothing is printed."""
