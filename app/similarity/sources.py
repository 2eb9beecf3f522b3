"""What is compared."""

from dataclasses import dataclass

FAMILIES = {"c": "cpp", "cpp20": "cpp", "cpp98": "cpp", "pypy": "python"}


@dataclass(frozen=True)
class Source:
    key: str
    # Sources of one author are never paired. None for the problem's example solutions.
    author: int | None
    language: str
    # Names and contents.
    files: tuple[tuple[str, bytes], ...]


def family_of(language: str) -> str:
    """Also the name of a Pygments lexer."""
    return FAMILIES.get(language, language)
