"""Reading, setting and removing a problem's starter code and drivers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, WithJsonSchema
from pydantic_core import from_json

from app.domain.errors import InvalidInputError, InvalidValueError
from app.domain.limits import describe_size
from app.domain.permissions import Actor, Permission
from app.domain.submissions import MAX_SOURCE_BYTES
from app.domain.text import printable, quoted, shown
from app.domain.wording import Wording, say
from app.languages.catalog import all_languages
from app.languages.sources import source_text
from app.packages import exercises
from app.packages.examples import ACCEPTED, read_examples
from app.packages.files import File, Files, Spool
from app.packages.metadata import read_metadata
from app.packages.programs import Program, hashes, our_ids
from app.packages.supplement import read_supplement
from app.services.core.context import Context
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.importing import case_uploads, package_export
from app.services.problems import package_store, revisions
from app.services.problems.consequences import Consequences

CONFIRM = "A change with any warning, such as a reference that fails, is made only if `true`."
REFERENCES = "By language code: a right solution, as a student would send it."


def _source(text: str) -> str:
    if len(exercises.tidied(text).encode()) > MAX_SOURCE_BYTES:
        limit = describe_size(MAX_SOURCE_BYTES)
        raise InvalidValueError("too-large", "It is past the limit of {limit}", limit=limit)
    return text


def _code(code: str) -> str:
    if not our_ids(code):
        known = ", ".join(dict.fromkeys(map(exercises.code_of, all_languages())))
        cause = say("{name} is no language code. These are: {known}")
        raise InvalidValueError("no-language", cause, name=quoted(code), known=known)
    return code


Source = Annotated[str, AfterValidator(_source)]
Code = Annotated[str, AfterValidator(_code)]


class ExerciseTexts(BaseModel, extra="forbid"):
    starter: Source = Field(default="", description="Fills a student's editor.")
    before: Source = Field(default="", description="Hidden, and put before the student's text.")
    after: Source = Field(default="", description="Hidden, and put after it.")


class Exercise(BaseModel, extra="forbid"):
    languages: dict[Code, ExerciseTexts] = Field(
        description="By language code, such as c, cpp, python3 or java.",
        examples=[{"python3": {"starter": "def add(a, b):\n    pass\n"}}],
    )
    whole_programs: bool = Field(
        default=False, description="Whether a language without a driver may send a whole program."
    )

    def as_files(self, spool: Spool) -> dict[str, File]:
        files = exercises.Settings(whole_programs=self.whole_programs).as_files(spool)
        for code, texts in self.languages.items():
            files |= exercises.exercise_files(code, spool, **dict(texts))
        return files


def _from_json(value: object) -> object:
    try:
        return from_json(value) if isinstance(value, str) else value
    except ValueError as error:
        raise InvalidValueError("json-invalid", "It is not valid JSON: {why}", why=error) from error


# A multipart form can only hold it as text.
ExerciseField = Annotated[
    Exercise | None, BeforeValidator(_from_json), WithJsonSchema({"type": "string"})
]


class ExerciseChange(Exercise):
    references: dict[Code, Source] = Field(
        default={}, description=f"{REFERENCES} One that is left out or blank stays as it is."
    )
    version: str | None = Field(default=None, description=VERSION_HELP)
    confirm: bool | None = Field(default=None, description=CONFIRM)


class ExerciseView(BaseModel):
    languages: dict[str, ExerciseTexts]
    whole_programs: bool
    references: dict[str, str] = Field(description=REFERENCES)
    version: str
    warnings: list[str] = Field(description="Names each driver that no reference program tries.")


def get_exercise(context: Context, actor: Actor, slug: str) -> ExerciseView:
    actor.require(Permission.VIEW_TEST_DATA, slug)
    files = _package_files(context, slug)
    languages = {
        code: ExerciseTexts.model_construct(
            None, **{part: _text(files[path]) for part, path in parts.items()}
        )
        for code, parts in exercises.parts_by_code(files).items()
        if our_ids(code)
    }
    solved = {each.language for each in _programs(files, ACCEPTED)}
    untried = [
        say("No reference program has tried the driver for {code}.", code=code)
        for code, texts in languages.items()
        if (texts.before or texts.after) and solved.isdisjoint(our_ids(code))
    ]
    return ExerciseView(
        languages=languages,
        whole_programs=exercises.read_settings(files).whole_programs,
        references={code: _text(files[path]) for code, path in _references(files).items()},
        version=_version(files),
        warnings=shown(untried, actor.language),
    )


def set_exercise(context: Context, actor: Actor, slug: str, change: ExerciseChange) -> ExerciseView:
    """Takes the place of the whole exercise, once the reference programs have been judged."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    _package_files(context, slug)
    warnings: list[Wording] = []
    with package_store.open_spool(context) as spool:
        before = package_export.take(context, slug, spool)
        require_unchanged(change.version, _version(before.files))
        after = replace(before, files=_changed_files(before.files, change, spool))
        if hashes(after.files) != hashes(before.files):
            is_judged_alike = _judged_files(after.files) == _judged_files(before.files)
            tried = [] if is_judged_alike else list(after.package(spool).cases.values())
            with case_uploads.appending(
                context, actor, slug, after, spool, [], [], warnings, tried=tried
            ):
                Consequences(warnings).accepted(bool(change.confirm))
    view = get_exercise(context, actor, slug)
    view.warnings[:0] = shown(warnings, actor.language)
    return view


