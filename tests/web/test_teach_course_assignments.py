"""The pages of assignments, extensions, grades and submissions, without a browser."""

import csv
import io
from datetime import datetime

import pytest

from app.web.teaching.course.grades import bands
from tests.support.course import OTHER, as_json, in_days
from tests.support.programs import ACCEPTED, SLUG, WRONG
from tests.support.server import wait_until
from tests.web.support import MARKUP, Document, assert_stays_text, assign

NEW = "/teach/assignments/_new"
FORM = {
    "slug": "from-the-form",
    "title": "第三周",
    "problems": [OTHER, SLUG],
    "sections": ["nobody is here"],
    "opens_at": "2031-03-01T08:00",
    "due_at": "2031-03-08T23:59",
    "accepts": ["source"],
}


@pytest.fixture(autouse=True)
def without_leftovers(site):
    def slugs():
        return {each["slug"] for each in site.admin.get("/assignments?limit=200").json()["items"]}

    before = slugs()
    yield
    for slug in slugs() - before:
        site.admin.delete(f"/assignments/{slug}")


def stored(site, slug=FORM["slug"]):
    return site.admin.get(f"/assignments/{slug}").json()


def as_shown(page):
    """What a browser would send, if nothing were touched."""
    fields = {}
    for field in page.find("input"):
        if "name" in field and (field["type"] != "checkbox" or "checked" in field):
            fields.setdefault(field["name"], []).append(field["value"])
    return fields


def students_on(page):
    links = [link["href"].partition("/teach/people/")[2] for link in page.find("a")]
    return [name for name in links if name]


def test_an_assignment_is_made_changed_and_deleted(site, instructor):
    extras = {"closes_at": "2031-03-10T12:00", "late_penalty_percent_per_day": "12.5"}
    made = instructor.send_form(NEW, FORM | extras | {"personal_maps": "on"})
    address = made.headers["location"]
    assert {
        "problems": [OTHER, SLUG],
        "opens_at": "2031-03-01T00:00:00Z",
        "closes_at": "2031-03-10T04:00:00Z",
        "late_penalty_percent_per_day": 12.5,
        "accepts": ["source"],
        "explanations": False,
        "personal_maps": True,
    }.items() <= stored(site).items()
    assert instructor.send_form(NEW, FORM).status_code == 409
    assert "2031-03-08 23:59 UTC+08:00" in instructor.page("/teach/assignments").text

    change = {"accepts": ["source", "answers"], "explanations": "on", "sections": []}
    instructor.send_form(f"{address}/settings", FORM | change)
    assert {
        "sections": [],
        "closes_at": "2031-03-08T15:59:00Z",
        "accepts": ["source", "answers"],
        "explanations": True,
        "personal_maps": False,
    }.items() <= stored(site).items()

    instructor.send_form(f"{address}/delete")
    instructor.page(address, 404)


def test_the_overview_shows_the_next_deadline(site, instructor):
    soon = {"opens_at": in_days(-1), "due_at": in_days(0.01)}
    assignment = {"slug": "due-next", "title": "第三周", "problems": [SLUG], **soon}
    site.admin.post("/assignments", json=as_json(**assignment)).raise_for_status()
    assert "第三周" in instructor.page("/teach").text


def test_the_new_form_needs_only_a_title_and_a_problem(site, instructor):
    fields = as_shown(instructor.page(NEW))

    instructor.send_form(NEW, fields | {"title": "Week 1", "problems": SLUG, "sections": "none"})

    made = stored(site, fields["slug"][0])
    assert (made["state"], made["accepts"], made["explanations"]) == ("open", ["source"], True)


@pytest.mark.parametrize("closes_at", [None, "2031-11-02T06:30:59.7Z", "2031-11-09T00:00:30Z"])
def test_saving_an_untouched_form_changes_nothing(site, student, instructor, closes_at):
    # In New York, 01:30 comes twice on that day.
    before = assign(
        site,
        student,
        problems=[OTHER, SLUG],
        sections=["emptied"],
        due_at="2031-11-02T06:30:59.5Z",
        closes_at=closes_at,
        late_penalty_percent_per_day=33.333,
    )
    address = f"/teach/assignments/{before['slug']}/settings"

    for zone in ("America/New_York", ""):
        instructor.send_form("/preferences", {"zone": zone})
        assert instructor.send_form(address, as_shown(instructor.page(address))).status_code == 303
        assert stored(site, before["slug"]) == before


