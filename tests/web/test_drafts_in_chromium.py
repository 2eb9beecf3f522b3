"""A typed program outlasts old submissions, other tabs, a cut network and an ended session."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.programs import SLUG, WRONG
from tests.web.browsing import (
    assert_source,
    button,
    editor,
    end_session,
    log_in_again,
    text_box,
    text_file,
    write_program,
)
from tests.web.support import new_reader, submitted

pytestmark = pytest.mark.slow

PROBLEM = f"/problems/{SLUG}"
DRAFT = "print('an evening of work')"


@pytest.fixture
def page(student, browse):
    """A tab in which the student has typed `DRAFT`."""
    tab = browse(student)
    tab.goto(PROBLEM)
    write_program(tab, "python", DRAFT)
    return tab


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(PROBLEM)
    return tab


def test_a_draft_can_be_restored_after_an_old_submission_was_edited(student, page):
    address = submitted(student, SLUG, WRONG)
    page.get_by_text("Try it on your own input").click()
    page.fill("#input", "my own input")
    for link in ("Edit and resubmit", "Run it in the editor"):
        page.goto(address)
        page.get_by_role("link", name=link).click()
        expect(page.locator("#source")).to_have_value(WRONG["source"])
        example = page.input_value("#input")
        button(page, "Run").click()
        expect(text_box(page.locator("#trial"), "Your output")).to_be_visible()
        write_program(page, "c", f"// {link}")

        page.reload()

        assert_source(page, f"// {link}")
        expect(page.locator("#input")).to_have_value(example)
        button(page.locator("li", has_text=DRAFT), "Restore the draft").click()
        assert_source(page, DRAFT)
        expect(page.get_by_label("Language")).to_have_value("python")
        expect(page.locator("#source-drafts")).to_contain_text(f"// {link}")
    button(page.locator("#input-drafts"), "Restore the draft").click()
    page.reload()
    expect(page.get_by_label("Input", exact=True)).to_be_visible()
    expect(page.locator("#input")).to_have_value("my own input")


def test_two_tabs_keep_one_version_each(page):
    stale = second_tab(page)
    assert_source(stale, DRAFT)
    for turn in range(2):
        write_program(page, "python", f"first = {turn}")
        write_program(stale, "python", f"second = {turn}")

    expect(page.locator("#source-drafts code")).to_have_text(["second = 1"])
    page.reload()
    assert_source(page, "second = 1")
    expect(page.locator("#source-drafts code")).to_have_text(["first = 1"])
    page.once("dialog", lambda question: question.accept())
    button(page, "Discard").click()
    expect(stale.locator("#source-drafts")).to_be_hidden()


def test_a_draft_is_unsent_until_the_judge_has_it(page):
    questions = []
    page.on("dialog", lambda question: (questions.append(question.message), question.dismiss()))
    page.context.set_offline(True)
    button(page, "Submit").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)

    button(page, "Log out").click()
    page.reload()

    assert_source(page, DRAFT)
    assert [each.splitlines()[1:] for each in questions] == [[SLUG]]
    button(page, "Submit").click()
    expect(page.locator("#verdict")).to_be_visible()
    button(page, "Log out").click()
    page.wait_for_url("/login")
    assert len(questions) == 1


def test_a_logout_that_fails_deletes_nothing(page):
    page.on("dialog", lambda question: question.accept())
    page.context.set_offline(True)
    button(page, "Log out").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)

    page.reload()

    assert_source(page, DRAFT)


def test_logging_out_leaves_no_tab_to_the_next_person(page):
    stale, account = second_tab(page), page.context.new_page()
    account.goto("/account")
    page.once("dialog", lambda question: question.accept())

    button(page, "Log out").click()

    stale.wait_for_url("/login")
    expect(account.get_by_role("dialog")).to_be_visible()
    account.keyboard.press("Escape")
    expect(account.get_by_role("dialog")).to_be_visible()
    expect(account.locator("main")).to_be_hidden()
    assert "evening" not in stale.evaluate("JSON.stringify(localStorage)")


def test_the_next_student_neither_sees_nor_sends_a_draft_that_was_left(site, student, page):
    end_session(student)
    with closing(new_reader(site)) as follower:
        tab = second_tab(page)
        tab.get_by_label("User name").fill(follower.username)
        tab.get_by_label("Password").fill(follower.password)
        button(tab, "Log in").click()

        assert_source(tab, "")
        expect(tab.locator("#source-drafts")).to_be_hidden()
        expect(editor(page)).to_be_hidden()
        log_in_again(page, student.password)
        expect(editor(page)).to_be_visible()
        expect(editor(tab)).to_be_hidden()
        button(page, "Submit").click()
        expect(page.locator("#verdict")).to_be_visible()
        assert follower.api.get("/submissions").json()["items"] == []


def test_a_file_is_sent_after_a_new_login_and_the_text_beside_it_stays(student, page):
    page.set_input_files("#file", text_file("other.py", "print('from a file')"))
    expect(page.get_by_text("The file is sent. Anything typed")).to_be_visible()
    end_session(student)

    button(page, "Submit").click()
    log_in_again(page, "not the password")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("password")
    log_in_again(page, student.password)

    expect(page.locator(".source")).to_contain_text("from a file")
    expect(page.get_by_text("logged out")).to_have_count(0)
    assert len(student.api.get("/submissions").json()["items"]) == 1
    page.goto(PROBLEM)
    assert_source(page, DRAFT)


def test_a_released_draft_is_read_and_a_full_storage_is_named(student, page):
    key = f"gridjudge/{student.username}/draft/{SLUG}"
    page.evaluate("key => localStorage[key] = JSON.stringify({text: 'old = 1'})", key)
    page.reload()
    assert_source(page, "old = 1")
    page.evaluate("""() => {
        for (let size = 2 ** 23; size >= 1; size /= 2) {
            try { localStorage.setItem(size, "x".repeat(size)); } catch {}
        }
    }""")

    write_program(page, "python", DRAFT * 9)

    expect(page.get_by_text("cannot keep your draft").first).to_be_visible()


def test_typing_over_a_selection_breaks_no_policy(page):
    write_program(page, "python", "first = 1\nsecond = 2")
    for key in ("Control+Home", "ArrowRight", "Shift+ArrowDown", "x", "Control+a", "("):
        page.keyboard.press(key)

    assert_source(page, "(fxecond = 2)")
