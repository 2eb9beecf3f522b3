"""Makes one upload of whatever a form holds, so that all of it is stored or none."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from shutil import copyfileobj

from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say
from app.files.encoding import TYPED
from app.files.magic import is_zip
from app.files.names import NAMELESS, shown_name
from app.files.uploads import Upload
from app.services.problems import package_store
from app.web.visit import Visit

HEAD_BYTES = 8


def typed(name: str, text: str) -> Upload:
    return Upload(name, BytesIO(text.encode(errors="replace")), TYPED)


@contextmanager
def as_zip(visit: Visit, files: Sequence[Upload]) -> Iterator[Upload]:
    """Loose files are read as if they had been zipped."""
    zips = [each for each in files if _is_zip(each)]
    if zips and len(files) > 1:
        cause = say("{name} is a zip. Send it on its own.")
        raise InvalidInputError("zip-not-alone", cause, name=quoted(zips[0].name))
    if zips:
        yield zips[0]
        return
    with tempfile.TemporaryFile(dir=package_store.incoming_folder(visit.context)) as spool:
        with zipfile.ZipFile(spool, "w") as archive:
            for each in files:
                if (name := shown_name(each.name)) in archive.NameToInfo:
                    cause = say("Two files are named {name}.")
                    raise InvalidInputError("name-repeated", cause, name=quoted(name))
                with archive.open(name, "w") as member:
                    copyfileobj(each.file, member)
        spool.seek(0)
        yield Upload(NAMELESS, spool, files[0].decoding)


def _is_zip(upload: Upload) -> bool:
    head = upload.file.read(HEAD_BYTES)
    upload.file.seek(0)
    return is_zip(head)
