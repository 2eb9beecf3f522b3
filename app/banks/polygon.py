"""Converts a full Polygon package."""

import math
import re
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from app.banks import polygon_statements, safe_xml
from app.banks.foreign import (
    CHECKER,
    FILE_IO,
    INTERACTOR,
    ForeignProblem,
    Subtask,
    Test,
    fall_back_on_samples,
    in_order_of_need,
    language_named,
    portable_name,
)
from app.domain.errors import InvalidInputError
from app.domain.limits import MIB
from app.domain.text import quoted
from app.domain.wording import say
from app.files.encoding import Decoding
from app.files.names import listing, natural_order
from app.judge.rules import Convention
from app.packages.cases import check_case_count
from app.packages.checkers import TESTLIB, testlib_in
from app.packages.files import File, Files, PackageFileError, Spool, read_small

DESCRIPTOR = "problem.xml"
MOST_DESCRIPTOR_BYTES = 4 * MIB
# These of testlib's own only compare tokens. Flags do the same, and show where outputs differ.
TOKEN_CHECKERS = {
    **{f"std::{name}.cpp": ("case_sensitive",) for name in ("wcmp", "ncmp", "hcmp")},
    **{f"std::{name}.cpp": () for name in ("yesno", "nyesno")},
}
# A tag that allows acceptance and failure alike has no folder.
FOLDERS = {
    "main": "accepted",
    "accepted": "accepted",
    "wrong-answer": "wrong_answer",
    "time-limit-exceeded": "time_limit_exceeded",
    "presentation-error": "rejected",
    "memory-limit-exceeded": "rejected",
    "time-limit-exceeded-or-memory-limit-exceeded": "rejected",
    "rejected": "rejected",
    "failed": "rejected",
}
# Where a file's ending does not tell, by the source's `type`.
LANGUAGES = {r"cpp\..*2[03].*": "cpp20", r"python\.pypy3.*": "pypy"}
PYTHON_2 = re.compile(r"python\.(pypy)?2.*")


def convert(files: Files, spool: Spool, decoding: Decoding) -> ForeignProblem:
    text = (
        decoding.for_other_files().decode(read_small(files, DESCRIPTOR, MOST_DESCRIPTOR_BYTES)).text
    )
    root = safe_xml.parse([text.lstrip().encode()], DESCRIPTOR)
    problem = ForeignProblem(spool, key=root.get("short-name", ""), scoring="pass-fail")
    problem.tags = [tag.get("value", "") for tag in root.iterfind("tags/tag")]
    testset = _testset(problem, root)
    problem.time_ms = _number(testset.findtext("time-limit"))
    problem.memory_mb = _number(testset.findtext("memory-limit")) / MIB
    is_scored = any(_number(element.get("points")) for element in testset.iter())
    _add_judges(problem, root, files, is_scored)
    _add_solutions(problem, root, files)
    _add_graders(problem, root, files)
    tests = _read_tests(problem, testset, files)
    polygon_statements.add_statements(problem, root, files, decoding.for_other_files())
    marked = [test for test, element in tests if element.get("sample") == "true"]
    polygon_statements.add_samples(problem, root, files, marked)
    if is_scored:
        problem.subtasks = _subtasks(testset, tests)
    else:
        problem.tests = [test for test, _ in tests if test not in problem.samples]
    for each in root.iterfind("files/attachments/file"):
        problem.untouched[f"attachments/{_name(each)}"] = _file(files, each)
    fall_back_on_samples(problem)
    return problem


def _number(text: str | None) -> float:
    try:
        number = float(text or 0)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        cause = say("{text} is not a valid number.", text=quoted(text or ""))
        raise PackageFileError("value-invalid", cause, DESCRIPTOR)
    return number


def _name(element: Element) -> str:
    return PurePosixPath(element.get("path", "")).name


def _file(files: Files, element: Element) -> File:
    if (path := element.get("path", "")) not in files:
        raise PackageFileError(
            "file-missing", "problem.xml names this file, and it is missing.", path
        )
    return files[path]


def _testset(problem: ForeignProblem, root: Element) -> Element:
    judging, testsets = root.find("judging"), root.findall("judging/testset")
    if judging is None or not testsets:
        raise PackageFileError("no-tests", "it has no testset.", DESCRIPTOR)
    for key in ("input-file", "output-file"):
        if (name := judging.get(key, "")) not in ("", "stdin", "stdout"):
            raise InvalidInputError("file-io", FILE_IO, name=quoted(name))
    if _number(judging.get("run-count")) > 1:
        raise InvalidInputError("problem-type", "It runs a program several times on one test.")
    main = next((each for each in testsets if each.get("name") == "tests"), testsets[0])
    if others := [each.get("name", "") for each in testsets if each is not main]:
        problem.notes.append(say("These testsets are left out: {names}.", names=listing(others)))
    return main


def _language(source: Element) -> str | None:
    kind = source.get("type", "")
    return next((each for pattern, each in LANGUAGES.items() if re.fullmatch(pattern, kind)), None)


