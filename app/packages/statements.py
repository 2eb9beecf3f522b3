"""A package's statements as Markdown, and the files that students may have."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol
from urllib.parse import unquote

from app.domain.errors import TooLargeError
from app.domain.figures import drawing_of
from app.domain.limits import KIB
from app.domain.text import excerpt, printable
from app.domain.wording import Wording, say
from app.files.encoding import DEFAULT
from app.files.names import listing
from app.judge.rules import SAMPLE
from app.packages import bounds
from app.packages.cases import STAND_INS
from app.packages.figures import natural_width
from app.packages.files import Files, read_small, under
from app.packages.metadata import LEGACY, Metadata
from app.packages.supplement import Supplement

DEFAULT_LANGUAGE = "en"
LANGUAGE_CODE = r"[a-z]{2,3}(?:-[A-Za-z]{2,4})?"
FOLDERS = ("statement", "problem_statement")
# DOMjudge has its statement beside problem.yaml.
STATEMENT_FILE = re.compile(
    rf"(?:(?:problem_)?statement/)?problem(?:\.({LANGUAGE_CODE}))?\.(md|tex|txt|pdf)"
)
PREFERENCE = ("md", "tex", "txt", "pdf")
PICTURE = re.compile(r".*\.(png|jpe?g|gif|webp|bmp|svg|pdf)", re.IGNORECASE)
SAMPLE_MARKS = re.compile(r"\{\{(nextsample|remainingsamples)\}\}")
IMAGE = re.compile(r"""((?:!\[[^][]*+\]\(|\bsrc=["']?)(?:\./)?)([^\s()"'<>]++)""")
SHOWN_SAMPLE_BYTES = 16 * KIB
SHOWN_SAMPLES = 20


class Converted(Protocol):
    @property
    def title(self) -> str | None: ...
    @property
    def markdown(self) -> str: ...
    @property
    def images(self) -> tuple[str, ...]: ...
    @property
    def notes(self) -> tuple[Wording, ...]: ...


# Given the text, the names of the files beside it, the width of each picture, and what some
# commands stand for. It belongs to a package beside this one.
LatexReader = Callable[
    [str, Collection[str], Callable[[str], float | None], Mapping[str, str]], Converted
]


@dataclass(frozen=True)
class Wordings:
    """Both by language code."""

    titles: dict[str, str]
    statements: dict[str, str]


def statement_files(files: Iterable[str]) -> dict[str, list[str]]:
    """By language, with the one that is shown first."""
    found: dict[str, list[str]] = {}
    matches = [match for path in files if (match := STATEMENT_FILE.fullmatch(path))]
    for match in sorted(matches, key=lambda match: (PREFERENCE.index(match[2]), match[0])):
        found.setdefault(match[1] or DEFAULT_LANGUAGE, []).append(match[0])
    return found


def main_language(languages: Collection[str]) -> str:
    return DEFAULT_LANGUAGE if DEFAULT_LANGUAGE in languages or not languages else min(languages)


def read_wordings(
    files: Files,
    metadata: Metadata,
    supplement: Supplement,
    read_latex: LatexReader,
    notes: list[Wording],
) -> Wordings:
    found = statement_files(files)
    if len(found) > (most := bounds.MAX_STATEMENTS):
        cause = say("A problem can have at most {most} statements.", most=most)
        raise TooLargeError("statement-count", cause)
    if not found:
        notes.append(say("The package has no statement, such as statement/problem.en.md."))
    titles, statements = {}, {}
    samples, limits = _shown_samples(files, metadata), _limit_commands(metadata, supplement)
    for language, (path, *_) in sorted(found.items()):
        titles[language], text = _read(files, path, read_latex, limits, notes)
        statements[language] = text if samples in text else f"{text.rstrip()}\n\n{samples}"
    name = metadata.name
    given = {main_language(found): name} if isinstance(name, str) else name
    titles |= {key: title for key, title in {**supplement.titles, **given}.items() if title}
    tidied = {printable(language): one_line(title) for language, title in titles.items()}
    return Wordings({key: title for key, title in tidied.items() if title}, statements)


def one_line(title: str) -> str:
    return " ".join(printable(title).split())[: bounds.MAX_TITLE_LENGTH]


def public_names(paths: Iterable[str], statements: Mapping[str, str]) -> dict[str, str]:
    """By path. Only pictures that a statement names, since those of a solution lie beside them."""
    paths = sorted(paths)
    text = unquote("\n".join(statements.values()))
    names: dict[str, str] = {}
    for path in paths:
        folder, _, name = path.partition("/")
        if STATEMENT_FILE.fullmatch(path) and path.endswith(".pdf"):
            names.setdefault(name or path, path)
        elif folder in FOLDERS and PICTURE.fullmatch(name) and is_named_in(text, name):
            names.setdefault(name, path)
    for path in paths:
        if (name := path.removeprefix("attachments/")) != path:
            names[path if name in names else name] = path
    return {path: name for name, path in names.items()}


def is_named_in(text: str, name: str) -> bool:
    """As the target of a link or an image."""
    return name in text and bool(
        re.search(rf"(?:[(<\"'=]|: +)(?:\./)?{re.escape(name)}(?!\.\w)", text)
    )


def _limit_commands(metadata: Metadata, supplement: Supplement) -> dict[str, str]:
    """A time limit that has yet to be derived is a question mark."""
    written = supplement.written_limits
    is_edited = written is not None and written.time_ms != metadata.time_limit_ms
    time_ms = (None if is_edited else supplement.limits.time_ms) or metadata.time_limit_ms
    return {"timelimit": f"{time_ms / 1000:g}" if time_ms else "?"}


def _read(
    files: Files,
    path: str,
    read_latex: LatexReader,
    limits: Mapping[str, str],
    notes: list[Wording],
) -> tuple[str, str]:
    """The title, if the file has one, and the Markdown."""
    folder, _, name = path.rpartition("/")
    if name.endswith(".pdf"):
        return "", f"[{name}]({name})\n"
    text = DEFAULT.decode(read_small(files, path, bounds.MAX_STATEMENT_BYTES)).text
    text = printable(text.replace("\r\n", "\n"))
    if name.endswith(".txt"):
        return "", _fenced(text)
    beside = under(files, folder)
    if name.endswith(".md"):
        # The problem's page shows the samples after the statement.
        return "", IMAGE.sub(partial(_as_drawn, beside), SAMPLE_MARKS.sub("", text))
    converted = read_latex(text, beside.keys(), cache(partial(natural_width, beside)), limits)
    remarks = list(converted.notes)
    if re.search(r"\\timelimit\b", text):
        remarks.append(say("the time limit is written out, and does not follow later changes."))
    if missing := [image for image in converted.images if image not in beside]:
        remarks.append(
            say("these pictures are not in the package: {names}.", names=listing(missing))
        )
    notes += [say("{place}: {cause}", place=path, cause=remark) for remark in remarks]
    return converted.title or "", converted.markdown


def _as_drawn(beside: Files, image: re.Match[str]) -> str:
    is_drawn = drawing_of(unquote(image[2])) in beside
    return image[1] + drawing_of(image[2]) if is_drawn else image[0]


def _shown_samples(files: Files, metadata: Metadata) -> str:
    """The samples whose real files students do not get."""
    samples = under(files, f"data/{SAMPLE}")
    endings = STAND_INS[:1] if metadata.version == LEGACY else STAND_INS
    names = {path.removesuffix(end) for path in samples for end in endings if path.endswith(end)}
    parts = []
    for number, name in enumerate(sorted(names)[:SHOWN_SAMPLES], start=1):
        choices = {
            "input": (".in.statement", ".in"),
            "output": (".ans.statement", ".out", ".ans"),
        }
        if f"{name}.interaction" in samples:
            choices = {"interaction": (".interaction",)}
        for heading, ends in choices.items():
            if file := next((samples[name + end] for end in ends if name + end in samples), None):
                with file.locate().open("rb") as stream:
                    text = excerpt(stream.read(SHOWN_SAMPLE_BYTES + 1), SHOWN_SAMPLE_BYTES)
                parts.append(f"## Sample {heading} {number}\n\n{_fenced(text)}")
                if heading == "interaction":
                    parts.append(
                        "Your program reads the lines with `<` and writes those with `>`.\n"
                    )
    return "\n".join(parts)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.rstrip()}\n{fence}\n"
