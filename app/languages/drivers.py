"""Joins a student's text with a function exercise's driver, and knows whose each line is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from app.domain.errors import InvalidInputError
from app.languages.catalog import Language
from app.languages.projects import Project, lay_out
from app.languages.sources import SourceFile, prepare_source

# What messages call the driver's two parts, with the language's ending.
BEFORE_NAME, AFTER_NAME = "driver-before", "driver-after"
DECLARED_TYPE = re.compile(r"\b(?:class|enum|interface|object|record)\s+(\w+)")


@dataclass(frozen=True)
class Driver:
    """Each part is empty or ends with a line end."""

    before: str = ""
    after: str = ""

    @classmethod
    def of(cls, language: Language, parts: Mapping[str, bytes]) -> "Driver":
        return cls(**{part: prepare_source(language, data).text for part, data in parts.items()})

    def around(self, language: Language, data: bytes) -> SourceFile:
        own = prepare_source(language, data).text
        return prepare_source(language, (self.before + own + self.after).encode())

    def own_classes(self, class_files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Those that the driver declares."""
        names = set(DECLARED_TYPE.findall(self.before + self.after))
        return {
            path: data for path, data in class_files.items() if PurePosixPath(path).stem in names
        }


@dataclass(frozen=True)
class Splice:
    """A student's text inside a driver, as one source file."""

    driver: Driver
    own_text: str
    # As the compiler knows the file, and as the student's text would be called on its own.
    file_name: str
    own_name: str

    @cached_property
    def lines(self) -> list[str]:
        return (self.driver.before + self.own_text + self.driver.after).split("\n")

    @cached_property
    def hidden_lines(self) -> frozenset[str]:
        """Stripped: those of the driver that the student has not written too."""
        return frozenset(map(str.strip, self.lines)) - set(
            map(str.strip, self.own_text.split("\n"))
        )

    @cached_property
    def _own_span(self) -> tuple[int, int]:
        skipped = self.driver.before.count("\n")
        return skipped, skipped + self.own_text.count("\n")

    def place_of(self, number: int) -> tuple[str, int]:
        """The name of the part that a line of the joined file is from, and its number there."""
        (skipped, last), ending = self._own_span, PurePosixPath(self.file_name).suffix
        if skipped and number <= skipped:
            return BEFORE_NAME + ending, number
        if self.driver.after and number > last:
            return AFTER_NAME + ending, number - last
        return self.own_name, number - skipped

    def is_own(self, number: int) -> bool:
        return self.place_of(number)[0] == self.own_name

    def without_driver(self) -> bytes:
        """The joined file, with the student's lines in their places and no others."""
        return ("\n" * self._own_span[0] + self.own_text).encode()


def check_one_file(count: int) -> None:
    if count > 1:
        raise InvalidInputError(
            "one-file-only", "This problem joins your code with a driver, so send only one file."
        )


def lay_out_with_driver(
    language: Language, own: Mapping[str, bytes], included: Mapping[str, bytes], driver: Driver
) -> tuple[Project, Splice]:
    check_one_file(len(own))
    [(name, data)] = own.items()
    alone, joined = prepare_source(language, data), driver.around(language, data).text.encode()
    project = lay_out(language, {name: joined}, included)
    saved_as = next(name for name, content in project.files.items() if content == joined)
    return project, Splice(driver, alone.text, saved_as, saved_as if included else alone.name)
