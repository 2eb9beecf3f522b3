"""Users and their tokens."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import all_items, refusal

pytestmark = pytest.mark.in_process


def test_a_new_user_is_a_student_whose_token_works(server):
    created = server.admin.post("/users", json={"username": "学生0042"}).json()
    me = server.client(created.pop("token")).get("/me").json()
    assert created == me | {"password": None}
    assert (me["username"], me["role"]) == ("学生0042", "student")
    assert me in all_items(server.admin, "/users", limit=5)


def test_names_that_look_alike_are_one_name(server, student):
    for name in (student.username.upper(), student.username.replace("s", "ｓ")):
        assert student.username in refusal(
            server.admin.post("/users", json={"username": name}), 409
        )


def test_one_name_asked_for_at_once_is_given_once(shared_process):
    with ThreadPoolExecutor(8) as pool:
        responses = pool.map(
            lambda _: shared_process.admin.post("/users", json={"username": "student800"}), range(8)
        )
    assert sorted(each.status_code for each in responses) == [201] + [409] * 7


@pytest.mark.parametrize("name", ["", "a b", "a/b", "..", "a" * 65, "a\0", "=1+1"])
def test_a_bad_name_is_refused(server, name):
    assert "user name" in refusal(server.admin.post("/users", json={"username": name}), 422)


def test_revoking_a_token_leaves_the_others(server, student):
    tokens = f"/users/{student.username}/tokens"
    new = student.post(tokens, json={"label": "laptop"}).json()
    laptop = server.client(new["token"])
    assert laptop.get("/me").status_code == 200
    assert student.delete(f"{tokens}/{new['id']}").status_code == 204
    assert "revoked" in refusal(laptop.get("/me"), 401)
    listed = all_items(student, tokens)
    assert [bool(each["revoked_at"]) for each in listed] == [False, True]
    assert listed[1]["label"] == "laptop"
    assert "gj_" not in str(listed)


def test_anothers_token_cannot_be_revoked_under_ones_own_name(server, student):
    other = server.new_user()
    [token] = all_items(other, f"/users/{other.username}/tokens")
    refusal(student.delete(f"/users/{student.username}/tokens/{token['id']}"), 404)
    assert other.get("/me").status_code == 200


def test_live_tokens_are_limited(student):
    tokens = f"/users/{student.username}/tokens"
    assert {student.post(tokens).status_code for _ in range(49)} == {201}
    assert "50" in refusal(student.post(tokens), 409)
