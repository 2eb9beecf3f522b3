"""Reads a form's times in the zone that it showed, even if another tab has changed zones since."""

from datetime import datetime

from app.domain.errors import InvalidInputError
from app.web import times
from app.web.visit import Visit


def keep_shown_zone(visit: Visit) -> None:
    """Call it first, so that a refused form also comes back in its own zone."""
    visit.zone = times.zone_named(visit.form.text("zone"), visit.zone.key)


def optional_time(visit: Visit, name: str, stored: datetime | None = None) -> datetime | None:
    """A field has no seconds. Left as it was, it must not move a deadline of 23:59:59."""
    text = visit.form.text(name).strip()
    if not text:
        return None
    if text == times.field_value(stored, visit.zone):
        return stored
    return times.read_time(text, visit.zone)


def required_time(visit: Visit, name: str, stored: datetime | None = None) -> datetime:
    moment = optional_time(visit, name, stored)
    if moment is None:
        raise InvalidInputError("field-missing", "A date and time is missing.")
    return moment


def due_and_closing(
    visit: Visit, due_at: datetime | None = None, closes_at: datetime | None = None
) -> tuple[datetime, datetime | None]:
    """Takes the stored ones, if any."""
    due, closing = (
        required_time(visit, "due_at", due_at),
        optional_time(visit, "closes_at", closes_at),
    )
    if closing and times.field_value(closing, visit.zone) == times.field_value(due, visit.zone):
        closing = max(closing, due)
    if closing and closing < due:
        raise InvalidInputError("time-order", "It cannot close before it is due.")
    return due, closing


def shown_at(visit: Visit) -> datetime | None:
    """When the posted form was shown, if it says so."""
    text = visit.form.text("shown_at")
    return times.read_time(text, visit.zone) if text else None
