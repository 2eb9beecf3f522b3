"""Going to the university's sign-on provider, and coming back from it.

A login begins with a link, not a form: `form-action` would stop a form's redirect to another site.
"""

import logging
import secrets

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.domain.errors import GridjudgeError, OutgoingCallError
from app.domain.text import quoted
from app.domain.wording import say
from app.http.limiters import sign_on_callers
from app.services.accounts import sign_on
from app.sign_on.provider import SignOnRefusedError
from app.web import cookies, security
from app.web.dependencies import CurrentVisit
from app.web.visit import Visit

router = APIRouter(prefix="/sign-on/{protocol}")

log = logging.getLogger(__name__)


@router.get("")
@sign_on_callers.limit
def begin(visit: CurrentVisit, protocol: str, next: str = "/", ask: bool = False) -> Response:
    """With `ask`, the provider asks for a password even if somebody is logged in there."""
    destination = security.local_address(next)
    # Kept if it is there, since another tab may be on its way too.
    browser = visit.cookies.get(cookies.SIGN_ON) or secrets.token_urlsafe(32)
    ask_again = ask or bool(visit.cookies.get(cookies.ASK_AGAIN))
    try:
        url = sign_on.begin(visit.context, protocol, browser, destination, ask_again=ask_again)
    except OutgoingCallError as error:
        return _refusal(visit, error, destination)
    visit.cookies.set(cookies.SIGN_ON, browser, int(sign_on.LIFETIME.total_seconds()))
    return visit.send(RedirectResponse(url, 303))


@router.get("/callback")
@sign_on_callers.limit
def finish(visit: CurrentVisit, protocol: str, state: str = "", error: str = "") -> Response:
    context, browser = visit.context, visit.cookies.get(cookies.SIGN_ON)
    sign_on.require_offered(context.settings, protocol)
    destination = sign_on.take_attempt(context.database, protocol, browser, state)
    if destination is None:
        # Somebody who is logged in has most likely pressed Back.
        return visit.redirect("/") if visit.user else _refusal(visit, _not_begun(error), "/")
    try:
        secret = sign_on.finish(context, protocol, browser, visit.request.query_params, visit.user)
    except GridjudgeError as refused:
        return _refusal(visit, refused, destination)
    visit.keep_session(secret)
    visit.cookies.take(cookies.ASK_AGAIN)
    return visit.redirect(destination)


def _not_begun(error: str) -> SignOnRefusedError:
    # Some providers leave the state out of a refusal.
    if error:
        cause = say("The provider did not log you in. It says {code}.")
        return SignOnRefusedError("sign-on-denied", cause, code=quoted(error))
    return SignOnRefusedError(
        "sign-on-stale",
        "This login is used up or too old, or it began in another browser. Start again, with "
        "cookies allowed.",
    )


def _refusal(visit: Visit, error: GridjudgeError, destination: str) -> Response:
    is_outage = isinstance(error, OutgoingCallError)
    log.log(logging.WARNING if is_outage else logging.INFO, "A sign-on failed: %s", error)
    # This page's own address works only once.
    visit.return_address = security.login_address(destination)
    return visit.page(
        "sign_on_refused.html",
        status=503 if is_outage else 403,
        cause=visit.explain(error),
        is_outage=is_outage,
        next=destination,
    )
