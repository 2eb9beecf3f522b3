"""Text for people, in English and Chinese.

Write the English in the code, with `say` or `plural`. The Chinese comes from the Babel catalogue in
locale/, which scripts/update_translations.py keeps in step.
"""

import locale
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from babel.messages.pofile import read_po

from app.bundled import LOCALE_DIR

# Each under the name that its own readers know.
LANGUAGES = {"en": "English", "zh": "中文"}
CATALOGUE = LOCALE_DIR / "zh" / "LC_MESSAGES" / "messages.po"


@dataclass(frozen=True)
class Wording:
    """A text in each language. Results are stored in this form, and problem folders write it."""

    en: str
    zh: str

    def __str__(self) -> str:
        return self.en

    def in_language(self, code: str) -> str:
        return self.zh if code == "zh" else self.en

    def format(self, /, **values: object) -> "Wording":
        """Fills {names}. A value that is itself a `Wording` goes in in the same language."""

        def fill(code: str) -> str:
            filled = {name: in_language(value, code) for name, value in values.items()}
            return self.in_language(code).format_map(filled)

        return Wording(fill("en"), fill("zh"))


def say(template: str | Wording, /, **values: object) -> Wording:
    """Translates an English literal, and fills its {names} if values are given."""
    if isinstance(template, str):
        template = Wording(template, _chinese().get(template) or template)
    return template.format(**values) if values else template


def plural(one: str, many: str, count: int, /, **values: object) -> Wording:
    """Like `say`, for a text whose English depends on {count}."""
    return Wording(one if count == 1 else many, say(one).zh).format(count=count, **values)


def joined(parts: Iterable[str | Wording], separator: str = " ") -> Wording:
    """Joins texts. A plain string is the same in every language."""
    listed = list(parts)
    return Wording(
        *(separator.join(str(in_language(part, code)) for part in listed) for code in LANGUAGES)
    )


def in_language(value: object, code: str) -> object:
    return value.in_language(code) if isinstance(value, Wording) else value


def reader_language(chosen: str | None = None) -> str:
    """The language of whoever runs a command: the one chosen, or else their locale's."""
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = chosen or next(filter(None, names), None) or locale.getlocale()[0] or ""
    # Windows calls it "Chinese (Simplified)_China".
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@cache
def _chinese() -> dict[str, str]:
    with CATALOGUE.open("rb") as file:
        return {_first(entry.id): _first(entry.string or "") for entry in read_po(file)}


def _first(forms: str | Iterable[str]) -> str:
    return forms if isinstance(forms, str) else next(iter(forms))
