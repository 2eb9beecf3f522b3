"""Times as pages show them: always with the date and the zone."""

from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from markupsafe import Markup

from app.db.base import now
from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


@cache
def _known_zones() -> frozenset[str]:
    return frozenset(zone_names())


def zone_named(*names: str | None) -> ZoneInfo:
    """The first of these that is a zone, or else UTC."""
    return ZoneInfo(next((name for name in names if name and name in _known_zones()), "UTC"))


def written(moment: datetime, zone: ZoneInfo, *, seconds: bool = False) -> str:
    """With an offset, because an abbreviation such as CST stands for several zones."""
    local = _in_zone(moment, zone)
    offset = local.strftime("%z")
    name = "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"
    return f"{local.date()} {local.strftime('%H:%M:%S' if seconds else '%H:%M')} {name}"


def time_element(moment: datetime, zone: ZoneInfo, *, seconds: bool = False) -> Markup:
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        moment.isoformat(timespec="seconds"), zone.key, written(moment, zone, seconds=seconds)
    )


def seconds_until(moment: datetime) -> float:
    return round(max((moment - now()).total_seconds(), 0), 1)


def as_clock(seconds: float) -> str:
    """Such as 1:05:09, rounded down."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def time_left(moment: datetime) -> tuple[int, int, int]:
    """Days, hours and minutes, rounded down so that nobody counts on more than there is."""
    left = max(moment - datetime.now(UTC), timedelta())
    return left.days, *divmod(left.seconds // 60, 60)


def field_value(moment: datetime | None, zone: ZoneInfo) -> str:
    """For <input type="datetime-local">."""
    if moment is None:
        return ""
    return _in_zone(moment, zone).replace(tzinfo=None).isoformat(timespec="minutes")


def read_time(text: str, zone: ZoneInfo) -> datetime:
    """What a date or datetime-local field sent, as a time in the zone shown beside the field."""
    try:
        moment = datetime.fromisoformat(text.strip())
        if moment.tzinfo:
            return moment.astimezone(UTC)
        first, second = (moment.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    except (ValueError, OverflowError) as error:
        cause = say("{text} is not a time. Write it like 2026-03-01 08:00.")
        raise InvalidInputError("time-invalid", cause, text=quoted(text)) from error
    if first != second:
        cause = say("The clocks of {zone} change at {text}. Choose another time.")
        raise InvalidInputError("time-invalid", cause, zone=zone.key, text=quoted(text))
    return first


def _in_zone(moment: datetime, zone: ZoneInfo) -> datetime:
    try:
        return moment.astimezone(zone)
    except OverflowError:  # within a day of the years 1 and 9999
        return moment
