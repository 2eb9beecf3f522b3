"""Tells from their names which files are tests, which are their answers, and which samples."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.domain.wording import Wording, say
from app.files.names import natural_order, shown_name
from app.packages.files import PackageFileError

INPUT, ANSWER = "input", "answer"
_WORDS = {
    INPUT: "in|inp|inputs?|stdin|输入",
    ANSWER: "out|outputs?|ans|answers?|expected|stdout|sol|ok|res|输出|答案",
}
_ROLE_WORD = re.compile(
    rf"(?<![a-z])(?:(?P<{INPUT}>{_WORDS[INPUT]})|(?P<{ANSWER}>{_WORDS[ANSWER]})|(?<=\.)a$)(?![a-z])",
    re.IGNORECASE,
)
# These may well be part of a test's own name, so they count only where they make a pair.
_WEAK_WORDS = {
    INPUT: re.compile(f"{_WORDS[INPUT]}|i", re.IGNORECASE),
    ANSWER: re.compile(
        f"{_WORDS[ANSWER]}|o|ou|exp|expect|expectedoutputs?|results?|solutions?|correct|right|std"
        "|标准|期望|预期|正确",
        re.IGNORECASE,
    ),
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|输入|输出|答案|标准|期望|预期|正确|[^\W_]")
_TEXT_ENDING = re.compile(r"\.(txt|dat)$", re.IGNORECASE)
_ENDING = re.compile(r"(\.[a-z][a-z0-9]*)?$", re.IGNORECASE)

_PROGRAM = r"c|cc|cpp|cxx|h|hpp|java|class|jar|kt|cs|pyc?|js|go|rs|rb|pl|pas|dpr|sh|bat|exe|dll"
_NOT_DATA = re.compile(
    rf".*(~|\.({_PROGRAM}|md|tex|pdf|docx?|xlsx?|png|jpe?g|gif|svg|ya?ml|json|ini|toml|conf|zip|rar"
    r"|7z|bak|swp))",
    re.IGNORECASE,
)
# Such a file is a test only if it has an answer, or ends in .in.
_DOUBTFUL = re.compile(
    r"(read[-_ ]?me|licen[cs]e|说明).*|.*\.(xml|html?|css|cfg|properties|log)"
    r"|(makefile|statement|problem|description|notes?|config|tags|gen|generator|solution|std"
    r"|题面|题目)(\.[a-z]+)?",
    re.IGNORECASE,
)
_CHECKER = re.compile(
    r"(checker|validat|interact|special.?judge|(?<![a-z])spj)"
    r"|(?<![a-z])(tpj|chk|check|judger?|compare|cmp|grader|scorer|verif(y|ier)|testlib)(?![a-z/])",
    re.IGNORECASE,
)
_SAMPLE_WORDS = "samples?|examples?|样例|示例"
_LETTER = r"[^\W\d_]"
_SAMPLE = re.compile(rf"(?<!{_LETTER})({_SAMPLE_WORDS})(?!{_LETTER})", re.IGNORECASE)
_NOT_A_SAMPLE = re.compile(
    r"(?<![a-z])(counter|anti|non?|not|hidden|secret|private)(?![a-z])|非|隐藏", re.IGNORECASE
)

NOT_NAMED_AS_DATA = say("they are not named like test data")
WITHOUT_ROLE = say("they are named neither as an input nor as an answer")
WITHOUT_INPUT = say("they are answers without an input")
OUTSIDE_TESTS = say("they are outside the tests folder of a Polygon package")
ONE_INPUT = say("this and {other} are the input of one test. Remove one.")


class NamedTest(NamedTuple):
    stem: str
    input: str
    answer: str | None


@dataclass
class Matching:
    # In the natural order of their inputs.
    tests: list[NamedTest] = field(default_factory=list)
    # Why each of the other files is not used.
    skipped: dict[str, Wording] = field(default_factory=dict)


@dataclass(frozen=True)
class _Name:
    path: str
    # By the last word that names a role. The rest of the path tells the tests apart.
    role: str | None
    stem: str
    # The same by all the words that may name one, weak ones too.
    weak_role: str | None
    other_words: tuple[str, ...]

    @property
    def weak_key(self) -> tuple[str, ...]:
        return tuple(word.casefold() for word in self.other_words)

    @property
    def is_doubtful(self) -> bool:
        name = self.path.rpartition("/")[2]
        is_odd = _DOUBTFUL.fullmatch(name) or is_checker(self.path)
        return bool(is_odd) and not name.lower().endswith(".in")

    @property
    def folder_and_ending(self) -> tuple[str, str]:
        return self.path.rpartition("/")[0], _ending(self.path).lower()


def is_sample(name: str) -> bool:
    """By a whole word: "counterexample" and "not-a-sample" are none."""
    return bool(_SAMPLE.search(name)) and not _NOT_A_SAMPLE.search(name)


def resembles_sample(name: str) -> bool:
    return bool(re.search(_SAMPLE_WORDS, name, re.IGNORECASE))


def is_checker(path: str) -> bool:
    """Whether the file is named like a program that judges output, such as spj.cc."""
    name = path.rpartition("/")[2]
    is_program = re.fullmatch(rf".*\.({_PROGRAM})|[^.\d]+", name, re.IGNORECASE)
    return bool(is_program and _CHECKER.search("/".join(path.split("/")[-2:])))


def match_tests(paths: Sequence[str]) -> Matching:
    """Refuses names that fit in more than one way."""
    found, shared = Matching(), _shared_folder(paths)
    in_tests = f"{shared}tests/"
    is_polygon = f"{shared}problem.xml" in paths and any(p.startswith(in_tests) for p in paths)
    names = []
    for path in sorted(paths, key=natural_order):
        if _NOT_DATA.fullmatch(path):
            found.skipped[path] = NOT_NAMED_AS_DATA
        elif is_polygon and not path.startswith(in_tests):
            found.skipped[path] = OUTSIDE_TESTS
        else:
            names.append(_read_name(path, shared))

    pairs = _pairs(names, lambda name: name.stem.casefold(), lambda name: name.role)
    taken = {each.weak_key for each in pairs}
    paired = {*pairs, *pairs.values()}
    # Such as input1.in with output1.out, or I.1 with O.1.
    pairs |= _pairs(
        (each for each in names if each not in paired and each.weak_key not in taken),
        lambda name: name.weak_key,
        lambda name: name.role or name.weak_role,
    )
    paired = {*pairs, *pairs.values()}
    unanswered = _lone_inputs([each for each in names if each not in paired], [*pairs])
    for name in names:
        if name in pairs or name in unanswered:
            answer = pairs[name].path if name in pairs else None
            found.tests.append(NamedTest(_stem(name, bool(pairs)), name.path, answer))
        elif name not in paired:
            why = WITHOUT_INPUT if name.role == ANSWER else WITHOUT_ROLE
            found.skipped[name.path] = NOT_NAMED_AS_DATA if name.is_doubtful else why
    return found


def _pairs(
    names: Iterable[_Name],
    key_of: Callable[[_Name], Hashable],
    role_of: Callable[[_Name], str | None],
) -> dict[_Name, _Name]:
    """Each input's answer. A file without a role can be an input, as in 01 with 01.a."""
    tests: defaultdict[Hashable, dict[str | None, list[_Name]]] = defaultdict(dict)
    for name in names:
        tests[key_of(name)].setdefault(role_of(name), []).append(name)
    pairs = {}
    for roles in tests.values():
        inputs, answers = roles.get(INPUT) or roles.get(None), roles.get(ANSWER)
        if inputs and answers:
            _require_one(answers, say("this and {other} are the answer of one test. Remove one."))
            _require_one(inputs, ONE_INPUT)
            pairs[inputs[0]] = answers[0]
    return pairs


