"""Outwaits a database that is locked, full or away."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy.exc import OperationalError

Result = TypeVar("Result")

LONGEST_PAUSE_SECONDS = 10.0

log = logging.getLogger(__name__)


def patiently(action: Callable[[], Result]) -> Result:
    """Never gives up: a job that ended without storing its result would stay unfinished."""
    pause = 0.2
    while True:
        try:
            return action()
        except OperationalError as error:
            log.warning("The database failed (%s). Trying again in %.1f s.", error.orig, pause)
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
