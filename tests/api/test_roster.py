"""Importing a class."""

import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.sheets.rosters import HEADER, lines, workbook
from tests.support.api import all_items, refusal

pytestmark = pytest.mark.in_process

IMPORT = "/users/import"


def imported(server, text, **params):
    response = server.admin.post(IMPORT, content=text, params=params)
    assert response.status_code == 200, response.text
    return response.json()


def can_log_in(server, item):
    login = {"username": item["username"], "password": item["password"]}
    return server.client().post("/login", json=login).status_code == 201


def test_a_class_is_tried_imported_and_imported_again(own_server):
    rows = [(f"0{n:05}", f"学生{n}", "大班", f"student{n}@example.edu") for n in range(300)]
    data = lines(HEADER, *rows).encode("gbk")

    trial = imported(own_server, data, dry_run=True)
    assert (trial["dry_run"], trial["created"]) == (True, 300)
    assert {item["password"] for item in trial["items"]} == {None}
    assert all_items(own_server.admin, "/users", section="大班") == []

    first = imported(own_server, data)["items"]
    assert [item | {"password": None} for item in first] == trial["items"]
    assert len({item["password"] for item in first}) == 300
    stored = all_items(own_server.admin, "/users", section="大班")
    assert [(u["username"], u["name"], u["section"], u["email"]) for u in stored] == rows

    files = {"file": ("名单.xlsx", workbook(HEADER, *rows))}
    again = own_server.admin.post(IMPORT, files=files).json()
    assert (again["created"], again["updated"], again["unchanged"]) == (0, 0, 300)
    assert {item["password"] for item in again["items"]} == {None}
    assert can_log_in(own_server, first[0])


def test_an_update_changes_only_what_the_file_says(own_server):
    [old, _] = imported(own_server, "id,name,email\nu1,Old,u1@example.edu\nu2,,\n", section="U")[
        "items"
    ]
    result = imported(own_server, "id,name,email,section\nU1,New,,U\n")
    [item] = result["items"]
    assert (item["username"], item["action"], item["changed"]) == ("u1", "updated", ["name"])
    user = own_server.admin.get("/users/u1").json()
    assert (user["name"], user["section"], user["email"]) == ("New", "U", "u1@example.edu")
    assert result["notes"] == [
        "These students of the same sections are not in the file, and stay active: u2."
    ]
    assert can_log_in(own_server, old)


def test_instructors_deactivation_and_lost_zeros_are_noted(own_server):
    imported(own_server, "id,name\ngone1,Student 01\n0077777,Student 02\n")
    own_server.admin.patch("/users/gone1", json={"active": False})
    before = own_server.admin.get("/me").json()
    result = imported(own_server, "id,name\nAdmin,Student 03\ngone1,Student 01\n77777,Student 02\n")
    assert [item["action"] for item in result["items"]] == ["unchanged", "unchanged", "created"]
    assert [note.rpartition(" ")[2] for note in result["notes"]] == ["0077777.", "admin.", "gone1."]
    assert own_server.admin.get("/me").json() == before
    assert own_server.admin.get("/users/gone1").json()["active"] is False


@pytest.mark.parametrize("dry_run", [False, True])
def test_faults_are_all_listed_and_nothing_is_stored(own_server, dry_run):
    text = "id,name\nsound1,Student 01\n\n" + ",Student 02\n" * 150
    response = own_server.admin.post(IMPORT, content=text, params={"dry_run": dry_run})
    assert response.status_code == 422
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert [fault["row"] for fault in body["errors"]] == list(range(4, 154))
    assert "150 faults" in body["detail"]
    assert "In row 4: The student id is missing." in body["detail"]
    refusal(own_server.admin.get("/users/sound1"), 404)


@pytest.mark.parametrize(
    ("format", "username", "written"), [("csv", "0901", "0901"), ("excel-csv", "0902", '="0902"')]
)
def test_the_passwords_come_as_a_file_in_which_text_stays_text(
    own_server, format, username, written
):
    text = f"id,name\n{username},=1+1\n"
    response = own_server.admin.post(IMPORT, content=text, params={"format": format})
    [row] = csv.DictReader(response.content.decode("utf-8-sig").splitlines())
    assert (row["username"], row["name"]) == (written, "'=1+1")
    assert can_log_in(own_server, row | {"username": username})


def test_a_misplaced_dry_run_imports_nothing(own_server):
    files = {"file": ("class.csv", b"id\nsound2\n")}
    for misplaced in ({"data": {"dry_run": "true"}}, {"params": {"dry-run": "true"}}):
        assert "ignored" in refusal(own_server.admin.post(IMPORT, files=files, **misplaced), 422)
    refusal(own_server.admin.get("/users/sound2"), 404)


def test_an_unusable_file_is_refused(own_server):
    files = {"file": ("class.xls", b"<html></html>")}
    assert "class.xls: it is a web page" in refusal(own_server.admin.post(IMPORT, files=files), 422)
    assert "2 MiB" in refusal(own_server.admin.post(IMPORT, content=bytes(2**21 + 1)), 413)


def test_imports_at_once_give_each_student_one_password(shared_process):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: imported(shared_process, "id\ntwice1\n"), range(4)))
    [item] = [each["items"][0] for each in results if each["created"]]
    assert can_log_in(shared_process, item)


def test_a_lost_list_is_reissued_only_to_those_who_never_logged_in(server):
    data = "student id\nlost1\nlost2\nadmin\n"
    used, unused, _ = imported(server, data)["items"]
    assert can_log_in(server, used)
    assert "new first password: lost2." in imported(server, data, reissue=1, dry_run=1)["notes"][0]

    kept, reissued, instructor = imported(server, data, reissue=True)["items"]

    assert (kept["password"], instructor["password"]) == (None, None)
    assert [can_log_in(server, each) for each in (used, unused, reissued)] == [True, False, True]


def test_a_reissue_leaves_out_the_deactivated_and_those_reset_after_a_login(server):
    data = "student id\nreset1\ngone1\nfresh1\n"
    used, _, _ = imported(server, data)["items"]
    assert can_log_in(server, used)
    after_reset = server.admin.post("/users/reset1/password-reset").json()
    server.admin.patch("/users/gone1", json={"active": False})

    items = imported(server, data, reissue=True)["items"]

    assert [each["username"] for each in items if each["password"]] == ["fresh1"]
    assert can_log_in(server, after_reset)


def test_columns_are_picked_in_the_query(server):
    result = imported(server, "Nimi;Tunnus\nA B;picked1\n", column=["id=Tunnus", "name=1"])

    assert (result["columns"], result["first_row"]) == ({"id": 2, "name": 1}, 2)
    assert server.admin.get("/users/picked1").json()["name"] == "A B"


@pytest.mark.parametrize("search", ["NÚÑEZ", "nunez", "núñez ZOË"])
def test_a_search_ignores_case_accents_and_the_order_of_words(server, search):
    imported(server, "id,name\naccents1,Zoë Núñez\n")

    found = server.admin.get("/users", params={"search": search}).json()["items"]

    assert [each["username"] for each in found] == ["accents1"]
