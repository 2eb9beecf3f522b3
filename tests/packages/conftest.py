import io
import tempfile
from pathlib import Path

import pytest

from app.packages.files import Spool
from app.packages.unpacking import unpack_zip
from tests.support.packages import zipped


@pytest.fixture
def spool(tmp_path):
    return Spool(Path(tempfile.mkdtemp(dir=tmp_path)))


@pytest.fixture
def notes():
    return []


@pytest.fixture
def unpack(spool, notes):
    """Takes a zip's bytes, or files to zip."""

    def unpack(package):
        data = package if isinstance(package, bytes) else zipped(package)
        return unpack_zip(io.BytesIO(data), "sums.zip", spool, notes)

    return unpack
