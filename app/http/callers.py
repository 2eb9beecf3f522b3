"""What routes and pages both do once they know who is asking."""

from dataclasses import replace
from datetime import timedelta

from anyio import to_thread
from fastapi import Request

from app.domain.permissions import Actor
from app.domain.restrictions import Origin
from app.domain.text import printable
from app.http import arrival
from app.services.accounts import hashing
from app.services.core.context import Context
from app.services.courses import exams

LONGEST_ADDRESS = 100
# Too short to read a paper and answer it.
PROMPT_BODY = timedelta(seconds=1)


def client_address(request: Request) -> str:
    """Behind a trusted proxy, uvicorn has put in the address that the proxy names."""
    return printable(request.client.host[:LONGEST_ADDRESS]) if request.client else ""


def admitted(
    context: Context, request: Request, actor: Actor, secret: str, *, is_recorded: bool = True
) -> Actor:
    """The actor as their exams restrict them. `secret` is their token, or their session's."""
    actor = replace(actor, origin=Origin(client_address(request), hashing.digest(secret)))
    moment = request.state.admitted_at = arrival.received_at(request)
    return exams.admit(context.database, actor, moment, is_recorded=is_recorded)


async def after_body(context: Context, request: Request, actor: Actor) -> Actor:
    """A request could be opened before an exam, and finished during it with its earlier rights."""
    moment = arrival.received_at(request)
    if not actor.is_a_student or moment - request.state.admitted_at < PROMPT_BODY:
        return actor
    return await to_thread.run_sync(exams.admit, context.database, actor, moment)
