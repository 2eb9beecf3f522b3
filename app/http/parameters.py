"""Parameters that routes and pages share."""

from typing import Annotated

from fastapi import Path

from app.db.base import MAX_ID

Id = Annotated[int, Path(ge=0, le=MAX_ID)]