def _lone_inputs(left: Sequence[_Name], answered: Sequence[_Name]) -> set[_Name]:
    """The inputs that have no answer."""
    named = [each for each in left if each.role == INPUT and not each.is_doubtful]
    by_stem = defaultdict(list)
    for name in (*answered, *named):
        if name.role == INPUT:
            by_stem[name.stem.casefold()].append(name)
    if by_stem:
        for same in by_stem.values():
            _require_one(same, ONE_INPUT)
        return set(named)
    unnamed = [each for each in left if each.role is None and not each.is_doubtful]
    if answered:
        kinds = {each.folder_and_ending for each in answered}
        return {
            each for each in unnamed if each.folder_and_ending in kinds and each.weak_role != ANSWER
        }
    # A zip of nothing but inputs, unless one of two files is the other's answer.
    for name in unnamed:
        by_stem[name.path.removesuffix(_ending(name.path)).casefold()].append(name)
    cause = say("this and {other} may be an input and its answer. Name them like 1.in and 1.out.")
    for same in by_stem.values():
        _require_one(same, cause)
    return set(unnamed)


def _require_one(names: Sequence[_Name], cause: Wording) -> None:
    if len(names) > 1:
        other = shown_name(names[0].path)
        raise PackageFileError("test-repeated", cause, names[1].path, other=other)


def _ending(path: str) -> str:
    """With its dot. A number is none."""
    return match[0] if (match := _ENDING.search(path)) else ""


def _stem(name: _Name, has_pairs: bool) -> str:
    is_weakly_named = has_pairs and name.role is None and name.weak_role == INPUT
    return ("-".join(name.other_words) if is_weakly_named else name.stem) or "test"


def _shared_folder(paths: Sequence[str]) -> str:
    """A wrapping folder says nothing about a file's role, even if it is called "input"."""
    folder = paths[0].rpartition("/")[0] if paths else ""
    while folder and not all(path.startswith(f"{folder}/") for path in paths):
        folder = folder.rpartition("/")[0]
    return folder and f"{folder}/"


def _read_name(path: str, shared: str) -> _Name:
    own = _TEXT_ENDING.sub("", path[len(shared) :])
    parts, role = [], None
    for part in own.split("/"):
        if words := list(_ROLE_WORD.finditer(part)):
            role = words[-1].lastgroup or ANSWER
            before, after = part[: words[-1].start()], part[words[-1].end() :]
            part = (before.rstrip("._- ") + after).strip("._- ")
        parts.append(part)
    weak_role, others = None, []
    for word in _WORD.findall(own.removesuffix(".a")):
        if said := next((key for key, known in _WEAK_WORDS.items() if known.fullmatch(word)), None):
            weak_role = said
        else:
            others.append(word)
    return _Name(path, role, "/".join(filter(None, parts)), weak_role, tuple(others))
