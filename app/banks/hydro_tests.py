"""Hydro's testdata/config.yaml, and the tests and points that it or the file names give."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from app.banks.foreign import ForeignProblem, Subtask, Test, in_order_of_need
from app.domain.errors import InvalidInputError
from app.domain.wording import say
from app.files.names import listing, natural_order
from app.packages import yaml_files
from app.packages.files import File, Files, PackageFileError

CONFIG_FILES = ("testdata/config.yaml", "testdata/config.yml")
# Of Vijos: a count, and then a line for each test.
OLD_CONFIG_FILE = "testdata/config.ini"
NO_FILE = "/dev/null"
# data2-7.in is test 7 of subtask 2, and data7.in one of subtask 1.
NUMBERED = re.compile(r"(.*?(?:(\d{0,9})[-_])?\d{1,9})\.(?:in|txt|in\.txt)", re.IGNORECASE)
UNNUMBERED = re.compile(r"(.*)\.in(\d*)", re.IGNORECASE)


def _amount(units: Mapping[str, float], pattern: str) -> BeforeValidator:
    def read(value: object) -> object:
        found = re.fullmatch(rf"(\d+(?:\.\d*)?) ?{pattern}", str(value).strip().lower())
        return float(found[1]) * units[found[2]] if found else value

    return BeforeValidator(read)


# A bare number is in milliseconds or MiB.
Time = Annotated[
    float, Field(ge=0), _amount({"s": 1000, "ms": 1, "m": 1, "us": 0.001}, "(s|ms?|us)")
]
Memory = Annotated[float, Field(ge=0), _amount({"k": 1 / 1024, "m": 1, "g": 1024}, "([kmg])i?b?")]


class _Limited(yaml_files.Keys):
    model_config = ConfigDict(extra="ignore")

    time: Time | None = None
    memory: Memory | None = None
    score: float = Field(default=0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: object) -> object:
        """To Hydro, a key without a value is absent."""
        if not isinstance(values, dict):
            return values
        return {key: value for key, value in values.items() if value not in (None, "")}


class _Case(_Limited):
    input: str = NO_FILE
    output: str = NO_FILE


class _Subtask(_Limited):
    id: int | None = None
    type: Literal["min", "max", "sum"] | None = None
    requires: list[int] = Field(default_factory=list, alias="if")
    cases: list[_Case] = Field(default_factory=list)


class Source(yaml_files.Keys):
    file: str
    lang: str = "auto"


Program = Annotated[
    Source | None, BeforeValidator(lambda it: ({"file": it} if isinstance(it, str) else it) or None)
]


class Config(_Limited):
    type: str = "default"
    filename: str = ""
    multi_pass: int = 0
    checker_type: str = "default"
    checker: Program = None
    interactor: Program = None
    validator: Program = None
    user_extra_files: list[str] = Field(default_factory=list)
    judge_extra_files: list[str] = Field(default_factory=list)
    langs: list[str] = Field(default_factory=list)
    time_limit_rate: dict[str, float] = Field(default_factory=dict)
    memory_limit_rate: dict[str, float] = Field(default_factory=dict)
    cases: list[_Case] = Field(default_factory=list)
    subtasks: list[_Subtask] = Field(default_factory=list)


def read_config(files: Files) -> Config:
    for path in CONFIG_FILES:
        if path in files:
            values = yaml_files.load(yaml_files.text_of(files, path), path)
            return yaml_files.parse(Config, values, path)
    old = next((path for path in files if path.lower() == OLD_CONFIG_FILE), OLD_CONFIG_FILE)
    lines = (line.split("|") for line in yaml_files.text_of(files, old).splitlines()[1:])
    subtasks = [
        {
            "cases": [{"input": f"input/{row[0]}", "output": f"output/{row[1]}"}],
            "time": f"{row[2]}s",
            "score": row[3],
            "memory": f"{row[4].strip()}k" if row[4:] and row[4].strip().isdigit() else None,
        }
        for row in lines
        if len(row) >= 4
    ]
    return yaml_files.parse(Config, {"subtasks": subtasks}, old)


def data_file(data: Files, name: str) -> File:
    """`data` holds the files in testdata/. Vijos wrote its folders' names in any case."""
    file = data.get(name) or next((data[it] for it in data if it.lower() == name.lower()), None)
    if file is None:
        cause = say("the configuration names this file, and it is missing.")
        raise PackageFileError("file-missing", cause, f"testdata/{name}")
    return file


