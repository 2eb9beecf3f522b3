"""A judge whose students have no passwords, as a real server."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from app.services.accounts import hashing
from app.services.accounts import sign_on as sign_on_service
from app.services.operations.startup import connect
from app.settings import Settings
from tests.support import cas_server
from tests.support.ports import free_port
from tests.support.programs import SLUG
from tests.support.server import Server, run_command
from tests.web.browsing import assert_fits_phone, assert_source, button, write_program
from tests.web.sign_on.support import enrolled, sign_on, who
from tests.web.support import Document, Reader, new_reader


@pytest.fixture(scope="module")
def judge(providers, tmp_path_factory):
    port = free_port()
    settings = {"public_url": f"http://127.0.0.1:{port}", "student_passwords": False}
    for protocol, each in providers.items():
        settings |= each.settings(settings["public_url"]) | {f"{protocol}_name": protocol}
    server = Server(tmp_path_factory.mktemp("judge"), languages="python", workers=1, **settings)
    server.port = port
    with server:
        yield server


@pytest.fixture
def earlier(judge):
    """The login of a student who had a password before they were turned off."""
    name, (password, stored) = judge.new_user().username, hashing.random_password()
    judge.sql("UPDATE users SET password_hash = ? WHERE username = ?", stored, name)
    return {"username": name, "password": password}


def test_a_right_password_is_refused_like_any_other(judge, earlier):
    tries = [earlier, earlier | {"username": "nobody"}, earlier | {"username": "admin"}]
    answers = [judge.client().post("/login", json=each) for each in tries]
    assert {(each.status_code, each.text) for each in answers} == {(401, answers[0].text)}
    reader = Reader(judge)
    assert "through the university" in Document(reader.send_form("/login", earlier)).text
    assert who(reader) is None

    judge.admin.put(f"/courses/main/members/{earlier['username']}", json={"role": "assistant"})
    assert judge.client().post("/login", json=earlier).status_code == 201


def test_the_command_names_the_way_to_go(judge, earlier, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    typed = earlier["password"].encode()
    result = run_command("login", judge.url, "-u", earlier["username"], stdin=typed)
    assert result.returncode and b"gridjudge login --with-token" in result.stderr


def test_no_student_is_given_a_password(judge, oidc, earlier):
    name, admin, student = earlier["username"], new_reader(judge, "instructor"), Reader(judge)
    sign_on(student, oidc, oidc.add_student(name))
    new = {"old": earlier["password"], "new": "a new password", "repeated": "a new password"}
    for refused in (
        judge.admin.post(f"/users/{name}/password-reset"),
        judge.admin.post("/users", json={"username": "new1", "with_password": True}),
        judge.admin.post("/users/import?reissue=true", content="id\nnew1\n"),
        admin.send_form(f"/teach/people/{name}/password"),
        student.send_form("/account/password", new),
    ):
        assert refused.status_code == 409 and "Students have no passwords" in refused.text
    assert not student.page("/account").find("input", type="password")
    assert admin.page("/account").find("input", type="password")
    assert "Reset the password" not in admin.page(f"/teach/people/{name}").text
    assert not admin.page("/teach/people/_import").find("input", name="reissue")

    imported = judge.admin.post("/users/import", content="id\nnew1\n").json()
    assert (imported["created"], imported["items"][0]["password"]) == (1, None)
    for username, role in (("new2", "student"), ("new3", "assistant")):
        admin.send_form("/teach/people/_new", {"username": username, "role": role})
    having = "SELECT username FROM users WHERE username LIKE 'new_' AND password_hash IS NOT NULL"
    assert [tuple(row) for row in judge.sql(having)] == [("new3",)]


def test_another_server_finishes_what_this_one_began(judge, providers):
    shared = {"database_url": f"sqlite:///{judge.data_dir}/gridjudge.db"}
    settings = Settings(**judge.settings | shared | {"data_dir": judge.data_dir})
    with closing(connect(settings)) as database:
        other = SimpleNamespace(settings=settings, database=database)
        for provider in providers.values():
            (name, subject), reader = enrolled(judge, provider), Reader(judge)
            reader.cookies.set("gridjudge_sign_on", "secret")
            url = sign_on_service.begin(other, provider.protocol, "secret", "/", ask_again=False)
            reader.get(provider.log_in(url, subject))
            assert who(reader) == name


def test_a_draft_outlives_its_session_in_chromium(judge, provider, browse):
    def log_in(page):
        if provider.protocol == "oidc":
            page.get_by_placeholder("sub").fill(subject)
            button(page, "Authorize").click()
        else:
            page.locator("[name=username]").fill(subject)
            page.locator("[name=password]").fill(cas_server.PASSWORD)
            page.keyboard.press("Enter")

    (name, subject), link = enrolled(judge, provider), f"Log in with {provider.protocol}"
    page = browse(Reader(judge))
    page.goto(f"/problems/{SLUG}")
    expect(page.get_by_label("Password")).to_be_hidden()
    assert_fits_phone(page)
    page.get_by_role("link", name=link).click()
    log_in(page)
    write_program(page, "python", "print(1)")

    judge.sql("DELETE FROM browser_sessions")
    page.context.clear_cookies(domain="localhost")
    button(page, "Submit").click()
    with page.context.expect_page() as opened:
        page.get_by_role("dialog").get_by_role("link", name=link).click()
    assert_source(page, "print(1)")
    log_in(opened.value)
    expect(opened.value.get_by_role("heading", name="You are logged in")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.wait_for_url("**/submissions/*")
    assert len(judge.admin.get(f"/submissions?user={name}").json()["items"]) == 1
