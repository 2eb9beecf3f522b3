"""The files that students get with a problem: a statement's pictures, and attachments."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Problem
from app.db.models.packages import PackageFile
from app.domain.errors import InvalidInputError, NotFoundError, SizeLimitError
from app.domain.limits import MIB
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.files.names import split_path
from app.files.uploads import Upload
from app.packages import bounds, statements
from app.packages.files import File, Spool
from app.services.core.context import Context
from app.services.problems import (
    catalog,
    earlier_versions,
    package_store,
    problem_files,
    revisions,
)
from app.services.problems.catalog import ProblemView


def spooled(uploads: Sequence[Upload], texts: Iterable[str], spool: Spool) -> dict[str, File]:
    """By path in a package, in order. A picture that a statement names goes beside it."""
    files, statement = {}, "\n".join(texts)
    for upload in uploads:
        name = statements.one_line((split_path(upload.name) or ("",))[-1]).lstrip(".") or "file"
        is_picture = statements.PICTURE.fullmatch(name) and statements.is_named_in(statement, name)
        path = f"{'statement' if is_picture else 'attachments'}/{name}"
        if path in files:
            cause = say("Two attachments are named {name}.")
            raise InvalidInputError("name-repeated", cause, name=quoted(name))
        files[path] = spool.add(iter(partial(upload.file.read, MIB), b""))
        if files[path].size > bounds.MAX_FILE_BYTES:
            cause = say("{name} is past the limit of {limit} a file.")
            raise SizeLimitError("too-large", cause, bounds.MAX_FILE_BYTES, name=upload.label)
    return files


def name_of(path: str) -> str:
    return path.partition("/")[2]


def add_files(context: Context, actor: Actor, slug: str, uploads: Sequence[Upload]) -> ProblemView:
    """Each takes the place of a public file of the same name."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.read() as session:
        problem = revisions.find_problem(session, slug)
        _package_id(session, problem)
    with package_store.open_spool(context) as spool:
        files = spooled(uploads, problem.statements.values(), spool)
        with package_store.staged(context.database, files), context.database.write() as session:
            problem = revisions.find_problem(session, slug, to_change=True)
            replaced = _paths_named(session, problem, map(name_of, files))
            added = {path: file.sha256 for path, file in files.items()}
            _change(session, problem, {**dict.fromkeys(replaced), **added})
    return catalog.get_problem(context, actor, slug)


def remove_file(context: Context, actor: Actor, slug: str, name: str) -> None:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        if not (paths := _paths_named(session, problem, [statements.one_line(name)])):
            cause = say("The problem {slug} has no file {name}.")
            raise NotFoundError("no-file", cause, slug=slug, name=quoted(name))
        _change(session, problem, dict.fromkeys(paths))


def _package_id(session: Session, problem: Problem) -> int:
    if package := package_store.current_package(session, problem.id):
        return package.id
    raise InvalidInputError("not-editable", "A grid problem has no attachments.")


def _paths_named(session: Session, problem: Problem, names: Iterable[str]) -> Sequence[str]:
    own = select(PackageFile.path).filter_by(package_id=_package_id(session, problem))
    return session.scalars(own.where(PackageFile.public_name.in_(list(names)))).all()


def _change(session: Session, problem: Problem, changes: Mapping[str, str | None]) -> None:
    source_id = _package_id(session, problem)
    package_id = earlier_versions.copy_as_current(session, problem, source_id, changes)
    problem_files.publish(session, package_id, problem)
