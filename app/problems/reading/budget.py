"""Counts what one upload has used, across all of its files."""

from app.domain.errors import TooLargeError
from app.domain.limits import UploadLimits, describe_size
from app.domain.wording import Wording, say
from app.files.zips import Allowance

# These bound the time that reading takes, and lie far above real use.
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 20_000
MAX_DIGITS = 100
MAX_DROPPED_LINES = 30_000
MAX_DROPPED_CHARACTERS = 1_000_000
# Folders and system files make a zip hold more entries than map files.
ZIP_ENTRIES_PER_FILE = 10
MAX_PATH_CHARACTERS = 500_000


def _allowance(limit: int, description: str | Wording) -> Allowance:
    message = say("{file}: the upload is past the limit of {limit}.")
    return Allowance(
        limit, lambda file: TooLargeError("upload-limit", message, file=file, limit=description)
    )


def _counted(limit: int, description: Wording) -> Allowance:
    return _allowance(limit, description.format(count=limit))


class Budget:
    def __init__(self, limits: UploadLimits) -> None:
        self.size = _allowance(limits.max_bytes, describe_size(limits.max_bytes))
        unpacked = say("{size} unpacked", size=describe_size(limits.max_unpacked_bytes))
        self.unpacked_size = _allowance(limits.max_unpacked_bytes, unpacked)
        self.files = _counted(limits.max_files, say("{count:,} files"))
        files, entries = limits.max_files, limits.max_files * ZIP_ENTRIES_PER_FILE
        with_skipped = say("{files:,} files ({entries:,} with folders and skipped files)")
        self.zip_entries = _allowance(entries, with_skipped.format(files=files, entries=entries))
        self.path_characters = _counted(
            MAX_PATH_CHARACTERS, say("{count:,} characters in file names")
        )
        self.maps = _counted(limits.max_maps, say("{count:,} maps"))
        self.lines = _counted(MAX_LINES, say("{count:,} lines"))
        self.dropped_lines = _counted(MAX_DROPPED_LINES, say("{count:,} lines outside maps"))
        self.dropped_characters = _counted(
            MAX_DROPPED_CHARACTERS, say("{count:,} characters outside maps")
        )
