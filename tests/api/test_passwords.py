"""Logging in for a token, and changing and resetting passwords."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import refusal

pytestmark = pytest.mark.in_process

NEW = "a long new password"


@pytest.fixture
def login(server, student):
    return new_login(server, student)


@pytest.fixture(scope="module")
def anybody(server):
    return server.client()


def new_login(server, user):
    return server.admin.post(f"/users/{user.username}/password-reset").json()


def logged_in(server, login):
    response = server.client().post("/login", json=login)
    assert response.status_code == 201, response.text
    return server.client(response.json()["token"])


def change(client, old, new):
    return client.post("/me/password", json={"old_password": old, "new_password": new})


def test_a_first_password_gives_a_token(server, anybody):
    new = {"username": "first1", "name": " 学生甲 ", "section": "A", "with_password": True}
    password = server.admin.post("/users", json=new).json()["password"]
    login = {"username": "ＦIRST1 ", "password": password, "label": "laptop"}
    answer = anybody.post("/login", json=login).json()
    assert (answer["label"], answer["user"]["name"]) == ("laptop", "学生甲")
    assert server.client(answer["token"]).get("/me").json() == answer["user"]


def test_a_refusal_does_not_tell_whether_the_account_exists(server, anybody, login):
    names = (login["username"], server.new_user().username, "nobody1", "a\0", "")
    answers = [anybody.post("/login", json={"username": n, "password": "x"}) for n in names]
    assert len({refusal(answer, 401) for answer in answers}) == 1


def test_lone_surrogates_are_refused(anybody):
    body = r'{"username": "\ud800", "password": "\ud800"}'
    refusal(
        anybody.post("/login", content=body, headers={"content-type": "application/json"}), 401, 422
    )


def test_guesses_at_once_are_throttled_until_a_reset(shared_process):
    server = shared_process
    anybody, login = server.client(), new_login(server, server.new_user())
    wrong = login | {"password": "a guess"}
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda _: anybody.post("/login", json=wrong), range(12)))
    statuses = [answer.status_code for answer in answers]
    # On PostgreSQL, the four that are checked together may not see each other.
    assert 5 <= statuses.count(401) == 12 - statuses.count(429) <= 8
    right = anybody.post("/login", json=login)
    assert "Try again" in refusal(right, 429)
    assert 1 <= int(right.headers["retry-after"]) <= 60
    logged_in(server, server.admin.post(f"/users/{login['username']}/password-reset").json())


def test_a_change_ends_the_other_logins_only(server, anybody, student, login):
    here, elsewhere = logged_in(server, login), logged_in(server, login)
    assert "current password" in refusal(change(here, "a guess", NEW), 422)
    assert change(here, login["password"], NEW).status_code == 204
    assert [each.get("/me").status_code for each in (here, elsewhere, student)] == [200, 401, 200]
    refusal(anybody.post("/login", json=login), 401)
    logged_in(server, login | {"password": NEW})


def test_a_reset_ends_every_login(server, anybody, login):
    client = logged_in(server, login)
    new = server.admin.post(f"/users/{login['username']}/password-reset").json()
    refusal(client.get("/me"), 401)
    refusal(anybody.post("/login", json=login), 401)
    logged_in(server, new)


def test_a_password_is_the_same_from_any_keyboard(server, student, login):
    assert change(student, login["password"], "caf\xe9 密码 １２３").status_code == 204
    logged_in(server, login | {"password": "cafe\u0301 密码 123 "})


def test_a_poor_password_is_refused(student, login):
    causes = {"short": "8 to 256", "ab1" * 86: "8 to 256", "one\0two three": "control"}
    causes |= dict.fromkeys(("12345678", "Password", "aaaaaaaaaa", student.username), "guess")
    for new, cause in causes.items():
        assert cause in refusal(change(student, login["password"], new), 422)


def test_deactivation_shuts_out_and_keeps_history(shared_process):
    server = shared_process
    anybody, student = server.client(), server.new_user()
    login = new_login(server, student)
    path = f"/users/{student.username}"
    submission = student.submit("battle-city", language="python", source="print(1)")
    assert server.admin.patch(path, json={"active": False}).json()["active"] is False
    assert "deactivated" in refusal(student.get("/me"), 401)
    assert "deactivated" in refusal(anybody.post("/login", json=login), 401)
    assert "wrong" in refusal(anybody.post("/login", json=login | {"password": "x"}), 401)
    assert server.admin.verdict_of(submission["id"])["user"] == student.username

    server.admin.patch(path, json={"active": True})
    assert student.get(f"/submissions/{submission['id']}").status_code == 200
    logged_in(server, login)