def _add_judges(problem: ForeignProblem, root: Element, files: Files, is_scored: bool) -> None:
    resources = root.findall("files/resources/file")
    headers = {
        _name(each): files[path]
        for each in resources
        if (path := each.get("path", "")).endswith((".h", ".hpp")) and path in files
    }
    if testlib := testlib_in(files):
        headers.setdefault(TESTLIB, testlib)

    def add(path: str, source: Element, convention: Convention) -> None:
        is_cpp = language_named(PurePosixPath(_name(source)).suffix[1:]) in ("c", "cpp")
        own = {_name(source): _file(files, source), **(headers if is_cpp else {})}
        problem.add_program(path, own, convention, _language(source))

    if (interactor := root.find("assets/interactor/source")) is not None:
        problem.is_interactive = True
        add(INTERACTOR, interactor, Convention.TESTLIB_INTERACTOR)
    checker = root.find("assets/checker")
    standard = "" if checker is None else checker.get("name", "")
    if standard in TOKEN_CHECKERS and not problem.is_interactive:
        problem.comparison = TOKEN_CHECKERS[standard]
    elif (source := root.find("assets/checker/source")) is not None:
        add(CHECKER, source, Convention.TESTLIB_POINTS if is_scored else Convention.TESTLIB)
    elif checker is not None:
        raise PackageFileError("validator-missing", "its checker has no source.", DESCRIPTOR)
    for number, source in enumerate(root.iterfind("assets//validator/source"), start=1):
        add(f"input_validators/validator{number}", source, Convention.TESTLIB)


def _add_solutions(problem: ForeignProblem, root: Element, files: Files) -> None:
    left_out = []
    for solution in root.iterfind("assets/solutions/solution"):
        if (source := solution.find("source")) is None:
            continue
        tag, name = solution.get("tag", ""), _name(source)
        is_usable = source.get("path") in files and not PYTHON_2.fullmatch(source.get("type", ""))
        if tag not in FOLDERS or not is_usable:
            left_out.append(name)
            continue
        if tag == "main" and not name.endswith(".java"):
            name = f"0-{name}"  # the first by name is the reference
        problem.add_solution(FOLDERS[tag], name, _file(files, source), _language(source))
    if left_out:
        problem.notes.append(say("These solutions are left out: {names}.", names=listing(left_out)))


def _add_graders(problem: ForeignProblem, root: Element, files: Files) -> None:
    """Resources that are compiled with each solution. Only those for C++ can be kept."""
    graders = root.findall("files/resources/file/assets/asset[@name='solution']/../..")
    usable = [each for each in graders if each.get("for-types", "").startswith("cpp")]
    if graders and not usable:
        cause = say("Its programs need the file {name}, which they cannot have here.")
        raise InvalidInputError("problem-type", cause, name=quoted(_name(graders[0])))
    for each in usable:
        problem.texts[f"include/cpp/{portable_name(_name(each))}"] = _file(files, each)
    if usable:
        problem.languages = ["cpp"]
        problem.notes.append(say("It has a grader, so it takes programs in C++ only."))


def _read_tests(
    problem: ForeignProblem, testset: Element, files: Files
) -> list[tuple[Test, Element]]:
    elements = testset.findall("tests/test")
    count = max(len(elements), int(_number(testset.findtext("test-count"))))
    check_case_count(count)
    elements += [Element("test")] * (count - len(elements))

    def path_of(key: str, number: int) -> str:
        pattern = testset.findtext(f"{key}-path-pattern", "").strip()
        return re.sub(r"%0?(\d?)d", lambda found: f"{number:0{found[1] or 1}}", pattern)

    tests, missing = [], []
    for number, element in enumerate(elements, start=1):
        given, printed = path_of("input", number), path_of("answer", number)
        # In Polygon an answer is what the main solution prints, or what the interactor writes.
        can_answer = problem.has_reference and not problem.is_interactive
        if given in files and (printed in files or can_answer):
            tests.append(
                (Test(PurePosixPath(given).name, files[given], files.get(printed)), element)
            )
        else:
            missing.append(printed if given in files else given)
    if missing:
        cause = say(
            "The package lacks {names}. In Polygon, create a full package, and download it for "
            "Linux."
        )
        raise InvalidInputError("no-tests", cause, names=listing(missing))
    return tests


def _subtasks(testset: Element, tests: list[tuple[Test, Element]]) -> list[Subtask]:
    members: dict[str, list[tuple[Test, float]]] = {}
    for test, element in tests:
        members.setdefault(element.get("group", ""), []).append(
            (test, _number(element.get("points")))
        )
    stated = {group.get("name", ""): group for group in testset.iterfind("groups/group")}
    subtasks = {}
    for name in sorted(members, key=natural_order):
        group = stated.get(name, Element("group"))
        needed = (each.get("group", "") for each in group.iterfind("dependencies/dependency"))
        points = [worth for _, worth in members[name]]
        is_whole = group.get("points-policy") == "complete-group"
        subtasks[name] = Subtask(
            f"group{name}",
            [test for test, _ in members[name]],
            (sum(points) or _number(group.get("points"))) if is_whole else points,
            tuple(f"group{each}" for each in needed if each in members),
            ("--testset", testset.get("name", "tests"), "--group", name) if name else (),
        )
    return in_order_of_need(list(subtasks.values()), DESCRIPTOR)