def test_times_are_read_in_the_zone_that_the_form_showed(site, instructor):
    in_berlin = FORM | {"zone": "Europe/Berlin"}

    refused = instructor.send_form(NEW, in_berlin | {"due_at": "2031-03-30T02:30"})
    instructor.send_form(NEW, in_berlin)

    assert "clocks of Europe/Berlin change" in refused.text
    assert Document(refused).value_of("zone") == "Europe/Berlin"
    assert stored(site)["due_at"] == "2031-03-08T22:59:00Z"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"title": " "}, "标题不能为空"),
        ({"slug": "第三周"}, "不能用作短名称"),
        ({"problems": []}, "至少选择一道题"),
        ({"problems": ["gone"]}, "不存在"),
        ({"accepts": []}, "计分方式"),
        ({"accepts": ["essays"]}, "accepts"),
        ({"due_at": ""}, "请填写日期和时间"),
        ({"due_at": "soon"}, "不是有效的时间"),
        ({"opens_at": "0001-01-01T00:00"}, "不是有效的时间"),
        ({"due_at": "2031-02-01T00:00"}, "不能早于开始时间"),
        ({"closes_at": "2031-03-08T23:58"}, "不能早于截止时间"),
        ({"late_penalty_percent_per_day": "101"}, "100"),
        ({"late_penalty_percent_per_day": "nan"}, "100"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(site, instructor, change, words):
    fields = FORM | {"hide_problems": "on"} | change

    response = instructor.send_form(NEW, fields, headers={"Accept-Language": "zh"})

    assert response.status_code == 422
    assert words in response.text.partition('role="alert"')[2].partition("</p>")[0]
    kept = as_shown(Document(response))
    assert (kept["title"], kept["due_at"]) == ([fields["title"]], [fields["due_at"]])
    assert ("hide_problems" in kept, "explanations" in kept) == (True, False)
    assert site.admin.get(f"/assignments/{FORM['slug']}").status_code == 404


def test_an_extension_is_granted_and_withdrawn(site, student, instructor):
    slug = assign(site, student, due_at="2031-03-08T15:59:00Z")["slug"]
    address = f"/teach/assignments/{slug}/extensions"
    fields = {"user": f" {student.username} ", "due_at": "2031-03-10T12:00"}

    def due():
        return student.api.get(f"/assignments/{slug}").json()["due_at"]

    for wrong, words in [
        ({"user": "nobody"}, "no user named"),
        ({"user": instructor.username}, "not a student"),
        ({"due_at": "2031-03-08T23:58"}, "2031-03-08 23:59 UTC+08:00"),
        ({"closes_at": "2031-03-09T12:00"}, "cannot close before"),
    ]:
        refused = instructor.send_form(address, fields | wrong)
        assert refused.status_code == 422
        assert words in refused.text.partition('role="alert"')[2].partition("</p>")[0]
    granted = instructor.send_form(address, fields, follow_redirects=True)
    assert students_on(Document(granted)) == [student.username]
    assert due() == "2031-03-10T04:00:00Z"

    instructor.send_form(f"{address}/{student.username}/withdraw")
    assert due() == "2031-03-08T15:59:00Z"


def test_the_gradebook_of_300_students_shows_who_is_late_and_what_counts(site, student, instructor):
    rows = "".join(
        f"graded{number:03},学生{number:03},graded {number % 2}\n" for number in range(299)
    )
    site.admin.post("/users/import", content=f"id,name,section\n{rows}").raise_for_status()
    counting = student.api.judged(SLUG, **ACCEPTED)
    student.api.judged(SLUG, **WRONG)
    slug = assign(
        site,
        student,
        sections=["graded 0", "graded 1", f"section of {student.username}"],
        late_penalty_percent_per_day=10,
        **as_json(due_at=in_days(-1.5), closes_at=in_days(1)),
    )["slug"]
    address = f"/teach/assignments/{slug}"

    def shown(**query):
        return students_on(instructor.page(address, params=query))

    page = instructor.page(address)
    assert len(students_on(page)) == 300
    assert page.find("a", href=f"/submissions/{counting['id']}")
    for words in ("2 d late, 100 before the penalty", "×2", "1 / 300", "Mean0.3"):
        assert words in page.text
    assert shown(show="late") == [student.username]
    assert shown(order="highest")[:3] == [student.username, "graded000", "graded002"]
    assert shown(search="学生００７") == ["graded007"]
    assert [len(shown(section="graded 1")), len(shown(show="missing"))] == [149, 299]
    assert shown(show="flagged") == []
    course = instructor.page("/teach/assignments/_gradebook", params={"search": student.username})
    assert course.find("a", href=f"{address}?search={student.username}")

    for source in (address, "/teach/assignments/_gradebook"):
        file = instructor.get(f"{source}/download?format=csv")
        table = csv.DictReader(io.StringIO(file.content.decode("utf-8-sig")))
        assert {row["user"]: row["total"] for row in table}[student.username] == "80"
        instructor.page(f"{source}/download?format=pdf", 422)


def test_totals_fall_into_bands():
    found = bands([0, 39.99, 40, 199.99, 200, 200], 200)

    assert found == [("0–", 2), ("40–", 1), ("80–", 0), ("120–", 0), ("160–", 1), ("200", 2)]


def test_the_history_of_all_is_filtered(site, student, instructor):
    own, other = (each.judged(SLUG, **WRONG) for each in (student.api, site.new_user()))
    day = datetime.fromisoformat(own["created_at"]).date()

    def shown(**query):
        page = instructor.page("/teach/submissions", params=query)
        return [each for each in (own, other) if page.find("a", href=f"/submissions/{each['id']}")]

    assert shown(user="", verdict="WA", problem=SLUG, since=str(day)) == [own, other]
    assert shown(user=student.username) == [own]
    assert shown(verdict="AC") == shown(user="nobody") == []
    instructor.page("/teach/submissions?since=yesterday", 422)


def test_the_overview_counts_mistakes_and_the_status_names_the_worker(site, student, instructor):
    assign(site, student)
    curly = student.api.judged(SLUG, language="python", source="print(“8”)")
    student.api.get(f"/submissions/{curly['id']}/explanation?wait=true")
    report = wait_until(lambda: site.admin.get(f"/problems/{SLUG}/mistakes").json()["items"])

    overview, status = instructor.page("/teach"), instructor.page("/teach/status")

    assert report[0]["message"] in overview.text
    assert overview.find("a", href="/teach/submissions?verdict=CE&problem=")
    assert "Set up your course" not in overview.text
    assert site.admin.get("/status").json()["workers"][0]["id"] in status.text
    assert "No worker" not in status.text


def test_titles_names_and_sources_never_become_markup(site, student, instructor):
    slug = assign(site, student, title=MARKUP, sections=[MARKUP])["slug"]
    site.admin.patch(f"/users/{student.username}", json={"name": MARKUP, "section": MARKUP})
    extension = as_json(due_at=in_days(3), reason=MARKUP)
    site.admin.put(f"/assignments/{slug}/extensions/{student.username}", json=extension)
    submission = student.api.judged(SLUG, language="c", source=MARKUP)

    for page in (
        "",
        "/_new",
        "/_gradebook",
        f"/{slug}",
        f"/{slug}/settings",
        f"/{slug}/extensions",
    ):
        assert_stays_text(instructor.get(f"/teach/assignments{page}"))
    assert_stays_text(instructor.get("/teach"))
    assert_stays_text(instructor.get("/teach/submissions", params={"user": MARKUP}))
    assert_stays_text(instructor.get(f"/submissions/{submission['id']}"))
    assert_stays_text(instructor.send_form(NEW, FORM | {"slug": MARKUP, "due_at": MARKUP}))


def test_a_refusal_calls_the_short_name_as_the_form_does(instructor):
    text = Document(instructor.send_form(NEW, FORM | {"slug": "week 3"})).text

    assert '"week 3" cannot be a short name' in text
    assert "slug" not in text
