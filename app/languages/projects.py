"""Lays out a program of several files for its compiler."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say
from app.languages import java
from app.languages.catalog import Language
from app.languages.sources import prepare_source

# No part can pass for a compiler's option, a hidden file or a way up.
SAFE_NAME = re.compile(r"\w[\w.+ ()-]{0,99}(/\w[\w.+ ()-]{0,99}){0,7}")
MAX_NAME_BYTES = 250


@dataclass(frozen=True)
class Project:
    files: Mapping[str, bytes]
    main: str
    # What the compiler is told to compile.
    sources: tuple[str, ...]
    # The files that are not code. The program finds them in its working directory.
    resources: Mapping[str, bytes] = field(default_factory=dict)
    # The program's own files that an included file with other content has overwritten.
    replaced: tuple[str, ...] = ()


def single_file(language: Language, data: bytes) -> Project:
    """Whatever the file was called."""
    source = prepare_source(language, data)
    return Project({source.name: source.text.encode()}, source.name, (source.name,))


def lay_out(
    language: Language,
    own: Mapping[str, bytes],
    included: Mapping[str, bytes],
    entry_point: str | None = None,
) -> Project:
    """`included` files overwrite, and a main file among them is the one that starts."""
    if len(own) == 1 and not included:
        return single_file(language, *own.values())
    files: dict[str, bytes] = {}
    resources: dict[str, bytes] = {}
    saved_as = {}
    replaced = []
    for position, (name, data) in enumerate((*own.items(), *included.items())):
        saved_as[name], content = _prepared(language, name, data)
        if position >= len(own) and files.get(saved_as[name], content) != content:
            replaced.append(saved_as[name])
        files[saved_as[name]] = content
        if not is_code(language, name):
            resources[name] = content
    check_names(files)
    own_sources = {saved_as[name] for name in own if is_source(language, name)}
    if own_sources and own_sources <= set(replaced):
        cause = say(
            "The problem brings its own {name}, which would take the place of yours. Give your "
            "file, or its public class, the name that the statement asks for."
        )
        raise InvalidInputError("name-included", cause, name=min(own_sources))
    main = saved_as[choose_main(language, own, included, entry_point)]
    sources = sorted(name for name in files if is_source(language, name))
    compiled = tuple(sources) if language.compiles_all else (main,)
    return Project(files, main, compiled, resources, tuple(replaced))


def is_safe_name(name: str) -> bool:
    return bool(SAFE_NAME.fullmatch(name)) and len(name.encode()) <= MAX_NAME_BYTES


def is_source(language: Language, name: str) -> bool:
    return name.endswith(language.source_endings)


def check_names(names: Collection[str]) -> None:
    for name in names:
        if not is_safe_name(name):
            cause = say(
                "{name} cannot be a file's name. Use a short relative path whose parts start with "
                "a letter, a digit or _, and go on with those or . + - ( ) and spaces."
            )
            raise InvalidInputError("file-name", cause, name=quoted(name))
        for folder in map(str, PurePosixPath(name).parents):
            if folder in names:
                cause = say("{name} is both a file and a folder.")
                raise InvalidInputError("file-and-folder", cause, name=quoted(folder))


def choose_main(
    language: Language, own: Collection[str], included: Collection[str], entry_point: str | None
) -> str:
    sources = [name for name in dict.fromkeys((*own, *included)) if is_source(language, name)]
    if not sources:
        raise InvalidInputError(
            "no-source-file",
            "No file is {language} source: none ends in {ending}.",
            language=language.name,
            ending=language.source_endings[0],
        )
    wanted = entry_point and _named(language, sources, entry_point)
    usual = language.main_names or (language.source_name,)
    own_sources = [name for name in sources if name in own]
    candidates = [
        *(name for name in usual if name in included),
        *([wanted] if wanted else []),
        *(name for name in usual if name in own),
        # Where the compiler finds the main function, any file will do.
        *(own_sources if len(own_sources) == 1 else []),
        *(sources if len(sources) == 1 or _finds_main(language) else []),
    ]
    if not candidates:
        cause = say(
            "It is not clear which file starts the program. Call it {name}, or name it in "
            "`entry_point`."
        )
        raise InvalidInputError("entry-point-unclear", cause, name=language.source_name)
    return candidates[0]


def _finds_main(language: Language) -> bool:
    return not language.main_names or language.source_rules == "kotlin"


def _named(language: Language, sources: Collection[str], entry_point: str) -> str:
    """The file that is meant by a file's, a module's or a class's name."""
    path = entry_point.replace(".", "/") + language.source_endings[0]
    for name in (entry_point, path):
        if name in sources:
            return name
    for name in sources:
        if PurePosixPath(name).name == PurePosixPath(path).name:
            return name
        if (
            language.source_rules == "kotlin"
            and java.class_of_file(name) == PurePosixPath(path).stem
        ):
            return name
    cause = say("The entry point {name} is none of the source files.")
    raise InvalidInputError("entry-point", cause, name=quoted(entry_point))


def is_code(language: Language, name: str) -> bool:
    return is_source(language, name) or name.endswith(language.header_endings)


def _prepared(language: Language, name: str, data: bytes) -> tuple[str, bytes]:
    if not is_code(language, name):
        return name, data
    source = prepare_source(language, data)
    if language.source_rules == "java" and java.public_type(source.text):
        name = str(PurePosixPath(name).with_name(source.name))
    return name, source.text.encode()
