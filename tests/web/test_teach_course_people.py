"""The pages of accounts and the roster, without a browser."""

import csv
import io
from base64 import b64decode

import pytest

from app.services.courses.roster import MAX_BYTES
from app.sheets.writing import write_xlsx
from tests.web.support import MARKUP, Document, Reader, assert_stays_text, new_reader

IMPORT = "/teach/people/_import"
CHINESE = {"Accept-Language": "zh"}


def preview(instructor, content, name="class.csv", headers=None, **fields):
    return instructor.send_form(IMPORT, fields, files={"file": (name, content)}, headers=headers)


def confirm(instructor, response):
    shown = Document(response)
    fields = {name: shown.value_of(name) for name in ("previewed", "file_name", "section")}
    return instructor.send_form(IMPORT, fields)


def downloads(response):
    links = Document(response).find("a", download="passwords.csv")
    texts = [b64decode(link["href"].partition(",")[2]).decode("utf-8-sig") for link in links]
    return [list(csv.DictReader(io.StringIO(text))) for text in texts]


def secrets_in(response):
    return [
        part.partition("</pre>")[0].strip()
        for part in response.text.split('<pre tabindex="0">')[1:]
    ]


def can_log_in(site, username, password):
    with Reader(site) as reader:
        fields = {"username": username, "password": password}
        return reader.send_form("/login", fields).status_code == 303


def listed(instructor, address="/teach/people", **query):
    page = instructor.page(address, params=query or None)
    names = [link["href"].removeprefix("/teach/people/") for link in page.find("a")]
    return [name for name in names if name[0] not in "/_#"], page


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_roster_is_stored_only_when_confirmed_and_gives_passwords_once(site, instructor, kind):
    first, second = (f"00{len(kind)}{number}" for number in (1, 2))
    rows = [["学号", "姓名", "班级"], [first, "学生01", "一班"], [second, "学生02", ""]]
    text = "\r\n".join(map(",".join, rows))
    content = text.encode("gbk") if kind == "csv" else write_xlsx(rows, "名单")

    shown = preview(instructor, content, f"名单.{kind}", section="二班")
    assert "学生02" in shown.text
    assert site.admin.get(f"/users/{first}").status_code == 404

    done = confirm(instructor, shown)
    for_excel, plain = downloads(done)
    assert [(row["username"], row["section"]) for row in plain] == [
        (first, "一班"),
        (second, "二班"),
    ]
    assert for_excel[0]["username"] == f'="{first}"'
    assert plain[0]["password"] in Document(done).text
    assert done.headers["cache-control"] == "no-store"

    again = confirm(instructor, shown)
    assert "Unchanged: 2" in again.text
    assert downloads(again) == []
    assert can_log_in(site, first, plain[0]["password"])


def test_a_preview_marks_what_changes(site, instructor):
    name = site.new_user().username

    shown = preview(instructor, f"id,name,shoe size\n{name},Renamed,9\n", headers=CHINESE)

    assert "<ins>Renamed</ins>" in shown.text
    assert "已忽略这些列" in shown.text


def test_faulty_rows_are_listed_and_nothing_is_imported(site, instructor):
    content = "id,name,email\nfine-row,A,\n,B,\n2.02E+11,C,\nother-row,D,nowhere\n"

    english, chinese = (preview(instructor, content, headers=each) for each in ({}, CHINESE))

    assert english.status_code == 422
    for words in ("Faults: 3", "3The student id is missing", "4The student id", "not an email"):
        assert words in Document(english).text
    for words in ("3缺少学号", "丢失了位数", "不是有效的邮箱地址"):
        assert words in Document(chinese).text
    assert not Document(english).find("input", name="previewed")
    assert site.admin.get("/users/fine-row").status_code == 404


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b"", 422, "是空的"),
        (b"a,b\n1,2\n", 422, "没有“学号”列"),
        (b"PK\x03\x04 cut", 422, "已损坏"),
        (b"x" * (MAX_BYTES + 1), 422, "2 MiB"),
        (b"x" * (2 * MAX_BYTES), 413, "上限"),
    ],
    ids=["empty", "no ids", "cut short", "too large", "far too large"],
)
def test_a_file_that_is_no_roster_is_refused(instructor, content, status, words):
    response = preview(instructor, content, headers=CHINESE)

    assert response.status_code == status
    assert words in Document(response).text


def test_a_roster_of_the_largest_size_survives_its_preview(site, instructor):
    rows = [f"large-{number},{'?' * (MAX_BYTES // 40 - 20)}" for number in range(40)]

    done = confirm(instructor, preview(instructor, "\n".join(["id,remark", *rows])))

    assert len(downloads(done)[0]) == 40


