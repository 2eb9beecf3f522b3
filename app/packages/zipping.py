"""Writes a package's files as a zip, a piece at a time."""

import re
import shutil
import zipfile
from typing import IO

from app.domain.limits import MIB
from app.packages.files import Files


def short_name(slug: str) -> str:
    """The format allows only these characters in a package's name."""
    return re.sub("[^a-z0-9]", "", slug.lower()) or "problem"


def write_zip(files: Files, folder: str, target: IO[bytes]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for path, file in sorted(files.items()):
            info = zipfile.ZipInfo(f"{folder}/{path}")
            is_script = path.rpartition("/")[2] in ("build", "run")
            info.external_attr = (0o100755 if is_script else 0o100644) << 16
            info.compress_type = zipfile.ZIP_DEFLATED
            with file.locate().open("rb") as source, archive.open(info, "w") as entry:
                shutil.copyfileobj(source, entry, MIB)
