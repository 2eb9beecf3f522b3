"""gridjudge problem import and export, straight in the database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from app.banks.single import read_path
from app.cli.package_checks import open_workbench, print_notes
from app.db.database import open_engine
from app.domain.errors import InvalidInputError, SetupError
from app.domain.wording import Wording, plural, reader_language, say
from app.files.names import listing
from app.jobs.queue import JobQueue
from app.judge.machine import UNEXAMINED
from app.packages.files import Files
from app.packages.preparing import prepare_and_try
from app.problems.folder import load_problems
from app.services.accounts.users import OPERATOR
from app.services.core.context import Context
from app.services.importing import package_export, package_import
from app.services.operations import startup
from app.services.problems import package_store
from app.settings import load_settings


@contextmanager
def command_context(data_dir: Path | None, *, may_create: bool) -> Iterator[Context]:
    settings = load_settings(data_dir=data_dir)
    with (
        closing(startup.open_for_command(settings, may_create=may_create)) as database,
        closing(JobQueue(open_engine(database.url, durable=False))) as queue,
    ):
        problems = load_problems(settings.problems_dir)
        yield Context(settings, database, queue, UNEXAMINED, problems)


def import_package(
    path: Path,
    slug: str | None,
    data_dir: Path | None,
    encoding: str | None,
    *,
    hidden: bool,
    confirm: bool,
    testlib: Path | None = None,
) -> None:
    if not path.exists():  # before a data folder is made for nothing
        raise InvalidInputError("file-missing", "There is no file or folder {path}.", path=path)
    with (
        command_context(data_dir, may_create=True) as context,
        package_store.open_spool(context) as spool,
    ):
        slug = package_import.choose_slug(context, OPERATOR, slug, path.resolve().name)
        actor = replace(OPERATOR, language=reader_language())
        decoding = context.settings.decoding(actor.language, encoding)
        package, read = read_path(path, spool, decoding, testlib)

        def prepare_here(_: int, notes: list[Wording], warnings: list[Wording]) -> Files:
            try:
                with open_workbench(context.settings, context.settings.cache_dir) as bench:
                    return prepare_and_try(package, bench, spool, notes, warnings)
            except SetupError as error:
                if package.needs_preparing:
                    raise
                warnings.append(error.message)
                return {}

        view = package_import.store_problem(
            context,
            actor,
            slug,
            package,
            read.notes,
            warnings=package_import.accepted_warnings(read, confirm or None),
            hidden=hidden or read.is_hidden,
            confirm=confirm or None,
            preparer=prepare_here,
        )
    print_notes(view.notes)
    if public := [each.file for each in view.file_roles if each.public]:
        print_notes([say("Students can read {names}.", names=listing(public, len(public)))])
    for warning in view.warnings:
        print(say("Warning: {warning}", warning=warning).in_language(actor.language))
    cases = plural("{count:,} case", "{count:,} cases", view.cases_added + view.cases_kept)
    print(
        f"{'Imported' if view.created else 'Updated'} {view.slug} ({view.title}): "
        f"{cases}, {view.time_limit_ms / 1000:g} s, {view.memory_limit_mb} MiB."
    )
    if view.rejudgeable:
        submissions = plural("{count:,} submission", "{count:,} submissions", view.rejudgeable)
        print(
            f"Earlier verdicts stand. To judge {submissions} again: "
            f"POST /api/v1/problems/{view.slug}/rejudge."
        )


def export_package(slug: str, file: Path, data_dir: Path | None) -> None:
    with command_context(data_dir, may_create=False) as context:
        if slug in context.grid_problems:  # no server may have started on this folder yet
            startup.install_problems(context.database, [context.grid_problems[slug]])
        _, content = package_export.export_problem(context, OPERATOR, slug)
    try:
        with file.open("wb") as target:
            target.writelines(content.chunks)
    except OSError as error:
        cause = say("{path} cannot be written: {why}.", path=file, why=error.strerror)
        raise SetupError("file-unwritable", cause) from error
    print(f"Wrote {file}.")
