"""Calling functions in a child process."""

import os
import time
from contextlib import closing
from functools import partial

import pytest

from app.children import Child, ChildError, ChildTimeoutError, call_once, pause
from app.domain.errors import InvalidInputError
from app.domain.people import checked_username


def test_a_child_outlives_errors_and_asks_its_parent_to_pause():
    pauses = []
    with closing(Child()) as child:
        first = child.call(os.getpid)
        with pytest.raises(InvalidInputError, match="cannot be a user name"):
            child.call(partial(checked_username, "?"))
        with pytest.raises(ChildError, match="ZeroDivisionError"):
            child.call(partial(divmod, 1, 0))
        child.call(partial(print, "not part of the reply"))
        child.call(pause, on_pause=lambda: pauses.append(1))
        assert (child.call(os.getpid), pauses) == (first, [1])
    assert first != os.getpid()
    assert not child.is_alive


def test_a_slow_child_is_stopped():
    with pytest.raises(ChildTimeoutError):
        call_once(partial(time.sleep, 60), seconds=1)


def test_a_child_that_dies_is_no_timeout():
    with pytest.raises(ChildError) as raised:
        call_once(partial(os._exit, 3), seconds=60)
    assert type(raised.value) is ChildError
