"""A sentence in each language that students read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    en: str
    zh: str

    def in_language(self, code: str) -> str:
        return self.zh if code == "zh" else self.en

    def format(self, **values: object) -> "Wording":
        """Fills {names}. A value that is itself a `Wording` goes in in the same language."""

        def fill(template: str, code: str) -> str:
            return template.format_map(
                {
                    name: value.in_language(code) if isinstance(value, Wording) else value
                    for name, value in values.items()
                }
            )

        return Wording(fill(self.en, "en"), fill(self.zh, "zh"))
