"""The files of a problem that came from a package: those for students, and its examples."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Blob, Problem
from app.db.models.packages import PackageFile
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor
from app.domain.text import printable, quoted
from app.domain.wording import say
from app.packages import statements
from app.packages.examples import Example, read_examples
from app.packages.metadata import read_metadata
from app.packages.supplement import read_supplement
from app.services.core.context import Context
from app.services.core.stored_bytes import Download, download
from app.services.problems import availability, package_store, revisions

# What a browser may show. Anything else, HTML too, is only ever saved.
MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".bmp": "image/bmp",
    ".svg": "image/svg+xml",
    ".pdf": "application/pdf",
}
OTHER_TYPE = "application/octet-stream"


class FileView(BaseModel):
    # Two schemas share this class name, so OpenAPI names them by module. That name is released.
    __module__ = "app.services.problem_files"

    name: str = Field(description="As the statement names it.", examples=["maze.png"])
    size: int
    media_type: str = Field(examples=["image/png"])
    attachment: bool = Field(description="False for a statement's picture or PDF.")


@dataclass(frozen=True)
class PublicFile:
    content: Download
    media_type: str
    # They keep a script in the file from running as this site.
    headers: dict[str, str]


def listed(session: Session, package_id: int) -> list[FileView]:
    rows = select(PackageFile.public_name, PackageFile.path, Blob.size).join(Blob)
    public = rows.where(PackageFile.package_id == package_id, PackageFile.public_name.is_not(None))
    return [
        FileView(
            name=name or "",
            size=size,
            media_type=_media_type(path),
            attachment=path.startswith("attachments/"),
        )
        for name, path, size in session.execute(public.order_by(PackageFile.path))
    ]


def open_file(context: Context, actor: Actor, slug: str, name: str) -> PublicFile:
    with context.database.read() as session:
        problem = availability.visible_problem(session, actor, slug)
        package = package_store.current_package(session, problem.id)
        named = select(PackageFile.sha256).filter_by(public_name=printable(name))
        sha256 = session.scalar(named.filter_by(package_id=package.id)) if package else None
    if sha256 is None:
        cause = say("The problem {slug} has no file {name}.")
        raise NotFoundError("no-file", cause, slug=slug, name=quoted(name))
    media_type = _media_type(name)
    # An SVG still shows in an <img>, where it cannot run script.
    is_shown = media_type not in (OTHER_TYPE, MEDIA_TYPES[".svg"])
    file_name = quote(PurePosixPath(name).name, safe="")
    disposition = "inline" if is_shown else "attachment"
    headers = {"Content-Disposition": f"{disposition}; filename*=UTF-8''{file_name}"}
    if media_type != MEDIA_TYPES[".pdf"]:  # browsers show no PDF under this policy
        headers["Content-Security-Policy"] = (
            "sandbox; default-src 'none'; style-src 'unsafe-inline'"
        )
    return PublicFile(download(context.database, sha256), media_type, headers)


def publish(session: Session, package_id: int, problem: Problem) -> None:
    """Marks the files that students may have, which depends on the statements."""
    own = select(PackageFile).filter_by(package_id=package_id)
    rows = session.scalars(own.where(PackageFile.path.not_like("data/%"))).all()
    names = statements.public_names((row.path for row in rows), problem.statements)
    for row in rows:
        row.public_name = names.get(row.path)


def example_programs(context: Context, slug: str) -> list[Example]:
    """Those of an imported problem, for instructors only. A grid problem has its own."""
    with context.database.read() as session:
        package = package_store.current_package(session, revisions.find_problem(session, slug).id)
        files = package_store.files_of(context, session, package.id) if package else {}
    return read_examples(files, read_metadata(files), read_supplement(files))


def _media_type(name: str) -> str:
    return MEDIA_TYPES.get(PurePosixPath(name).suffix.lower(), OTHER_TYPE)
