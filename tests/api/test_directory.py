"""Finding and changing accounts."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import all_items, refusal

pytestmark = pytest.mark.in_process


@pytest.fixture(scope="module")
def admin(own_server):
    roster = (
        "id,name,section,email\n01,学生甲,A,\n02,Student 100%,A,\n03,,B,three@example.edu\n04,,C,"
    )
    assert own_server.admin.post("/users/import", content=roster).status_code == 200
    assert own_server.admin.patch("/users/04", json={"active": False}).status_code == 200
    return own_server.admin


@pytest.mark.parametrize(
    ("filters", "usernames"),
    [
        ({"section": "A"}, ["01", "02"]),
        ({"section": "", "role": "instructor", "search": "ADM"}, ["admin"]),
        ({"active": False, "role": "student"}, ["04"]),
        ({"active": True, "section": "C"}, []),
        ({"search": "生甲"}, ["01"]),
        ({"search": "%"}, ["02"]),
        ({"search": "THREE@"}, ["03"]),
        ({"search": "\0", "section": "\0"}, []),
    ],
)
def test_filters(admin, filters, usernames):
    assert [user["username"] for user in all_items(admin, "/users", 1, **filters)] == usernames


def test_sections_count_their_active_students(admin):
    sections = all_items(admin, "/sections", 1)
    assert sections == [{"name": "A", "students": 2}, {"name": "B", "students": 1}]


def test_a_change_touches_only_its_fields_and_a_refused_one_none(own_server, admin):
    path = f"/users/{own_server.new_user().username}"
    admin.patch(path, json={"name": "Student 05", "email": "student5@example.edu"})
    user = admin.patch(path, json={"email": ""}).json()
    assert (user["name"], user["email"]) == ("Student 05", "")
    for bad in ({"email": "nowhere"}, {"section": "a\0"}, {"section": "a" * 201}, {"id": 1}):
        refusal(admin.patch(path, json={"name": "Other", **bad}), 422)
    assert admin.get(path).json() == user


def test_the_last_instructor_stays(own_process):
    admin = own_process.admin
    for change in ({"active": False}, {"role": "student"}):
        assert "last active instructor" in refusal(admin.patch("/users/admin", json=change), 409)

    def step_down(client):
        return client.patch(f"/users/{client.username}", json={"role": "student"}).status_code

    both = [admin, own_process.new_user("instructor")]
    with ThreadPoolExecutor(2) as pool:
        statuses = list(pool.map(step_down, both))
    assert sorted(statuses) == [200, 409]
    both[statuses.index(409)].patch("/users/admin", json={"role": "instructor"})
    assert admin.get("/me").json()["role"] == "instructor"
