import io
import warnings
import zipfile

import pytest

from app.domain.errors import InvalidFileError
from app.domain.grid import GridMap
from app.problems.folder import load_problems
from app.problems.reading.upload import read_upload
from tests.support.translations import assert_has_code_and_chinese

CITY = "battle-city"
BONE = "tempter-of-the-bone"
FORMATS = {slug: problem.map_format for slug, problem in load_problems().items()}

CITY_MAPS = (GridMap(("EYRB", "BSEE", "EETE")), GridMap(("TB", "EY")))
CITY_TEXT = "3 4\nEYRB\nBSEE\nEETE\n2 2\nTB\nEY\n0 0\n"
CITY_GRIDS = "EYRB\nBSEE\nEETE\n\nTB\nEY\n"
BONE_MAPS = (GridMap(("S...", ".X.D"), (4,)),)
BONE_TEXT = "2 4 4\nS...\n.X.D\n0 0 0\n"


def read(content, slug=CITY, name="maps.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_upload(data, name, slug, FORMATS, **options)


def maps_of(content, slug=CITY):
    [file] = read(content, slug).files
    return file.maps


def refusal(content, slug=CITY, name="maps.txt"):
    with pytest.raises(InvalidFileError) as caught:
        read(content, slug, name)
    assert_has_code_and_chinese(caught.value)
    return caught.value


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A zip of a dict, or of pairs, of names and contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, content in files.items() if isinstance(files, dict) else files:
            entry = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def with_directory_field(archive, offset, value, size):
    """The zip with a field of its last directory record overwritten."""
    start = archive.rindex(b"PK\x01\x02") + offset
    return archive[:start] + value.to_bytes(size, "little") + archive[start + size :]
