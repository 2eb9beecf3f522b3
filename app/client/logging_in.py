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
from app.domain.wording import Wording

ASK_URL = Wording("The judge's address: ", "评测系统的地址：")
ASK_USER = Wording("User name: ", "用户名：")
ASK_PASSWORD = Wording("Password: ", "密码：")
ASK_TOKEN = Wording("Token: ", "令牌：")
UNENCRYPTED = Wording(
    "{url} is not encrypted: others on the network can read what you send.",
    "{url} 没有加密：同一网络中的其他人可以看到你发送的内容。",
)
LOGGED_IN = Wording("Logged in to {url} as {user}.", "已作为 {user} 登录 {url}。")
LOGGED_OUT = Wording("Logged out.", "已退出登录。")


def log_in(terminal: Terminal, url: str | None, user: str | None, *, with_token: bool) -> None:
    earlier = credentials.saved()
    url = credentials.judge_url(url or (earlier.url if earlier else _ask(terminal, ASK_URL)))
    if credentials.is_unencrypted(url):
        terminal.note(terminal.phrase(UNENCRYPTED, url=url))
    if with_token:
        login = Credentials(url, _ask(terminal, ASK_TOKEN, secret=True).strip())
    else:
        body = {
            "username": user or _ask(terminal, ASK_USER),
            "password": _ask(terminal, ASK_PASSWORD, secret=True),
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
    terminal.say(terminal.phrase(LOGGED_IN, url=url, user=username))


def log_out(terminal: Terminal) -> None:
    login = credentials.saved()
    credentials.forget()
    try:
        if login:
            _revoke(login)
    except GridjudgeError as error:
        terminal.note(f"The token is forgotten here, but it was not revoked. {error}")
    terminal.say(terminal.phrase(LOGGED_OUT))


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
        raise InvalidInputError(f"Nothing was given for: {question.en.rstrip(': ')}.")
    return answer
