"""A user's own password, API tokens and preferences."""

from anyio import to_thread
from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, InvalidInputError
from app.http.bodies import MAX_LOGIN_BYTES
from app.http.limiters import password_checkers
from app.http.parameters import Id
from app.services.accounts import passwords, users, ways_in
from app.services.core.paging import every
from app.web import cookies, times
from app.web.dependencies import CurrentVisit
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/account")

LONGEST_LABEL = 100


@router.get("")
def account_page(visit: CurrentVisit) -> Response:
    return _page(visit)


@router.post("/password", max_body_size=MAX_LOGIN_BYTES)
async def change_password(visit: CurrentVisit) -> Response:
    form = visit.form
    try:
        if form.text("new") != form.text("repeated"):
            raise InvalidInputError("passwords-differ", "The two new passwords differ.")
        await password_checkers.run(
            passwords.change_password,
            visit.context.database,
            visit.actor,
            form.text("old"),
            form.text("new"),
            visit.client_address,
            keep=visit.cookies.get(cookies.SESSION),
            student_passwords=visit.context.settings.student_passwords,
        )
    except MENDABLE as error:
        return await to_thread.run_sync(_page, visit, error)
    return visit.redirect(
        "/account", visit.say("Your password is changed. Your other devices are logged out.")
    )


@router.post("/tokens")
def add_token(visit: CurrentVisit) -> Response:
    """Answers with the page itself: a redirect would have to carry the secret."""
    actor, label = visit.actor, visit.form.text("label")[:LONGEST_LABEL]
    try:
        made = users.add_token(visit.context.database, actor, actor.username, label)
    except MENDABLE as error:
        return _page(visit, error)
    return _page(visit, new_token=made.token)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(visit: CurrentVisit, token_id: Id) -> Response:
    users.revoke_tokens(visit.context.database, visit.actor, visit.actor.username, token_id)
    return visit.redirect("/account", visit.say("The token is revoked."))


def _page(visit: Visit, error: GridjudgeError | None = None, new_token: str = "") -> Response:
    database, actor = visit.context.database, visit.actor
    is_locked_down = actor.restrictions.is_locked_down
    tokens = [] if is_locked_down else every(users.list_tokens, database, actor, actor.username)
    return visit.form_page(
        "account.html",
        error,
        account=users.get_user(database, actor, actor.username),
        tokens=[token for token in tokens if token.revoked_at is None],
        new_token=new_token,
        ways_in=ways_in.own_ways_in(visit.context, actor),
        zones=[(name, name) for name in times.zone_names()],
        chosen_zone=visit.cookies.get(cookies.ZONE),
        shortest_password=passwords.MIN_LENGTH,
        longest_label=LONGEST_LABEL,
    )
