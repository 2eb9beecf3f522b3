"""A course with an assistant goes through a term and into the next, in Chromium."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.programs import ACCEPTED, SLUG
from tests.web.test_teach_course_browser import log_in

COURSE = "/courses/spring"


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def fill(page, **fields):
    for name, value in fields.items():
        page.locator(f"[name='{name}']").first.fill(str(value))


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M")


def add_account(page, browse, site, username, role, section=""):
    page.goto(f"{COURSE}/teach/people/_new")
    fill(page, username=username, section=section)
    page.select_option("[name=role]", label=role)
    press(page, "Add the account")
    return log_in(browse, site, username, page.locator(".text-box pre").nth(1).inner_text().strip())


def import_roster(page, base, text):
    page.goto(f"{base}/teach/people/_import")
    page.set_input_files(
        "[name=file]", {"name": "class.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    press(page, "Show a preview")


def test_a_term_and_the_next(site, instructor, browse):
    admin = browse(instructor)
    admin.goto("/teach/courses")
    fill(admin, title="Algorithms, spring", slug="spring")
    press(admin, "Create the course")
    teacher = add_account(admin, browse, site, "spring-teacher", "Instructor of this course")
    teacher.on("dialog", lambda dialog: dialog.accept())

    # The teacher sets up a course that is the only one that they can see.
    follow(teacher, re.compile("^Course$"))
    teacher.select_option("[name=time_zone]", "UTC")
    fill(teacher, late_days=1)
    press(teacher, "Save")
    import_roster(
        teacher, COURSE, "id,name,section\nspring1,One,Lecture and A\nspring2,Two,Lecture and B\n"
    )
    press(teacher, "Confirm the import")
    password = teacher.locator("td code").first.inner_text()
    assistant = add_account(teacher, browse, site, "spring-assistant", "Assistant", "A")
    teacher.goto(f"{COURSE}/teach/assignments/_new")
    teacher.check(f"[name=problems][value={SLUG}]")
    fill(
        teacher,
        title="Week 1",
        slug="week-1",
        opens_at=in_hours(-99),
        due_at=in_hours(-30),
        closes_at=in_hours(9),
    )
    fill(
        teacher,
        late_penalty_percent_per_day=25,
        **{f"points:{SLUG}": 80, f"manual_points:{SLUG}": 20},
    )
    press(teacher, "Create the assignment")

    # Two days late, of which the budget covers one.
    student = log_in(browse, site, "spring1", password)
    student.goto(f"/problems/{SLUG}")
    shows(
        student,
        "A right answer now earns 60 of 80 in Week 1 · 2 days late · using 1 free late day.",
    )
    student.set_input_files(
        "[type=file]",
        {"name": "main.c", "mimeType": "text/plain", "buffer": ACCEPTED["source"].encode()},
    )
    press(student, "Submit")
    shows(student, "Counts for Week 1: 60 of 80")
    submission = student.url

    assistant.goto("/teach")
    follow(assistant, "Week 1")
    expect(assistant.locator(".gradebook tbody tr")).to_have_count(1)
    follow(assistant, "Next ungraded")
    assistant.locator(".source li").nth(2).click()
    fill(assistant, text="Name this <b>constant</b>.")
    press(assistant, "Add the comment")
    fill(assistant, manual=12)
    press(assistant, "Graded, go to the next")
    shows(assistant, "Every submission that counts is graded.")

    student.reload()
    expect(student.locator(".comment")).to_have_count(0)
    teacher.reload()
    press(teacher, "Release comments and manual points")
    student.reload()
    expect(student.locator("#L3 .comment")).to_contain_text("Name this <b>constant</b>.")
    follow(student, "Week 1")
    student.get_by_text("Ask for a regrade").click()
    fill(student, text="It has a name.")
    press(student, "Send the request")

    assistant.goto("/teach")
    follow(assistant, "Regrade requests that wait")
    assistant.get_by_label("Your answer").fill("So it has.")
    press(assistant, "Send the answer")
    follow(assistant, "spring1 · week-1")
    assistant.get_by_text("Override or excuse").click()
    fill(assistant, points=80, reason="Regraded")
    press(assistant, "Save the decision")
    student.reload()
    shows(student, "So it has.")
    student.goto("/")
    follow(student, "Your total so far: 80 / 100")
    shows(student, "Free late days left")

    # The registrar respells a section, and the assistant keeps it.
    import_roster(teacher, COURSE, "id,section\nspring1,Lecture and Lab A\nspring2,Lecture and B\n")
    expect(teacher.get_by_label("Rename instead of moving")).to_be_checked()
    press(teacher, "Confirm the import")
    assistant.goto(f"{COURSE}/teach/assignments/_gradebook")
    expect(assistant.locator(".gradebook tbody tr")).to_contain_text("Lecture, Lab A")

    teacher.goto(f"{COURSE}/teach/assignments/week-1/settings")
    teacher.get_by_label("Closes", exact=True).fill(in_hours(-1))
    press(teacher, "Save")
    follow(teacher, re.compile("^Course$"))
    fill(teacher, label="Handed in")
    press(teacher, "Freeze a copy")
    press(teacher, "Archive the course")
    follow(teacher, "Audit trail")
    expect(teacher.locator("tr", has_text="Grade overridden")).to_contain_text("spring-assistant")
    teacher.goto(f"{COURSE}/teach/course")
    press(teacher, "Anonymise the students")
    follow(teacher, "Handed in")
    expect(teacher.locator("tbody tr", has_text="80 / 100")).to_contain_text("anonymous-")

    teacher.goto(f"{COURSE}/teach/course")
    fill(teacher, new_title="Algorithms, autumn", slug="autumn", shift_days=182)
    press(teacher, "Copy the course")
    import_roster(teacher, "/courses/autumn", "id\nautumn1\n")
    press(teacher, "Confirm the import")
    teacher.goto("/courses/autumn/teach/assignments/_gradebook")
    expect(teacher.locator(".gradebook tbody tr")).to_contain_text(["autumn1"])
    shows(teacher, "0 / 0")
    assert assistant.request.get("/courses/autumn/teach").status == 404
    assert student.request.get(submission, max_redirects=0).status == 303
