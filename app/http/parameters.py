"""Parameters that routes and pages share."""

from typing import Annotated

from fastapi import Path, Query

from app.db.base import MAX_ID
from app.services.problems.consequences import CONFIRM

Id = Annotated[int, Path(ge=0, le=MAX_ID)]
Confirm = Annotated[bool | None, Query(description=CONFIRM)]
