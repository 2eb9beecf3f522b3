"""Logins through real providers, and through the same ones when they refuse, fail or hang."""

import base64
import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import parse_qsl, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey
from werkzeug import Response

from app import outgoing
from app.cli import doctor
from app.settings import Settings
from tests.support.server import wait_until
from tests.web.sign_on.support import PUBLIC_URL, begin, enrolled, opens, refusal, sign_on, who
from tests.web.support import Document, Reader


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def changed_json(**changes):
    return lambda response: Response(json.dumps(response.json | changes))


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/submissions?a=b", "/submissions?a=b"),
        ("//example.org", "/"),
        ("https://example.org", "/"),
    ],
)
def test_a_login_ends_where_it_was_headed_if_that_is_local(judge, provider, wanted, reached):
    name, subject = enrolled(judge, provider)
    reader = Reader(judge)
    assert sign_on(reader, provider, subject, next=wanted).headers["location"] == reached
    assert who(reader) == name


def test_the_way_back_works_once_and_only_in_the_browser_that_began(judge, provider):
    name, subject = enrolled(judge, provider)
    reader, other, copy = Reader(judge), Reader(judge), Reader(judge)
    back = provider.log_in(begin(reader, provider), subject)
    copy.cookies = dict(reader.cookies)
    assert "another browser" in other.page(back, 403).text
    # Nor with the state of a login that the other browser did begin.
    own = query_of(provider.log_in(begin(other, provider), subject))["state"]
    spare = provider.log_in(begin(reader, provider), subject)
    other.page(spare.replace(query_of(spare)["state"], own), 403)

    assert reader.get(back).status_code == 303
    assert "used up" in copy.page(back, 403).text
    assert reader.get(back).headers["location"] == "/"
    assert [who(each) for each in (reader, other, copy)] == [name, None, None]


def test_a_login_expires(judge, provider):
    reader = Reader(judge)
    back = provider.log_in(begin(reader, provider), enrolled(judge, provider)[1])
    judge.sql("UPDATE sign_on_attempts SET expires_at = '2000-01-01 00:00:00'")
    assert "too old" in reader.page(back, 403).text


def test_after_a_logout_the_provider_is_to_ask_again(judge, provider):
    subject, reader = enrolled(judge, provider)[1], Reader(judge)

    def asks():
        return bool({"prompt", "renew"} & query_of(begin(reader, provider)).keys())

    sign_on(reader, provider, subject)
    assert not asks()
    reader.page(reader.send_form("/logout").headers["location"])
    assert asks() and who(reader) is None
    assert sign_on(reader, provider, subject).status_code == 303
    assert not asks()


def test_the_code_comes_with_the_verifier_of_its_challenge(judge, oidc):
    # The mock does not check PKCE itself.
    reader = Reader(judge)
    url = begin(reader, oidc)
    reader.get(oidc.log_in(url, enrolled(judge, oidc)[1]))
    verifier = dict(parse_qsl(dict(oidc.requests)[oidc.validation]))["code_verifier"]
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    assert query_of(url)["code_challenge"] == challenge.decode()
    assert verifier not in url


def test_a_denial_is_shown(judge, oidc):
    reader = Reader(judge)
    denied = oidc.http.post(begin(reader, oidc), data={"action": "deny"}).headers["location"]
    assert "access_denied" in reader.page(denied.removeprefix(PUBLIC_URL), 403).text