@pytest.mark.parametrize("previewed", ["a", "名单"])
def test_a_damaged_preview_is_refused(instructor, previewed):
    response = instructor.send_form(IMPORT, {"previewed": previewed})

    assert (response.status_code, "damaged" in response.text) == (422, True)


def test_people_are_searched_filtered_and_paged(site, instructor):
    names = [f"paged{number:02}" for number in range(35)]
    rows = "".join(f"{name},Name {name[-2:]},paged & co\n" for name in names)
    site.admin.post("/users/import", content=f"id,name,section\n{rows}").raise_for_status()
    site.admin.patch("/users/paged07", json={"active": False})

    first, page = listed(instructor, section="paged & co", role="", state="")
    second, last = listed(instructor, page.find("a", rel="next")[0]["href"])

    assert first + second == names
    assert "Accounts: 35" in last.text
    assert listed(instructor, section="paged & co", search="name 12")[0] == ["paged12"]
    assert listed(instructor, search="PAGED", state="deactivated")[0] == ["paged07"]
    assert listed(instructor, search="paged", role="instructor")[0] == []
    assert "not one of" in instructor.page("/teach/people?role=dean", 422).text


def test_an_account_is_added_with_a_password(site, instructor):
    fields = {"username": "new", "name": "Assistant 01", "role": "instructor", "email": "nowhere"}

    refused = instructor.send_form("/teach/people/_new", fields)
    made = instructor.send_form("/teach/people/_new", fields | {"email": ""})
    twice = instructor.send_form("/teach/people/_new", {"username": "NEW"})

    assert (refused.status_code, twice.status_code) == (422, 409)
    assert Document(refused).value_of("name") == "Assistant 01"
    username, password, token = secrets_in(made)
    assert can_log_in(site, username, password)
    assert site.client(token).get("/me").json()["role"] == "instructor"
    assert instructor.page("/teach/people/new").value_of("name") == "Assistant 01"


def test_a_person_s_details_change_all_together_or_not_at_all(site, instructor):
    site.admin.post("/users", json={"username": "学生.01@x", "section": "A"}).raise_for_status()
    address = "/teach/people/学生.01@x"

    for wrong in ({"email": "nowhere"}, {"role": "dean"}):
        assert instructor.send_form(address, {"name": "Lost", **wrong}).status_code == 422
    assert instructor.page(address).value_of("name") == ""
    saved = instructor.send_form(address, {"name": "学生01", "section": ""}, follow_redirects=True)

    assert [Document(saved).value_of(field) for field in ("name", "section")] == ["学生01", ""]
    instructor.page("/teach/people/nobody", 404)


def test_a_reset_and_a_deactivation_shut_the_old_ways_in(site, instructor):
    student = new_reader(site)
    address = f"/teach/people/{student.username}"

    [password] = secrets_in(instructor.send_form(f"{address}/password"))
    assert student.get("/account").status_code == 303
    assert password not in instructor.get(address).text

    instructor.send_form(f"{address}/active", {"active": "false"})
    assert not can_log_in(site, student.username, password)
    instructor.send_form(f"{address}/active", {"active": "true"})
    assert can_log_in(site, student.username, password)
    student.close()


def test_a_person_s_token_is_made_and_revoked(site, instructor):
    name = site.new_user().username

    made = instructor.send_form(f"/teach/people/{name}/tokens", {"label": "lab"})
    client = site.client(secrets_in(made)[0])
    assert client.get("/me").json()["username"] == name

    actions = [form["action"] for form in Document(made).find("form")]
    instructor.send_form([action for action in actions if action.endswith("/revoke")][-1])
    assert client.get("/me").status_code == 401


def test_names_never_become_markup(instructor):
    text = io.StringIO()
    csv.writer(text).writerows([["id", "name", "section", MARKUP], ["marked", MARKUP, MARKUP, ""]])
    shown = preview(instructor, text.getvalue(), "<img id=injected>.csv", section=MARKUP)
    details = {"name": MARKUP, "section": MARKUP}

    for response in (
        shown,
        confirm(instructor, shown),
        preview(instructor, "id,name\n<img id=injected>,A\n"),
        instructor.send_form("/teach/people/_new", {"username": "marked2", **details}),
        instructor.send_form("/teach/people/_new", {"username": MARKUP, **details}),
        instructor.send_form("/teach/people/marked/tokens", {"label": MARKUP}),
        instructor.get("/teach/people", params={"search": MARKUP, "section": MARKUP}),
    ):
        assert_stays_text(response)
