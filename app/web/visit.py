"""One request for a page: who asks, how they read, and the ways to answer them."""

import secrets
from dataclasses import replace
from functools import cached_property
from typing import TypeVar
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.domain.errors import (
    ConflictError,
    GridjudgeError,
    InvalidInputError,
    NotAuthenticatedError,
    RateLimitedError,
    StaleEditError,
    TooLargeError,
)
from app.domain.permissions import MAIN_COURSE, Actor, CourseRole
from app.domain.text import shown
from app.domain.wording import LANGUAGES, say
from app.files.encoding import Decoding
from app.files.uploads import Upload
from app.http.filters import unknown_filter_notes
from app.http.languages import preferred_language
from app.services.accounts import sessions, sign_on
from app.services.core.context import Context
from app.services.core.paging import every
from app.services.courses import courses
from app.services.courses.courses import CourseView
from app.web import addresses, cookies, security, templating, times
from app.web.forms import Form

AnyResponse = TypeVar("AnyResponse", bound=Response)

# What a person can mend in the form that they sent. Other errors get a page of their own.
MENDABLE = (InvalidInputError, TooLargeError, ConflictError, RateLimitedError)
STATUSES = ((RateLimitedError, 429), (ConflictError, 409))
# In characters. A Chinese one takes nine bytes of a cookie's 4,096.
LONGEST_FLASH = 400


class Visit:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.context: Context = request.app.state.context
        self.cookies = cookies.Cookies(request, self.context.settings)
        self.language = self.cookies.get(cookies.LANGUAGE)
        if self.language not in LANGUAGES:
            accepted = request.headers.get("accept-language", "")
            self.language = preferred_language(accepted)
        self.zone = times.zone_named(
            self.cookies.get(cookies.ZONE), self.context.settings.time_zone
        )
        self.style_nonce = secrets.token_urlsafe(16)
        # What was posted; empty for a GET.
        self.form = Form()
        self.user: Actor | None = None
        # For a list: the filters that it reads from the address, besides its route's parameters.
        self.filters: tuple[str, ...] | None = None
        self._courses: list[CourseView] | None = None

    @property
    def actor(self) -> Actor:
        if self.user is None:
            raise NotAuthenticatedError("not-logged-in", "Log in to go on.")
        return self.user

    @property
    def courses(self) -> list[CourseView]:
        """The reader's own."""
        # Not a cached_property, whose lock in Python 3.11 would make all pages take turns.
        if self._courses is None:
            self._courses = every(courses.list_courses, self.context, self.actor)
        return self._courses

    @property
    def taught(self) -> list[CourseView]:
        return [each for each in self.courses if each.role is not CourseRole.STUDENT]

    @property
    def has_several_courses(self) -> bool:
        return [each.slug for each in self.taught] != [MAIN_COURSE]

    @property
    def course(self) -> CourseView:
        """The one that the page is about, or else the one that the teaching pages were last in."""
        found = (each for each in self.courses if each.slug == self.actor.course)
        return next(found, None) or courses.get_course(self.context, self.actor)

    @property
    def base(self) -> str:
        """What the addresses of that course's pages start with."""
        return addresses.course_base(self.actor.course)

    def enter(self, slug: str) -> None:
        self.user = self.actor.in_course(slug)
        own = next((each.time_zone for each in self.courses if each.slug == slug), None)
        self.zone = times.zone_named(self.cookies.get(cookies.ZONE), own, self.zone.key)

    @property
    def sign_on_providers(self) -> dict[str, str]:
        """Their names, by protocol."""
        return sign_on.offered(self.context.settings)

    def keep_session(self, secret: str) -> None:
        """Sets the cookie for what `sessions.open_session` gave, and ends the earlier session."""
        if earlier := self.cookies.get(cookies.SESSION):
            sessions.log_out(self.context.database, earlier)
        self.cookies.set(cookies.SESSION, secret, int(sessions.LIFETIME.total_seconds()))

    @property
    def csrf_token(self) -> str:
        secret = self.cookies.get(cookies.SESSION) or self.cookies.get(cookies.VISITOR)
        if not secret:
            secret = secrets.token_urlsafe(32)
            self.cookies.set(cookies.VISITOR, secret)
        return security.csrf_token(secret)

    @property
    def decoding(self) -> Decoding:
        return self.context.settings.decoding(self.language, self.form.text("encoding"))

    def files(self, field: str) -> list[Upload]:
        """Those of the posted form, to be read in the encoding that it names, if any."""
        return [replace(each, decoding=self.decoding) for each in self.form.uploads.get(field, ())]

    @property
    def filter_notes(self) -> list[str]:
        if self.filters is None:
            return []
        return shown(unknown_filter_notes(self.request, self.filters), self.language)

    @property
    def client_address(self) -> str:
        return self.request.client.host if self.request.client else ""

    @property
    def path(self) -> str:
        return quote(self.request.scope["path"], errors="replace")

    @cached_property
    def return_address(self) -> str:
        """The page to come back to. The address of a POST may have no page of its own."""
        if self.request.method == "GET":
            return self.address()
        _, _, referrer = self.request.headers.get("referer", "").partition("://")
        return security.local_address("/" + referrer.partition("/")[2])

    def address(self, **changes: object) -> str:
        """This page's own, with some query parameters changed. None removes one."""
        kept = [pair for pair in self.request.query_params.multi_items() if pair[0] not in changes]
        pairs = kept + [(name, str(value)) for name, value in changes.items() if value is not None]
        return self.path + (f"?{urlencode(pairs, errors='replace')}" if pairs else "")

    def say(self, phrase: str, /, **values: object) -> str:
        return say(phrase, **values).in_language(self.language)

    def page(self, template: str, /, *, status: int = 200, **values: object) -> HTMLResponse:
        flash, warning = map(self.cookies.take, (cookies.FLASH, cookies.WARNING))
        return self.fragment(template, status=status, flash=flash, warning=warning, **values)

    def fragment(self, template: str, /, *, status: int = 200, **values: object) -> HTMLResponse:
        """A part that a script puts into a page. It leaves a flash message for the next page."""
        values = {"visit": self, "error": None, "flash": "", "warning": "", **values}
        headers = {"Content-Security-Policy": security.page_policy(self.style_nonce)}
        return self.send(HTMLResponse(templating.render(template, **values), status, headers))

    def explain(self, error: GridjudgeError) -> str:
        return error.message.in_language(self.language)

    def form_page(
        self, template: str, error: GridjudgeError | None, /, **values: object
    ) -> HTMLResponse:
        """A page with a form. After a refusal it shows the error beside all that was typed."""
        if error is None:
            return self.page(template, status=200, **values)
        status = next((code for kind, code in STATUSES if isinstance(error, kind)), 422)
        values["is_stale"] = isinstance(error, StaleEditError)
        return self.page(template, status=status, error=self.explain(error), **values)

    def redirect(self, address: str, flash: str = "", *, warning: str = "") -> RedirectResponse:
        """The next page shows each message once. An address on another site leads home instead."""
        for name, message in ((cookies.FLASH, flash), (cookies.WARNING, warning)):
            if message:
                self.cookies.set(name, message[:LONGEST_FLASH], 60)
        encoded = quote(address, safe="/?&=#%+:@,;", errors="replace")
        return self.send(RedirectResponse(security.local_address(encoded), 303))

    def send(self, response: AnyResponse) -> AnyResponse:
        self.cookies.write_to(response)
        return response
