"""Decides whether a student has an assignment, and with which times, from their sections' history.

The rules, for each change of a student's sections:

- An assignment that has closed for them stays as it is, and one that has closed for the new
  section is not added.
- Leaving an assignment's sections ends it for them at that moment. Coming back while it runs
  restores it whole.
- A section's own times take over only while both due times are still ahead.
- Going back to earlier sections restores the times that they had there, unless those and their
  present ones have both closed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from app.domain.deadlines import Window

EVER = datetime.min.replace(tzinfo=UTC)


class Stay(NamedTuple):
    """A time that a student spent in a section."""

    section: str
    # None for their first sections, which hold from the start of the course.
    joined_at: datetime | None
    left_at: datetime | None


# Each change: its moment, and the student's sections from then on. The first is at EVER.
Timeline = tuple[tuple[datetime, frozenset[str]], ...]


def timeline(stays: Iterable[Stay]) -> Timeline:
    spans = [(stay.section, stay.joined_at or EVER, stay.left_at) for stay in stays]
    moments = {EVER} | {moment for _, *ends in spans for moment in ends if moment}
    return tuple(
        (
            at,
            frozenset(
                name for name, start, end in spans if start <= at and not (end and end <= at)
            ),
        )
        for at in sorted(moments)
    )


@dataclass(frozen=True)
class Schedule:
    """Who an assignment is for, and when."""

    window: Window
    # With no section, it is for every student.
    audience: frozenset[str]
    section_windows: Mapping[str, Window]
    created_at: datetime

    def window_for(self, sections: frozenset[str]) -> Window | None:
        """None if it is for none of them. Of several sections' own times, the latest hold."""
        if self.audience and not self.audience & sections:
            return None
        own = [window for name, window in self.section_windows.items() if name in sections]
        return max(own, key=lambda each: (each.due_at, each.closes_at), default=self.window)


@dataclass(frozen=True)
class Seat:
    window: Window
    # The student's sections when they last had it.
    sections: frozenset[str]
    # When they got it or got it back, and when they left it, in turns.
    changes: tuple[datetime, ...]

    @property
    def left_at(self) -> datetime | None:
        return None if len(self.changes) % 2 else self.changes[-1]


def seat_of(schedule: Schedule, history: Timeline) -> Seat | None:
    """None if the student never had the assignment."""
    seat, earlier = None, dict[frozenset[str], Window]()
    for moment, sections in history:
        offered = schedule.window_for(sections)
        if moment <= schedule.created_at:
            seat, earlier = Seat(offered, sections, (EVER,)) if offered else None, {}
        else:
            seat = _moved(seat, moment, sections, offered, earlier.get(sections))
        if seat and offered and not seat.left_at:
            earlier[sections] = seat.window
    return seat


def _moved(
    seat: Seat | None,
    moment: datetime,
    sections: frozenset[str],
    offered: Window | None,
    restored: Window | None,
) -> Seat | None:
    is_running = seat is not None and moment <= seat.window.closes_at
    window = restored or offered
    if seat and not seat.left_at:
        if not (is_running or (restored and moment <= restored.closes_at)):
            return seat
        if window is None:
            return replace(seat, changes=(*seat.changes, moment))
        return Seat(restored or _after_move(seat.window, window, moment), sections, seat.changes)
    if window is None or moment > window.closes_at:
        return seat
    if seat and is_running and not restored:
        window = _after_move(seat.window, window, moment)
    return Seat(window, sections, (*(seat.changes if seat else ()), moment))


def _after_move(had: Window, offered: Window, moment: datetime) -> Window:
    return offered if moment <= min(had.due_at, offered.due_at) else had
