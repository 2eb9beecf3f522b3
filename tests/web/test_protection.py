"""Cookies, forged forms, redirects and the content security policy."""

import re
from http.cookies import SimpleCookie

import pytest

from tests.support.programs import SLUG, WRONG
from tests.web.support import Document, Reader, new_reader

pytestmark = pytest.mark.in_process

SESSION = "gridjudge_session"


@pytest.fixture(scope="module")
def member(site):
    reader = new_reader(site)
    yield reader
    reader.close()


def log_in(browser, account, **fields):
    login = {"username": account.username, "password": account.password}
    return browser.send_form("/login", login | fields)


def opens_account(site, secret):
    with Reader(site) as other:
        return other.get("/account", headers={"Cookie": f"{SESSION}={secret}"}).status_code == 200


def test_a_login_gets_a_new_cookie_that_no_script_reads(anonymous, member):
    anonymous.cookies.set(SESSION, "planted")

    cookie = SimpleCookie(log_in(anonymous, member).headers["set-cookie"])[SESSION]

    assert len(cookie.value) == 43
    assert (cookie["httponly"], cookie["samesite"], cookie["path"]) == (True, "lax", "/")
    assert cookie["max-age"] == str(14 * 24 * 3600)


def test_behind_https_cookies_are_secure_and_bound_to_the_host(anonymous):
    response = anonymous.get("/login", headers={"X-Forwarded-Proto": "https"})

    [(name, cookie)] = SimpleCookie(response.headers["set-cookie"]).items()
    assert (name, cookie["secure"], cookie["domain"]) == ("__Host-gridjudge_visitor", True, "")


def test_a_cookie_opens_no_api_route_and_a_token_no_page(anonymous, member):
    assert member.get("/api/v1/me").status_code == 401
    with_token = {"Authorization": f"Bearer {member.api.token}"}
    assert anonymous.get("/account", headers=with_token).status_code == 303


def test_a_wrong_password_is_not_shown_again_and_names_no_account(anonymous, member):
    known = log_in(anonymous, member, password="not my password")
    unknown = log_in(anonymous, member, username="student-none", password="not my password")

    assert (known.status_code, unknown.status_code) == (422, 422)
    assert Document(known).text == Document(unknown).text
    assert "not my password" not in known.text
    assert SESSION not in anonymous.cookies


def test_logging_out_ends_the_session_on_the_server(site, student):
    secret = student.cookies[SESSION]
    assert opens_account(site, secret)

    student.send_form("/logout")

    assert SESSION not in student.cookies
    assert not opens_account(site, secret)


def test_a_new_password_ends_the_other_sessions_and_deactivation_all(site, student, anonymous):
    log_in(anonymous, student)
    change = {"old": student.password, "new": "长一点的 new 密码", "repeated": "长一点的 new 密码"}

    assert student.send_form("/account/password", change).status_code == 303

    assert not opens_account(site, anonymous.cookies[SESSION])
    assert opens_account(site, student.cookies[SESSION])
    site.admin.patch(f"/users/{student.username}", json={"active": False}).raise_for_status()
    assert not opens_account(site, student.cookies[SESSION])


def test_a_forged_form_submits_nothing(member, instructor, anonymous):
    own = member.csrf_token()
    forgeries = [
        ("", {}),
        ("令牌", {}),
        (instructor.csrf_token(), {}),
        (anonymous.csrf_token(), {}),
        (own, {"Sec-Fetch-Site": "cross-site"}),
        (own, {"Sec-Fetch-Site": "same-site"}),
    ]

    for token, headers in forgeries:
        data = WRONG | {"csrf_token": token}
        assert member.post(f"/problems/{SLUG}", data=data, headers=headers).status_code == 403
    assert member.post(f"/problems/{SLUG}?csrf_token={own}", data=WRONG).status_code == 403

    assert member.api.get("/submissions").json()["items"] == []


@pytest.mark.parametrize(
    "address",
    [
        "https://example.invalid/",
        "//example.invalid",
        "/\\example.invalid",
        "/\t/example.invalid",
        " //example.invalid",
        "javascript:void(0)",
        "/account\r\nSet-Cookie: a=b",
    ],
)
def test_no_redirect_leaves_the_site(anonymous, member, address):
    answers = (
        member.get("/login", params={"next": address}),
        anonymous.send_form("/preferences", {"language": "zh", "next": address}),
        log_in(anonymous, member, next=address),
    )

    assert [each.headers["location"] for each in answers] == ["/"] * 3


def test_a_login_leads_to_the_page_that_was_asked_for(anonymous, member):
    wanted = f"/submissions?problem={SLUG}&verdict=WA"
    *_, field = anonymous.page(wanted, follow_redirects=True).find("input", name="next")

    assert log_in(anonymous, member, next=field["value"]).headers["location"] == wanted


@pytest.mark.parametrize("path", ["/", "/account", f"/problems/{SLUG}", "/no-such-page"])
def test_a_page_allows_and_needs_nothing_inline_or_foreign(member, path):
    response = member.get(path)

    header = response.headers["content-security-policy"]
    policy = dict(rule.split(" ", 1) for rule in header.split("; "))
    assert policy["default-src"] == policy["base-uri"] == policy["frame-ancestors"] == "'none'"
    assert policy["script-src"] == policy["form-action"] == policy["connect-src"] == "'self'"
    assert re.fullmatch(r"'self' 'nonce-[\w-]{22}'", policy["style-src"])
    assert header != member.get(path).headers["content-security-policy"]
    for tag, attributes in Document(response).elements:
        assert not [name for name in attributes if name == "style" or name.startswith("on")]
        if tag in ("script", "link", "img"):
            assert (attributes.get("src") or attributes["href"]).startswith("/static/")
