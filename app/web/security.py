"""What keeps other sites from acting through a reader's browser, or running code in a page."""

import hmac
import re
from urllib.parse import urlencode

from fastapi import Request
from starlette.datastructures import MutableHeaders

from app.domain.errors import ForbiddenError

CSRF_FIELD = "csrf_token"
# For whatever is not a page, such as a picture or a download that is opened on its own.
INERT_POLICY = "default-src 'none'; frame-ancestors 'none'"
# A statement's page frames it. The browser's viewer runs apart from the site.
PDF_POLICY = "frame-ancestors 'self'"
# Visible ASCII but the backslash, which browsers read as a slash. They also drop tabs.
LOCAL_ADDRESS = re.compile(r"/(?!/)[!-\[\]-~]{0,2000}")


def page_policy(style_nonce: str) -> str:
    """The nonce is for the editor, which writes its own style sheet."""
    return (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{style_nonce}'; "
        "img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    )


def csrf_token(secret: str) -> str:
    """Only who can read the cookie that holds the secret can compute it."""
    return hmac.new(secret.encode(errors="replace"), b"csrf", "sha256").hexdigest()


def check_csrf(request: Request, expected: str, sent: str) -> None:
    # A neighbouring subdomain can plant cookies, and so know the token of a login form.
    is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if is_foreign or not hmac.compare_digest(expected.encode(), sent.encode(errors="replace")):
        raise ForbiddenError(
            "form-stale",
            "This form is out of date, or came from another site. Go back, reload the page and "
            "try again.",
        )


def local_address(address: str | None, otherwise: str = "/") -> str:
    """For a redirect to where a request asks, which must not lead to another site."""
    return address if address and LOCAL_ADDRESS.fullmatch(address) else otherwise


def login_address(destination: str) -> str:
    return "/login" if destination == "/" else "/login?" + urlencode({"next": destination})


def add_browser_headers(headers: MutableHeaders) -> None:
    is_pdf = headers.get("content-type") == "application/pdf"
    headers.setdefault("Content-Security-Policy", PDF_POLICY if is_pdf else INERT_POLICY)
    headers.setdefault("Referrer-Policy", "same-origin")
