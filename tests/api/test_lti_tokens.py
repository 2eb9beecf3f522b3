"""The login and the launch's token, against a platform that we did not write."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest

from app import outgoing
from tests.support.course import in_days
from tests.support.launches import arrive, code_on, refusal_of, registered
from tests.support.lti_platform import CLAIM, Answer, key_pair
from tests.web.support import MARKUP, Document, Reader, assert_stays_text

pytestmark = pytest.mark.in_process
LONG_AGO = "2020-01-01 00:00:00.000000"


@pytest.fixture
def lms(server):
    with registered(server) as platform:
        platform.enrol("ada", name="Ada")
        yield platform


def begun(lms, browser):
    """The form that the platform would post."""
    sent_on = browser.get(lms.login_url("ada", lms.add_link()))
    return lms.launch_form(sent_on.headers["location"])


def user_of(browser):
    return browser.get("/session").json()["user"]


def test_each_wrong_claim_is_refused_by_name_and_stores_nothing(server, lms):
    moment = int(time.time())
    wrong = [
        ({"iss": "https://elsewhere.invalid"}, "lti-issuer"),
        ({"aud": "another"}, "lti-audience"),
        ({"azp": "another"}, "lti-audience"),
        ({"aud": [lms.client_id, "another"], "azp": None}, "lti-audience"),
        ({CLAIM + "deployment_id": "another"}, "lti-deployment"),
        ({"nonce": "another"}, "lti-nonce"),
        ({"nonce": None}, "lti-nonce"),
        ({"exp": moment - 120}, "lti-expired"),
        ({"iat": moment - 86400}, "lti-expired"),
        ({"iat": moment + 600}, "lti-early"),
        ({"exp": [1]}, "lti-malformed"),
        ({"exp": None}, "lti-claim"),
        ({"sub": None}, "lti-claim"),
        ({CLAIM + "version": "1.1"}, "lti-claim"),
        ({CLAIM + "message_type": "Other"}, "lti-claim"),
        ({CLAIM + "roles": "Learner"}, "lti-claim"),
        ({CLAIM + "resource_link": None}, "lti-claim"),
    ]
    accounts = server.sql("SELECT count(*) FROM users")

    assert [(each, refusal_of(lms, "ada", changes=each)) for each, _ in wrong] == wrong
    assert refusal_of(lms, "ada", key="forger") == "lti-signature"
    assert server.sql("SELECT count(*) FROM users") == accounts


def test_harmless_oddities_pass(lms):
    odd = {
        "aud": ["another", lms.client_id],
        "iat": int(time.time()) + 30,
        "sub": 7,
        "name": "A\0" * 300,
        "email": ["a"],
        CLAIM + "custom": [],
        CLAIM + "context": {"id": 12, "title": "算法\0" * 100, "label": None},
    }

    assert arrive(lms, "ada", changes=odd).page("/")


def test_only_public_key_algorithms_count(server, lms):
    secret = b"s" * 32
    published = {"kty": "oct", "kid": "k", "k": jwt.utils.base64url_encode(secret).decode()}
    lms.refuse("jwks", 200, {"keys": [published]})
    browser = Reader(server)
    form = begun(lms, browser)
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    tokens = {
        jwt.encode(claims, secret, "HS256", {"kid": "k"}): "lti-algorithm",
        jwt.encode(claims, None, "none"): "lti-algorithm",
        jwt.encode(claims, key_pair("forger")[0], "RS256", {"kid": "k"}): "lti-signature",
        "": "lti-malformed",
        "ü.b.c": "lti-malformed",
    }

    for token, code in tokens.items():
        assert code_on(browser.post("/lti/launch", data=form | {"id_token": token})) == code


def test_a_token_works_once_even_when_posted_together(server, lms):
    browser = Reader(server)
    form = begun(lms, browser)

    def post(_):
        return Reader(server).post("/lti/launch", data=form).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(post, range(4))) == [303, 403, 403, 403]
    assert code_on(browser.post("/lti/launch", data=form)) == "lti-replayed"
    with_new_state = begun(lms, browser) | {"id_token": form["id_token"]}
    assert code_on(browser.post("/lti/launch", data=with_new_state)) == "lti-nonce"


def test_a_state_expires(server, lms):
    browser = Reader(server)
    form = begun(lms, browser)
    server.sql("UPDATE lti_logins SET expires_at = ?", LONG_AGO)

    assert code_on(browser.post("/lti/launch", data=form)) == "lti-state"


def test_a_post_without_cookies_is_finished_by_the_browser_that_began(server, lms):
    browser = Reader(server)
    first, second = begun(lms, browser), begun(lms, browser)

    for form in (first, second):
        finish = Reader(server).post("/lti/launch", data=form).headers["location"]
        guessed = browser.get("/lti/finish", params={"state": form["state"], "ticket": "x"})
        assert code_on(guessed) == "lti-replayed"
        assert browser.get(finish).headers["location"] == "/"
        assert code_on(browser.get(finish)) == "lti-replayed"
    assert user_of(browser).startswith("ada-")


def test_another_browser_cannot_finish_a_launch(server, lms):
    own, other = Reader(server), Reader(server)

    answer = other.post("/lti/launch", data=begun(lms, own), follow_redirects=True)

    assert code_on(answer) == "lti-browser"
    assert code_on(own.get(answer.url)) == "lti-replayed"
    assert user_of(own) is user_of(other) is None


def test_under_https_the_cookies_are_bound_to_the_host(server, lms):
    browser = Reader(server)
    sent_on = browser.get(lms.login_url("ada", lms.add_link()).replace("http:", "https:", 1))
    back = dict(parse_qsl(urlsplit(sent_on.headers["location"]).query))["redirect_uri"]
    form = lms.launch_form(sent_on.headers["location"].replace("=https", "=http"))

    finish = Reader(server).post(back, data=form).headers["location"]
    done = browser.get(back.removesuffix("/lti/launch") + finish)

    assert back.startswith("https:")
    assert sent_on.headers["set-cookie"].startswith("__Host-")
    assert "__Host-gridjudge_session=" in done.headers["set-cookie"]


def test_a_login_is_taken_by_post_and_refused_by_cause(server, lms):
    browser, asked = Reader(server), {"iss": lms.issuer, "login_hint": "ada"}

    def log_in(**changes):
        return browser.post("/lti/login", data=asked | changes)

    assert log_in().headers["location"].startswith(f"{lms.url}/auth?")
    assert code_on(log_in(login_hint="")) == "lti-parameter"
    assert code_on(log_in(iss="https://other.invalid\0")) == "lti-issuer"
    assert code_on(log_in(client_id="other")) == "lti-audience"
    second = lms.registration | {"client_id": "second", "deployment_ids": ["2"]}
    server.admin.post("/lti/platforms", json=second).raise_for_status()
    assert code_on(log_in()) == "lti-parameter"
    assert "client_id=second" in log_in(lti_deployment_id="2").headers["location"]
    server.admin.patch(lms.path, json={"enabled": False}).raise_for_status()
    assert code_on(log_in(client_id=lms.client_id)) == "lti-disabled"


def test_a_refusal_is_translated_and_keeps_the_platforms_words_as_text(server):
    told = {"error": "login_required", "error_description": MARKUP}

    answer = Reader(server).post("/lti/launch", data=told, headers={"Accept-Language": "zh"})

    assert "拒绝" in Document(answer).text
    assert "login_required" in answer.text
    assert_stays_text(answer)


def test_a_frame_gets_a_link_and_no_cookie(server, lms):
    browser = Reader(server)

    answer = browser.get(lms.login_url("ada", lms.add_link()), headers={"Sec-Fetch-Dest": "iframe"})

    [link] = Document(answer).find("a", target="_blank")
    assert "frame-ancestors *" in answer.headers["content-security-policy"]
    assert "set-cookie" not in answer.headers
    assert lms.launch_form(browser.get(link["href"]).headers["location"])["id_token"]


def test_keys_are_fetched_once_and_again_when_the_platform_changes_them(lms):
    link = lms.add_link()
    with ThreadPoolExecutor(4) as pool:
        names = set(pool.map(lambda _: arrive(lms, "ada", link).username, range(4)))
    assert len(names) == len(lms.requests["jwks"]) == 1

    lms.key = "forger"
    arrive(lms, "ada")

    assert len(lms.requests["jwks"]) == 2
    assert refusal_of(lms, "ada", key="platform") == "lti-signature"


def test_forged_tokens_cause_few_fetches_and_keep_nobody_out(lms):
    assert {refusal_of(lms, "ada", key="forger") for _ in range(8)} == {"lti-signature"}

    arrive(lms, "ada")
    assert len(lms.requests["jwks"]) == 6


@pytest.mark.parametrize(
    "answer",
    [
        Answer(500),
        Answer(200, "<html>"),
        Answer(200, {"keys": 1}),
        Answer(302, "", {"Location": "/"}),
    ],
)
def test_a_key_set_that_cannot_be_had_is_named(lms, answer):
    lms.refuse("jwks", answer.status, answer.body, answer.headers, times=1)

    assert refusal_of(lms, "ada") == "lti-keys"
    arrive(lms, "ada")


def test_a_hanging_key_set_is_given_up(lms, monkeypatch):
    monkeypatch.setitem(outgoing.session_for.__kwdefaults__, "seconds", 0.2)
    lms.hang("jwks")

    assert refusal_of(lms, "ada") == "lti-keys"


def test_known_keys_outlast_a_short_outage_but_not_a_long_one(server, lms):
    def age_keys(hours):
        moment = in_days(-hours / 24).strftime("%Y-%m-%d %H:%M:%S.%f")
        server.sql("UPDATE lti_platforms SET keys_fetched_at = ?", moment)

    arrive(lms, "ada")
    lms.fail("jwks")
    age_keys(2)
    arrive(lms, "ada")
    age_keys(25)

    assert refusal_of(lms, "ada") == "lti-keys"
    assert len(lms.requests["jwks"]) == 3
