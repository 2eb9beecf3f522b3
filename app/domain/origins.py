"""Which addresses of other servers the judge may call, or send a browser to."""

import ipaddress
import re
from urllib.parse import urlsplit

from app.domain.errors import InvalidValueError
from app.domain.text import quoted
from app.domain.wording import say

_USUAL_PORTS = {"http": 80, "https": 443}
# Nothing in the host that two parsers could read differently, such as a user or a backslash.
_ADDRESS = re.compile(
    r"https?://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?([/?#][!-~]*)?", re.I | re.A
)


def checked_origin(url: str) -> str:
    """The scheme, host and any unusual port of a URL that is https, or http on loopback."""
    cause = say("{url} is not an https address, or an http one on loopback")
    refusal = InvalidValueError("url-invalid", cause, url=quoted(url, 100))
    if not (found := _ADDRESS.fullmatch(url)):
        raise refusal
    try:
        parts = urlsplit(url)
        port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    except ValueError as error:
        raise refusal from error
    if parts.scheme == "http" and not is_loopback(url):
        raise refusal
    return f"{parts.scheme}://{found[1].lower()}{port}"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
