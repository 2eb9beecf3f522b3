"""What a person does in a Chromium tab."""

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def editor(page):
    return page.locator(".cm-content")


def write_program(page, language, source):
    page.get_by_label("Language").select_option(language)
    editor(page).click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def text_box(place, label):
    return place.locator(f".text-box:has(figcaption > span:text-is('{label}')) pre")


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def end_session(reader):
    """Ends it on the server, unknown to the tabs that have its cookie. The reader logs in anew."""
    reader.send_form("/logout")
    reader.log_in()


def log_in_again(page, password):
    dialog = page.get_by_role("dialog", name="Log in again")
    dialog.get_by_label("Password").fill(password)
    button(dialog, "Log in").click()


def assert_fits_phone(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url


def assert_source(page, text):
    expect(page.locator("#source")).to_have_value(text)
    expect(editor(page)).to_have_text(text)