def add_tests(problem: ForeignProblem, config: Config, data: Files) -> None:
    """Also the limits, since a subtask or a test may have its own."""
    subtasks = [_Subtask(cases=config.cases, type="sum")] if config.cases else config.subtasks
    if not any(each.cases for each in subtasks):
        subtasks = _from_file_names(problem, subtasks, data)
    numbered = {
        number if each.id is None else each.id: each
        for number, each in enumerate(subtasks, start=1)
    }
    if len(numbered) < len(subtasks):
        raise InvalidInputError("subtasks-invalid", "Two of its subtasks have the same id.")
    numbered = {key: numbered[key] for key in sorted(numbered) if numbered[key].cases}
    _set_limits(problem, config, list(numbered.values()))
    empty = problem.spool.add([])

    def test_of(case: _Case) -> Test:
        given, printed = (
            empty if name in ("", NO_FILE) else data_file(data, name)
            for name in (case.input, case.output)
        )
        return Test(re.sub(r"(?i)^input/|\.(in|txt|in\.txt)$", "", case.input), given, printed)

    scores = _shared_out(100, [each.score for each in numbered.values()])
    for (key, subtask), score in zip(numbered.items(), scores, strict=True):
        tests = list(map(test_of, subtask.cases))
        is_even = subtask.type == "sum" and not any(case.score for case in subtask.cases)
        if len(numbered) == 1 and is_even and not problem.has_checker:
            problem.tests = tests
            return
        others = numbered.keys() - {key}
        requires = tuple(f"subtask{each}" for each in subtask.requires if each in others)
        points = [score / len(tests)] * len(tests) if is_even else _points(subtask, score)
        problem.subtasks.append(Subtask(f"subtask{key}", tests, points, requires))
    problem.subtasks = in_order_of_need(problem.subtasks, CONFIG_FILES[0])


def _points(subtask: _Subtask, score: float) -> float | list[float]:
    own = [case.score for case in subtask.cases]
    if subtask.type == "sum":
        return _shared_out(score, own)
    if subtask.type == "max" and len(own) > 1:
        cause = say(
            "One of its subtasks scores by its best test (`type: max`), which none can here."
        )
        raise InvalidInputError("subtasks-invalid", cause)
    return min([score, *filter(None, own)])


def _shared_out(total: float, stated: list[float]) -> list[float]:
    """Those that state nothing share what is left, in whole points, and the last get the rest."""
    count = stated.count(0)
    share, rest = divmod(max(total - sum(stated), 0), count or 1)
    shares = iter([share + (place >= count - rest) for place in range(count)])
    return [each or next(shares) for each in stated]


def _set_limits(problem: ForeignProblem, config: Config, subtasks: list[_Subtask]) -> None:
    cases = [(case, subtask, config) for subtask in subtasks for case in subtask.cases]
    times = {next((each.time for each in chain if each.time), 1000) for chain in cases}
    memories = {next((each.memory for each in chain if each.memory), 256) for chain in cases}
    problem.time_ms, problem.memory_mb = max(times, default=None), max(memories, default=None)
    if len(times) > 1 or len(memories) > 1:
        doubt = say(
            "Its tests have different limits. Here all would get the highest, {time:g} ms and "
            "{memory:g} MiB."
        )
        problem.doubts.append(doubt.format(time=problem.time_ms, memory=problem.memory_mb))


def _from_file_names(
    problem: ForeignProblem, stated: list[_Subtask], data: Files
) -> list[_Subtask]:
    by_lower_name = {name.lower(): name for name in data}
    found: defaultdict[int, list[_Case]] = defaultdict(list)
    bundled, unanswered = set(), []
    for name in sorted(data, key=natural_order):
        numbered = NUMBERED.fullmatch(name)
        answer = next(
            (by_lower_name[it] for it in _answer_names(name) if it in by_lower_name), None
        )
        if answer is None and name.lower().endswith(".in"):
            if not problem.is_interactive:
                unanswered.append(name)
                continue
            answer = NO_FILE
        if answer:
            key = int(numbered[2]) if numbered and numbered[2] else 1
            found[key].append(_Case(input=name, output=answer))
            bundled |= {key} if numbered and numbered[2] else set()
    if unanswered:
        problem.doubts.append(
            say("These tests have no output: {names}.", names=listing(unanswered))
        )
    known = {each.id: each for each in stated}
    return [
        known.get(key, _Subtask(type="min" if key in bundled else "sum")).model_copy(
            update={"id": key, "cases": cases}
        )
        for key, cases in found.items()
    ]


def _answer_names(input_name: str) -> Iterator[str]:
    """In lower case."""
    name = input_name.lower()
    if found := NUMBERED.fullmatch(name):
        stems, number = [found[1], found[1].replace("input", "output")], ""
        if "input" in name:
            yield f"{stems[1]}.txt"
    elif found := UNNUMBERED.fullmatch(name):
        stems, number = [found[1], found[1].replace("input", "output")], found[2]
    else:
        return
    for stem in stems:
        for ending in ("out", "ans", "ou", "out.txt", "ans.txt"):
            if (answer := f"{stem}.{ending}{number}") != name:
                yield answer
