"""Outwaits a database that is locked or away, and a disk that is full."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy.exc import OperationalError

from app.db.failures import is_out_of_room
from app.worker import watchdog

Result = TypeVar("Result")

LONGEST_PAUSE_SECONDS = 5.0

log = logging.getLogger(__name__)


def patiently(action: Callable[[], Result]) -> Result:
    """Never gives up: what passes by itself must not cost a job one of its attempts."""
    pause = 0.2
    while True:
        try:
            return action()
        except OperationalError as error:
            log.warning("The database failed (%s). Trying again in %.1f s.", error.orig, pause)
        except OSError as error:
            if not is_out_of_room(error):
                raise
            log.warning("A disk is full (%s). Trying again in %.1f s.", error, pause)
        with watchdog.excused():
            time.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
