"""The code that a function exercise puts into a student's editor."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models.packages import PackageFile
from app.domain.text import printable
from app.languages.sources import source_text
from app.packages import exercises

_FILES = select(PackageFile.path, PackageFile.sha256).where(
    PackageFile.package_id == bindparam("package_id"),
    PackageFile.path.startswith(f"{exercises.FOLDER}/"),
)


def starters_of(session: Session, package_id: int) -> dict[str, str]:
    """By language id."""
    hashes = dict(session.connection().execute(_FILES, {"package_id": package_id}).all())
    texts = {
        path: printable(source_text(blobs.get(session, sha256)))
        for path, sha256 in hashes.items()
        if exercises.is_starter(path)
    }
    by_language = exercises.parts_by_language(path for path in texts if texts[path].strip())
    return {
        language: texts[parts[exercises.STARTER]] for language, parts in sorted(by_language.items())
    }
