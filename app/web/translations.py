"""The pages' words in Chinese. A phrase is looked up by its English text."""

import re
import tomllib
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
# Each under the name that its own readers know.
LANGUAGES = {"en": "English", "zh": "中文"}
PLACEHOLDER = re.compile(r"\{(\w+)\}")
# Services refuse in English. These files hold those sentences, with {names} for what varies.
REFUSALS = "*refusals.toml"


def phrase_files() -> list[Path]:
    return sorted(HERE.rglob("phrases/*.toml"))


def read_phrases(path: Path) -> dict[str, str]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def refusals() -> dict[str, str]:
    paths = sorted(HERE.rglob(REFUSALS))
    return {key: text for path in paths for key, text in read_phrases(path).items()}


@cache
def chinese() -> dict[str, str]:
    return {key: text for path in phrase_files() for key, text in read_phrases(path).items()}


def translate(phrase: str, language: str) -> str:
    return chinese().get(phrase, phrase) if language == "zh" else phrase


def translate_refusal(message: str, language: str) -> str:
    """One that is not known stays in English."""
    if language == "zh":
        for pattern, text in _refusal_patterns():
            if match := pattern.fullmatch(message):
                return text.format_map(match.groupdict())
    return translate(message, language)


@cache
def _refusal_patterns() -> list[tuple[re.Pattern[str], str]]:
    def pattern(sentence: str) -> re.Pattern[str]:
        parts = PLACEHOLDER.split(sentence)
        return re.compile(
            "".join(
                f"(?P<{part}>.{{1,200}}?)" if index % 2 else re.escape(part)
                for index, part in enumerate(parts)
            )
        )

    # A short sentence that starts with a {name} also matches longer ones.
    longest_first = sorted(refusals().items(), key=lambda pair: -len(PLACEHOLDER.sub("", pair[0])))
    return [(pattern(sentence), text) for sentence, text in longest_first]


def preferred_language(accept_language: str) -> str:
    """Of those on offer, the one that the header weighs highest; the earlier of equals."""
    best, best_weight = "en", 0.0
    for entry in accept_language.lower().split(",")[:20]:
        match = re.fullmatch(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?\s*", entry)
        if match and match[1] in LANGUAGES and (weight := float(match[2] or 1)) > best_weight:
            best, best_weight = match[1], weight
    return best
