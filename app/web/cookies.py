"""The cookies of one request, and those that its answer is to set."""

from urllib.parse import quote, unquote

from fastapi import Request, Response

from app.settings import Settings

SESSION = "session"
# Stands in for the session as the secret behind forms, until there is one.
VISITOR = "visitor"
# Ties a login at a sign-on provider to the browser that began it.
SIGN_ON = "sign_on"
# Set by a logout: the provider is to ask who is there, since it may be the next person.
ASK_AGAIN = "ask_again"
LANGUAGE = "language"
ZONE = "zone"
# Only where links lead. What a form changes is always named by its address.
COURSE = "course"
FLASH = "flash"
# A flash message that is no good news.
WARNING = "warning"
YEAR_SECONDS = 365 * 24 * 3600


class Cookies:
    def __init__(self, request: Request, settings: Settings) -> None:
        public_url = (settings.public_url or "").lower()
        self._secure = request.url.scheme == "https" or public_url.startswith("https:")
        # Browsers let no other subdomain set a cookie with this prefix.
        self._prefix = "__Host-gridjudge_" if self._secure else "gridjudge_"
        self._received = request.cookies
        self._changes: dict[str, tuple[str, int | None]] = {}

    def get(self, name: str) -> str:
        if name in self._changes:
            return self._changes[name][0]
        return unquote(self._received.get(self._prefix + name, ""))

    def take(self, name: str) -> str:
        """Reads it for the last time."""
        if value := self.get(name):
            self.delete(name)
        return value

    def set(self, name: str, value: str, seconds: int | None = None) -> None:
        """Without `seconds`, it lasts until the browser closes."""
        self._changes[name] = value, seconds

    def delete(self, name: str) -> None:
        self.set(name, "", 0)

    def write_to(self, response: Response) -> None:
        for name, (value, seconds) in self._changes.items():
            response.set_cookie(
                self._prefix + name,
                quote(value, safe="", errors="replace"),
                max_age=seconds,
                secure=self._secure,
                httponly=True,
                # Lax, so that a link from the course's own site opens a page logged in.
                samesite="lax",
            )
