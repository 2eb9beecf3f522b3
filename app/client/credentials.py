"""Where the judge is and who the user is: saved by `gridjudge login`, or in the environment."""

import json
import os
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from app.domain.errors import InvalidInputError, NotAuthenticatedError, SetupError
from app.domain.text import quoted
from app.domain.wording import say

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Credentials:
    url: str
    token: str
    # Set if the login made the token, so that logging out can revoke it.
    token_id: int | None = None


def judge_url(typed: str) -> str:
    """Accepts a bare host, and the address of the API."""
    text = typed.strip()
    try:
        if "://" not in text:
            is_local = urlsplit(f"//{text}").hostname in LOOPBACK_NAMES
            text = f"{'http' if is_local else 'https'}://{text}"
        parts = urlsplit(text)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or parts.username:
        cause = say("{url} is not a judge's address, such as https://judge.example.edu.")
        raise InvalidInputError("url-invalid", cause, url=quoted(typed))
    path = parts.path.rstrip("/").removesuffix("/api/v1").removesuffix("/login")
    return f"{parts.scheme}://{parts.netloc}{path}"


def is_unencrypted(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "http" and parts.hostname not in LOOPBACK_NAMES


def file_path() -> Path:
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".config") / "gridjudge" / "login.json"


def saved() -> Credentials | None:
    try:
        return Credentials(**json.loads(file_path().read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def current() -> Credentials:
    url, token = os.environ.get("GRIDJUDGE_URL"), os.environ.get("GRIDJUDGE_TOKEN")
    if url and token:
        return Credentials(judge_url(url), token.strip())
    stored = saved()
    # A saved token goes only to the judge that made it.
    if stored is None or (url and judge_url(url) != stored.url):
        cause = say("You are not logged in. Run: gridjudge login URL")
        raise NotAuthenticatedError("not-logged-in", cause)
    return Credentials(stored.url, token.strip()) if token else stored


def save(credentials: Credentials) -> None:
    path = file_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Made with mode 600, and moved into place whole.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            json.dump(asdict(credentials), draft)
        Path(draft.name).replace(path)
    except OSError as error:
        cause = say("Cannot save the login in {path}: {why}.")
        raise SetupError("file-unwritable", cause, path=path, why=error.strerror) from error


def forget() -> None:
    file_path().unlink(missing_ok=True)
