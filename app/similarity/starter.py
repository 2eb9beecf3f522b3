"""The runs of tokens in the code that a problem hands out."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.languages.catalog import language_of_file
from app.similarity.fingerprints import hashes_of
from app.similarity.lexing import is_code, tokens_of
from app.similarity.sources import Source, family_of


@dataclass(frozen=True)
class StarterFile:
    # Unless its ending names a language, the text is read in every language.
    name: str
    text: str


def starter_runs(starter: Sequence[StarterFile], language: str) -> frozenset[int]:
    runs: set[int] = set()
    for file in starter:
        if is_code(file.name, family_of(language)) or not language_of_file(file.name):
            source = Source("", None, language, ((file.name, file.text.encode(errors="replace")),))
            runs.update(hashes_of(tokens_of(source)[0]))
    return frozenset(runs)