def remove_exercise(
    context: Context, actor: Actor, slug: str, confirm: bool | None
) -> ExerciseView:
    return set_exercise(context, actor, slug, ExerciseChange(languages={}, confirm=confirm))


def _package_files(context: Context, slug: str) -> Files:
    with context.database.read() as session:
        problem = revisions.find_problem(session, slug)
        if package := package_store.current_package(session, problem.id):
            return package_store.files_of(context, session, package.id)
    raise InvalidInputError("not-editable", "A grid problem cannot be a function exercise.")


def _changed_files(old: Files, change: ExerciseChange, spool: Spool) -> dict[str, File]:
    # Languages that this judge lacks are on no form, and may be of use in an export.
    foreign = [each for code, each in exercises.parts_by_code(old).items() if not our_ids(code)]
    kept = {path for parts in foreign for path in parts.values() if change.languages}
    dropped = exercises.own_files(old).keys() - kept
    files = {path: old[path] for path in old if path not in dropped} | change.as_files(spool)
    for program in _programs(old):
        # Without its driver, a function is no program any more.
        whole = exercises.as_whole_program(old, program)
        if whole and not exercises.as_whole_program(files, program):
            files[exercises.path_of(old, program)] = spool.add_text(whole.text)
    return files | _new_references(old, change.references, spool)


def _new_references(old: Files, sources: Mapping[str, str], spool: Spool) -> dict[str, File]:
    paths, files = _references(old), {}
    for code, source in sources.items():
        path = paths.get(exercises.code_of(code))
        text = exercises.tidied(source)
        if text.strip() and not (path and _text(old[path]).strip() == text.strip()):
            path = path or f"submissions/{ACCEPTED}/reference{exercises.ending_of(code)}"
            files[path] = spool.add_text(text)
    return files


def _programs(files: Files, folder: str | None = None) -> list[Program]:
    """The examples of one file, which are all that a driver can be joined with."""
    examples = read_examples(files, read_metadata(files), read_supplement(files))
    chosen = (each.program for each in examples if folder in (None, each.folder))
    return [each for each in chosen if each.language and len(each.files) == 1]


def _references(files: Files) -> dict[str, str]:
    """By language code, the path of its first accepted example."""
    programs = reversed(_programs(files, ACCEPTED))
    return {
        exercises.code_of(each.language or ""): exercises.path_of(files, each) for each in programs
    }


def _text(file: File) -> str:
    return printable(source_text(file.read()))


def _judged_files(files: Files) -> dict[str, str]:
    return {path: file.sha256 for path, file in files.items() if not exercises.is_starter(path)}


def _version(files: Files) -> str:
    references = {path: files[path] for path in _references(files).values()}
    return version_of(hashes(exercises.own_files(files) | references))
