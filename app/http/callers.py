"""What routes and pages both do once they know who is asking."""

from fastapi import Request

from app.domain.permissions import Actor
from app.domain.restrictions import Origin
from app.domain.text import printable
from app.http import arrival
from app.services.accounts import hashing
from app.services.core.context import Context
from app.services.courses import exams

LONGEST_ADDRESS = 100


def client_address(request: Request) -> str:
    """Behind a trusted proxy, uvicorn has put in the address that the proxy names."""
    return printable(request.client.host[:LONGEST_ADDRESS]) if request.client else ""


def admitted(context: Context, request: Request, actor: Actor, secret: str) -> Actor:
    """The actor as their exams restrict them. `secret` is their token, or their session's."""
    origin = Origin(client_address(request), hashing.digest(secret))
    # A submission may have waited in line past the end of its exam.
    return exams.admit(context.database, actor, origin, arrival.received_at(request))
