"""gridjudge login and logout."""

import getpass
import platform
import sys
from contextlib import suppress
from urllib.parse import quote

from app.client import credentials
from app.client.connection import Connection
from app.client.credentials import Credentials
from app.client.terminal import Terminal
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.wording import Wording, say

UNENCRYPTED = say("{url} is not encrypted: others on the network can read what you send.")
NOT_REVOKED = say("The token is forgotten here, but it was not revoked. {why}")


def log_in(terminal: Terminal, url: str | None, user: str | None, *, with_token: bool) -> None:
    earlier = credentials.saved()
    url = url or (earlier.url if earlier else _ask(terminal, say("The judge's address: ")))
    url = credentials.judge_url(url)
    if credentials.is_unencrypted(url):
        terminal.note(UNENCRYPTED.format(url=url))
    if with_token:
        login = Credentials(url, _ask(terminal, say("Token: "), secret=True).strip())
    else:
        body = {
            "username": user or _ask(terminal, say("User name: ")),
            "password": _ask(terminal, say("Password: "), secret=True),
            "label": f"gridjudge login on {platform.node()[:40]}",
        }
        with Connection(url, language=terminal.language) as judge:
            made = judge.json("POST", "/login", json=body)
        login = Credentials(url, made["token"], made["id"])
    with Connection(url, login.token) as judge:
        username = judge.json("GET", "/me")["username"]
    credentials.save(login)
    # Or an account would fill up with tokens that nobody holds.
    if earlier and earlier.url == url and earlier.token != login.token:
        with suppress(GridjudgeError):
            _revoke(earlier)
    terminal.write(say("Logged in to {url} as {user}.", url=url, user=username))


def log_out(terminal: Terminal) -> None:
    login = credentials.saved()
    credentials.forget()
    try:
        if login:
            _revoke(login)
    except GridjudgeError as error:
        terminal.note(NOT_REVOKED.format(why=error.message))
    terminal.write(say("Logged out."))


def _revoke(login: Credentials) -> None:
    if login.token_id is not None:
        with Connection(login.url, login.token) as judge:
            username = quote(judge.json("GET", "/me")["username"], safe="")
            judge.send("DELETE", f"/users/{username}/tokens/{login.token_id}")


def _ask(terminal: Terminal, question: Wording, *, secret: bool = False) -> str:
    prompt = terminal.phrase(question)
    if not sys.stdin.isatty():
        answer = sys.stdin.readline().rstrip("\r\n")
    else:
        answer = getpass.getpass(prompt) if secret else input(prompt)
    if not answer:
        cause = say("Nothing was given for: {what}.")
        raise InvalidInputError("field-missing", cause, what=prompt.rstrip(":： "))
    return answer
