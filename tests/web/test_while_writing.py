"""Submissions that wait for the database do not keep pages from being read."""

import sqlite3
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from tests.support.api import right_answers
from tests.support.programs import SLUG

# More than the server has threads.
COUNT = 50


@pytest.mark.parametrize("path", [f"/problems/{SLUG}", f"/problems/{SLUG}/answers"])
def test_pages_are_read_while_many_forms_wait(site, student, path):
    answers = {f"answer-{key}": text for key, text in right_answers(site).items()}
    program = {"language": "python", "source": "print(1)"}
    form = urlencode({"csrf_token": student.csrf_token(), "form_id": "once"} | answers | program)
    headers = {
        "Cookie": "; ".join(map("=".join, student.cookies.items())),
        "Content-Type": "application/x-www-form-urlencoded",
    }
    senders = [HTTPConnection("127.0.0.1", site.port) for _ in range(COUNT)]
    with closing(sqlite3.connect(site.data_dir / "gridjudge.db", timeout=60)) as other_writer:
        other_writer.execute("BEGIN IMMEDIATE")
        for sender in senders:
            sender.request("POST", path, form, headers)
        for _ in range(10):
            assert "not submitted anything" in student.page("/submissions", timeout=30).text
    responses = [sender.getresponse() for sender in senders]
    assert {each.status for each in responses} == {303}
    assert len({each.getheader("Location") for each in responses}) == 1
    for sender in senders:
        sender.close()
