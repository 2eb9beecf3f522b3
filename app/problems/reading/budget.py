"""Counts what one upload has used, across all of its files."""

from app.domain.errors import TooLargeError
from app.domain.limits import UploadLimits, describe_size

# These bound the time that reading takes, and lie far above real use.
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 20_000
MAX_DIGITS = 100
MAX_DROPPED_LINES = 30_000
MAX_DROPPED_CHARACTERS = 1_000_000
# Folders and system files make a zip hold more entries than map files.
ZIP_ENTRIES_PER_FILE = 10
MAX_PATH_CHARACTERS = 500_000


class Allowance:
    def __init__(self, limit: int, description: str) -> None:
        self.left = limit
        self._description = description

    def spend(self, amount: int, file: str) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooLargeError(f"{file}: the upload is past the limit of {self._description}.")


def _counted(limit: int, things: str) -> Allowance:
    return Allowance(limit, f"{limit:,} {things}")


class Budget:
    def __init__(self, limits: UploadLimits) -> None:
        self.size = Allowance(limits.max_bytes, describe_size(limits.max_bytes))
        self.unpacked_size = Allowance(
            limits.max_unpacked_bytes, f"{describe_size(limits.max_unpacked_bytes)} unpacked"
        )
        self.files = _counted(limits.max_files, "files")
        entries = limits.max_files * ZIP_ENTRIES_PER_FILE
        self.zip_entries = Allowance(
            entries, f"{limits.max_files:,} files ({entries:,} with folders and skipped files)"
        )
        self.path_characters = _counted(MAX_PATH_CHARACTERS, "characters in file names")
        self.maps = _counted(limits.max_maps, "maps")
        self.lines = _counted(MAX_LINES, "lines")
        self.dropped_lines = _counted(MAX_DROPPED_LINES, "lines outside maps")
        self.dropped_characters = _counted(MAX_DROPPED_CHARACTERS, "characters outside maps")
