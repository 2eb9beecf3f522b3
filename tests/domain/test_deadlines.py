"""The exact boundaries of an assignment's times."""

from datetime import UTC, datetime, timedelta

import pytest

from app.domain.deadlines import DAY, Window, after_penalty

TICK = timedelta(microseconds=1)
DUE = datetime(2026, 3, 8, 16, tzinfo=UTC)
WINDOW = Window(DUE - 7 * DAY, DUE, DUE + 2.5 * DAY)


@pytest.mark.parametrize(
    ("moment", "state", "late_days"),
    [
        (WINDOW.opens_at - TICK, "upcoming", 0),
        (WINDOW.opens_at, "open", 0),
        (DUE, "open", 0),
        (DUE + TICK, "late", 1),
        (DUE + DAY, "late", 1),
        (DUE + DAY + TICK, "late", 2),
        (WINDOW.closes_at, "late", 3),
        (WINDOW.closes_at + TICK, "closed", 3),
    ],
)
def test_each_boundary_is_in_the_students_favour(moment, state, late_days):
    assert (WINDOW.state(moment), WINDOW.late_days(moment)) == (state, late_days)


def test_an_extension_never_shortens():
    assert WINDOW.extended(DUE - DAY, DUE - DAY) == WINDOW


@pytest.mark.parametrize(("days", "left"), [(0, 80), (1, 56), (3, 8), (4, 0), (400, 0)])
def test_the_penalty_is_a_share_and_at_most_all(days, left):
    assert after_penalty(80, days, 30) == left
