"""A file that a user has sent."""

from dataclasses import dataclass
from typing import IO

from app.files.encoding import DEFAULT, Decoding
from app.files.names import shown_name


@dataclass(frozen=True)
class Upload:
    name: str
    # Seekable, and open until the request is answered.
    file: IO[bytes]
    decoding: Decoding = DEFAULT

    @property
    def label(self) -> str:
        return shown_name(self.name)

    @property
    def data(self) -> bytes:
        self.file.seek(0)
        return self.file.read()
