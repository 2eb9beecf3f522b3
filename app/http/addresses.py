"""The judge's own address, as other servers are to be told it."""

from typing import Annotated

from fastapi import Depends, Request


async def _own_origin(request: Request) -> str:
    public_url: str | None = request.app.state.context.settings.public_url
    return public_url or str(request.base_url).rstrip("/")


OwnOrigin = Annotated[str, Depends(_own_origin)]
