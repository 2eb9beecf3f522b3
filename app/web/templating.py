"""The Jinja environment. Everything is escaped unless a function here has made it markup."""

from datetime import datetime
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    pass_context,
)
from jinja2.runtime import Context
from markupsafe import Markup

from app import __version__
from app.db.base import now
from app.domain.permissions import Permission
from app.domain.text import printable
from app.domain.wording import LANGUAGES, Wording, say
from app.languages.catalog import all_languages
from app.services.lms import grade_reports
from app.web import addresses, assets, highlighting, times

HERE = Path(__file__).parent


@pass_context
def _say(context: Context, phrase: str | Wording, /, **values: object) -> Markup:
    """Values are escaped, unless they are markup already."""
    language = context["visit"].language
    if isinstance(phrase, Wording):
        return Markup.escape(phrase.in_language(language))
    return _escaped(phrase, language).format(**values) if values else _plain(phrase, language)


def _escaped(phrase: str, language: str) -> Markup:
    return Markup.escape(say(phrase).in_language(language))


@lru_cache(maxsize=4096)
def _plain(phrase: str, language: str) -> Markup:
    return _escaped(phrase, language).format()


@pass_context
def _time(context: Context, moment: datetime | None, seconds: bool = False) -> str:
    return times.time_element(moment, context["visit"].zone, seconds=seconds) if moment else "–"


@pass_context
def _time_field(context: Context, moment: datetime | None) -> str:
    return times.field_value(moment, context["visit"].zone)


@pass_context
def _has_lms(context: Context) -> bool:
    return grade_reports.has_lms(context["visit"].context, context["visit"].actor)


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")


def _megabytes(kilobytes: int | None) -> str:
    return "–" if kilobytes is None else f"{_number(round(kilobytes / 1024, 1))} MB"


def _language_name(language: str | None) -> str:
    known = all_languages().get(language or "")
    return known.name if known else language or ""


def _segment(text: object) -> str:
    """For one part of a path. Jinja's `urlencode` lets slashes through."""
    return quote(str(text), safe="", errors="replace")


environment = Environment(
    loader=ChoiceLoader(
        [
            FileSystemLoader(HERE / "templates"),
            PrefixLoader({"teaching": FileSystemLoader(HERE / "teaching" / "templates")}),
        ]
    ),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.globals |= {
    "_": _say,
    "static": assets.static_url,
    "highlighted_lines": highlighting.highlighted_lines,
    "now": now,
    "has_lms": _has_lms,
    "course_base": addresses.course_base,
    "LANGUAGES": LANGUAGES,
    "Permission": Permission,
    "VERSION": __version__,
}
environment.filters |= {
    "time": _time,
    "time_field": _time_field,
    "number": _number,
    "megabytes": _megabytes,
    "language_name": _language_name,
    "time_left": times.time_left,
    "seconds_until": times.seconds_until,
    "as_clock": times.as_clock,
    "segment": _segment,
    "syntax": highlighting.syntax_of,
}


def render(template: str, **values: object) -> str:
    return printable(environment.get_template(template).render(values))
