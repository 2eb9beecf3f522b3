"""Failures that pass: the database is away, busy or out of room."""

import errno

from sqlalchemy.exc import OperationalError

from app.domain.errors import GridjudgeError
from app.domain.wording import say

_POSTGRESQL_DISK_FULL = "53100"


def is_out_of_room(error: BaseException) -> bool:
    if isinstance(error, OperationalError):
        return (
            getattr(error.orig, "sqlite_errorname", None) == "SQLITE_FULL"
            or getattr(error.orig, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        )
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def describe_failure(error: BaseException) -> GridjudgeError:
    """For whoever made the request, so it names no host or path."""
    if is_out_of_room(error):
        cause = say("The judge's disk is full, so nothing was stored. Tell an instructor.")
        return GridjudgeError("disk-full", cause)
    return GridjudgeError("database-away", "The database cannot be used just now.")
