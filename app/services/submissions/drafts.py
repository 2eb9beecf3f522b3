"""A submission before it is stored: the checks that need no database, and a problem's rules."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath

from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.limits import KIB, describe_size
from app.domain.submissions import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, SubmissionKind
from app.domain.text import printable, quoted
from app.domain.wording import Wording, say
from app.files.encoding import TYPED, Decoding
from app.judge.rules import Rules
from app.languages.catalog import Language, all_languages, language_of_file
from app.languages.drivers import check_one_file
from app.languages.projects import check_names, choose_main, is_code, is_safe_name, is_source
from app.languages.sources import check_is_source
from app.services.core.context import Context
from app.services.workers.languages import choose_language

ANSWERS_FILE = "answers.json"


@dataclass(frozen=True)
class Draft:
    kind: SubmissionKind
    language: str | None
    # A source that came without a name is under "", until `fit_to_rules`.
    files: Mapping[str, bytes]
    entry_point: str | None = None
    # The encoding of each file of code, by its content, since `fit_to_rules` may rename it.
    encodings: Mapping[bytes, str] = field(default_factory=dict)
    named_encoding: str | None = None
    answered_cases: frozenset[int] = frozenset()


def source_draft(
    context: Context,
    source: bytes,
    language: str | None,
    file_name: str = "",
    decoding: Decoding = TYPED,
) -> Draft:
    check_size(len(source), say("The source is"))
    # Some clients send the whole path, with either kind of slash.
    name = " ".join(PureWindowsPath(printable(file_name)).name.split())[-100:]
    encodings = {source: decoding.codec_of(source)}
    check_is_source(source, name or say("The source"), encodings[source])
    language_id = choose_language(context, language, name)
    return Draft(
        SubmissionKind.SOURCE, language_id, {name: source}, None, encodings, decoding.named
    )


def files_draft(
    context: Context,
    sent: Sequence[tuple[str, bytes]],
    language: str | None,
    entry_point: str | None = None,
    decoding: Decoding = TYPED,
) -> Draft:
    """`sent` holds each file's name and content."""
    if len(sent) == 1:
        return source_draft(context, sent[0][1], language, sent[0][0], decoding)
    if not sent:
        cause = say("`files` is empty. Give at least one, under its name.")
        raise InvalidInputError("program-missing", cause)
    if len(sent) > MAX_SOURCE_FILES:
        cause = say("There are {count:,} files; the limit is {limit}.")
        raise TooLargeError("too-many-files", cause, count=len(sent), limit=MAX_SOURCE_FILES)
    check_size(sum(len(content) for _, content in sent), say("Together, the files are"))
    files: dict[str, bytes] = {}
    for sent_name, content in sent:
        path = PureWindowsPath(sent_name)
        name = path.name if path.drive else sent_name.replace("\\", "/").removeprefix("./")
        if name in files:
            cause = say("Two files are named {name}.")
            raise InvalidInputError("name-repeated", cause, name=quoted(name))
        files[name] = content
    check_names(files)
    language_id = choose_language(context, language, "" if language else _telling_name(files))
    known = all_languages()[language_id]
    encodings = {
        data: decoding.codec_of(data) for name, data in files.items() if is_code(known, name)
    }
    for name, content in files.items():
        # An empty one, such as __init__.py, can have a purpose.
        if content.strip() and is_source(known, name):
            check_is_source(content, name, encodings[content])
    main = entry_point or None
    return Draft(SubmissionKind.SOURCE, language_id, files, main, encodings, decoding.named)


def answers_draft(answers: Mapping[str, str]) -> Draft:
    if not answers:
        cause = say("`answers` is empty. Give at least one, under its case's id.")
        raise InvalidInputError("answers-missing", cause)
    for key in answers:
        if not re.fullmatch(r"[1-9][0-9]{0,17}", key):
            cause = say("{key} is not a case id. Use the `id` of an open case.")
            raise InvalidInputError("no-case", cause, key=quoted(key))
    content = json.dumps(answers, ensure_ascii=False).encode(errors="replace")
    check_size(len(content), say("The answers are"))
    answered = frozenset(map(int, answers))
    return Draft(SubmissionKind.ANSWERS, None, {ANSWERS_FILE: content}, answered_cases=answered)


def fit_to_rules(draft: Draft, rules: Rules, slug: str) -> Draft:
    """Refuses what the problem does not take. In the result, the main file is the first."""
    if draft.language is None:
        if not rules.takes_answers:
            cause = say("{slug} cannot grade typed answers. Send a program.")
            raise InvalidInputError("answers-not-taken", cause, slug=slug)
        return draft
    language = all_languages()[draft.language]
    if rules.languages is not None and language.id not in rules.languages:
        allowed = ", ".join(rules.languages) or say("none")
        raise InvalidInputError(
            "language-not-taken",
            "{slug} does not take {id}. It takes: {names}.",
            slug=slug,
            id=language.id,
            names=allowed,
        )
    if rules.limits.code_kb is not None:
        size = sum(map(len, draft.files.values()))
        check_size(size, say("For {slug}, the source is", slug=slug), rules.limits.code_kb * KIB)
    if language.id in rules.drivers:
        check_one_file(len(draft.files))
    included = rules.included_for(language.id)
    if len(draft.files) == 1:
        [(name, content)] = draft.files.items()
        return replace(draft, files={_name_of_only_file(name, language, included): content})
    main = choose_main(language, draft.files, included, draft.entry_point)
    in_order = sorted(draft.files, key=lambda name: name != main)
    return replace(draft, files={name: draft.files[name] for name in in_order})


def _name_of_only_file(name: str, language: Language, included: Mapping[str, str]) -> str:
    """Beside included files the name counts, and none of them may overwrite the program."""
    is_usable = is_safe_name(name) and is_source(language, name) and name not in included
    if name and (not included or is_usable):
        return name
    if any(main in included for main in (language.source_name, *language.main_names)):
        return f"solution{language.source_endings[0]}"
    return language.source_name


def _telling_name(files: Mapping[str, bytes]) -> str:
    """A name whose ending tells the language of them all."""
    names = {language.id: name for name in files if (language := language_of_file(name))}
    if "cpp" in names:
        names.pop("c", None)
    if len(names) > 1:
        cause = say("The files are in several languages ({names}). Give `language`.")
        raise InvalidInputError("language-unclear", cause, names=", ".join(sorted(names)))
    return next(iter(names.values()), "")


def check_size(size: int, subject: Wording, limit: int = MAX_SOURCE_BYTES) -> None:
    if size > limit:
        cause = say("{what} {size:,} bytes; the limit is {limit}.")
        raise TooLargeError("too-large", cause, what=subject, size=size, limit=describe_size(limit))
