#!/usr/bin/env python3
"""Takes docs/images/counterexample.png on a judge of its own. Needs Chromium and the dev extras.

With a folder as its argument, it saves every student page there instead, to look at: on a desktop
and on a phone, in both languages, light and dark.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
GRIDJUDGE = [sys.executable, "-m", "app.cli"]
PROGRAMS = ROOT / "problems" / "battle-city" / "submissions"
SUBMITTED = (
    "wrong_answer/brick_overwritten.cpp",
    "compile_error/curly_quotes.py",
    "accepted/textbook.py",
)
DESKTOP = {"width": 1200, "height": 860}
PHONE = {"width": 360, "height": 740}
LOOKS: dict[str, dict[str, Any]] = {
    "desktop-en": {"viewport": DESKTOP, "locale": "en-GB"},
    "desktop-zh": {"viewport": DESKTOP, "locale": "zh-CN", "color_scheme": "dark"},
    "phone-en": {"viewport": PHONE, "locale": "en-GB", "color_scheme": "dark"},
    "phone-zh": {"viewport": PHONE, "locale": "zh-CN"},
}
PAGES = {
    "home": "/",
    "assignment": "/assignments/week-3",
    "problem": "/problems/battle-city?edit=1",
    "answers": "/problems/battle-city/answers",
    "wrong": "/submissions/1",
    "broken": "/submissions/2",
    "accepted": "/submissions/3",
    "history": "/submissions",
    "account": "/account",
    "missing": "/missing",
}


@contextmanager
def judge() -> Iterator[tuple[str, str]]:
    """Yields its address and an instructor's token."""
    with tempfile.TemporaryDirectory() as folder:
        add = [*GRIDJUDGE, "user", "add", "teacher", "--role", "instructor", "--data-dir", folder]
        serve = [*GRIDJUDGE, "serve", "--port", "0", "--data-dir", folder]
        log = Path(folder) / "log"
        with log.open("w") as output:
            server = subprocess.Popen(serve, cwd=ROOT, stdout=output, stderr=output)
        try:
            while not (ready := re.search(r"ready at (http://[\d.:]+)", log.read_text())):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            yield ready[1], subprocess.check_output(add, cwd=ROOT, text=True).strip()
        finally:
            server.terminate()
            server.wait()


def fill(url: str, token: str) -> str:
    """Makes a student with assignments and submissions. Returns their password."""
    api = httpx.Client(base_url=f"{url}/api/v1", timeout=120, trust_env=False)
    api.headers["Authorization"] = f"Bearer {token}"
    today = datetime.now(UTC).replace(hour=23, minute=59, second=0, microsecond=0)
    for slug, title, start, problems in (
        ("week-3", "Week 3: shortest paths", -2, ["battle-city", "tempter-of-the-bone"]),
        ("week-4", "Week 4: pruning", 5, ["tempter-of-the-bone"]),
    ):
        offsets = {"opens_at": 0, "due_at": 7, "closes_at": 10}
        times = {key: (today + timedelta(start + n)).isoformat() for key, n in offsets.items()}
        rules = {"problems": problems, "late_penalty_percent_per_day": 10, **times}
        api.post("/assignments", json={"slug": slug, "title": title, **rules}).raise_for_status()
    new = {"username": "student1", "name": "Student 01", "with_password": True}
    student = api.post("/users", json=new).raise_for_status().json()
    api.headers["Authorization"] = f"Bearer {student['token']}"
    for name in SUBMITTED:
        files = {"file": (Path(name).name, (PROGRAMS / name).read_bytes())}
        api.post("/problems/battle-city/submissions?wait=true", files=files).raise_for_status()
    return str(student["password"])


def logged_in(browser: Browser, url: str, password: str, look: str, folder: Path | None) -> Page:
    page = browser.new_page(base_url=url, **LOOKS[look])
    page.set_default_timeout(120_000)
    page.goto("/login")
    if folder:
        page.screenshot(path=folder / f"login-{look}.png")
    page.fill("#username", "student1")
    page.fill("#password", password)
    page.click("main button")
    page.wait_for_url("/")
    return page


def visit(page: Page, address: str) -> None:
    page.goto(address, wait_until="networkidle")
    page.wait_for_selector(".spinner", state="detached")


def save_counterexample(page: Page, path: Path) -> None:
    visit(page, PAGES["wrong"])
    bottom = page.locator("#counterexample").evaluate("card => card.getBoundingClientRect().bottom")
    page.set_viewport_size({"width": DESKTOP["width"], "height": round(bottom) + 14})
    page.screenshot(path=path)


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else None
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    with judge() as (url, token), sync_playwright() as playwright:
        password = fill(url, token)
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium")
        if folder is None:
            page = logged_in(browser, url, password, "desktop-en", None)
            save_counterexample(page, ROOT / "docs/images/counterexample.png")
            return
        for look in LOOKS:
            page = logged_in(browser, url, password, look, folder)
            for name, address in PAGES.items():
                visit(page, address)
                page.screenshot(path=folder / f"{name}-{look}.png", full_page=True)


if __name__ == "__main__":
    main()