def test_a_code_or_ticket_that_the_provider_does_not_know_is_refused(judge, provider):
    reader = Reader(judge)
    back = provider.log_in(begin(reader, provider), enrolled(judge, provider)[1])
    wrong = back.replace("code=", "code=x").replace("ticket=ST-", "ticket=ST-x")
    assert "did not log you in" in reader.page(wrong, 403).text


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({}, None),
        ({"iss": "https://other.example.edu"}, "iss"),
        ({"aud": "another client"}, "aud"),
        ({"nonce": "another"}, "nonce"),
        ({"exp": 1}, "expired"),
        ({"sub": 7}, "sub"),
        ({"key": ECKey.generate_key(parameters={"kid": "k"})}, "signature"),
        ({"key": OctKey.generate_key(parameters={"kid": "k"}), "alg": "HS256"}, "HS256"),
    ],
)
def test_an_id_token_is_checked(judge, oidc, changes, fault):
    published = ECKey.generate_key(parameters={"kid": "k"})
    header = {"alg": changes.get("alg", "ES256"), "kid": "k"}

    def signed_again(response):
        claims = json.loads(
            base64.urlsafe_b64decode(response.json["id_token"].split(".")[1] + "==")
        )
        claims |= {name: value for name, value in changes.items() if name != "key"}
        token = jwt.encode(header, claims, changes.get("key", published))
        return changed_json(id_token=token)(response)

    oidc.faults = {
        "/jwks": changed_json(keys=[published.as_dict(private=False)]),
        oidc.validation: signed_again,
    }
    name, subject = enrolled(judge, oidc)
    if fault:
        assert fault in refusal(judge, oidc, subject).partition("failed a check")[2]
    else:
        assert opens(judge, oidc, subject) == name


def test_a_claim_may_come_from_userinfo_if_that_is_of_the_same_person(judge, oidc):
    name, subject = judge.new_user().username, oidc.add("only-in-userinfo")
    oidc.faults["/userinfo"] = changed_json(preferred_username=name, sub="another")
    assert "userinfo" in refusal(judge, oidc, subject)
    oidc.faults["/userinfo"] = changed_json(preferred_username=name)
    assert opens(judge, oidc, subject) == name


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"issuer": "https://other.example.edu"}, "calls itself"), ({"jwks_uri": None}, "jwks_uri")],
)
def test_faulty_metadata_is_named(judge, oidc, changes, cause):
    oidc.faults["/openid-configuration"] = changed_json(**changes)
    assert cause in Reader(judge).page("/sign-on/oidc", 503).text


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (("Down", 502), "status 502"),
        (("<!doctype html><p>Maintenance",), "is not that of"),
        (("[]",), "is not that of"),
        (("", 302, {"Location": "/elsewhere"}), "redirect"),
    ],
)
def test_a_provider_that_fails_is_named(judge, provider, answer, cause):
    provider.faults[provider.validation] = lambda _: Response(*answer)
    assert cause in refusal(judge, provider, enrolled(judge, provider)[1], 503)


def test_a_provider_that_hangs_is_given_up(judge, provider, monkeypatch):
    reader = Reader(judge)
    back = provider.log_in(begin(reader, provider), enrolled(judge, provider)[1])
    provider.faults[""] = provider.hang
    monkeypatch.setattr(outgoing, "session_for", partial(outgoing.session_for, seconds=0.2))
    assert "did not answer within" in reader.page(back, 503).text


def test_other_pages_are_served_while_many_wait_for_a_provider(judge, oidc):
    oidc.faults[""] = oidc.hang
    # More than the server has threads.
    with ThreadPoolExecutor(45) as pool, Reader(judge) as reader:
        waiting = [pool.submit(reader.get, "/sign-on/oidc") for _ in range(45)]
        try:
            wait_until(lambda: len(oidc.hanging) >= 16 or any(each.done() for each in waiting))
            assert Document(Reader(judge).get("/login")).find("input", name="password")
            assert len(oidc.hanging) == 16 and not any(each.done() for each in waiting)
        finally:
            oidc.released.set()
    assert {each.result().status_code for each in waiting} == {303}


def test_the_doctor_checks_each_provider(oidc, cas, capsys):
    good = {"public_url": PUBLIC_URL, **oidc.settings(PUBLIC_URL), **cas.settings(PUBLIC_URL)}
    assert doctor.examine_sign_on(Settings(**good))
    assert f"{PUBLIC_URL}/sign-on/cas/callback" in capsys.readouterr().out
    bad = good | {"oidc_client_secret": "wrong", "cas_url": cas.url}
    assert not doctor.examine_sign_on(Settings(**bad))
    printed = capsys.readouterr().out
    assert "client id and secret" in printed and "status 404" in printed
