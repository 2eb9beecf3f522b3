"""Writes a foreign problem as a package."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

from app.banks.foreign import CHECKER, INTERACTOR, ForeignProblem, Test
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError
from app.domain.limits import KIB, MIB, Limits
from app.domain.wording import say
from app.files.encoding import Decoding
from app.files.names import shown_name
from app.judge.rules import SAMPLE, SECRET
from app.packages import bounds, composing, figures, yaml_files
from app.packages.cases import PackageCase
from app.packages.exercises import code_of
from app.packages.files import File, Spool
from app.packages.groups import NEW_FILE
from app.packages.metadata import FINAL, PROBLEM_FILE
from app.packages.supplement import CaseLabel, Supplement
from app.packages.tidying import tidy_files

USUAL_TIME_MS, USUAL_MEMORY_MB, USUAL_OUTPUT_MB = 1000, 256, 8


def as_package(problem: ForeignProblem, decoding: Decoding) -> dict[str, File]:
    """A package of the 2025-09 format, with a supplement."""
    spool = problem.spool
    limits = _limits(problem)
    files = {PROBLEM_FILE: _yaml(spool, _metadata(problem, limits))}
    supplement = Supplement(
        equal_shares=not problem.subtasks and problem.scoring == "equal shares",
        languages=problem.program_languages,
        conventions=problem.conventions,
    )
    # A Kattis checker would get these flags. Any other problem needs them if it loses its checker.
    is_kattis = problem.has_checker and not problem.conventions.keys() & {CHECKER, INTERACTOR}
    settings: dict[str, dict[str, object]] = {
        folder: {} if is_kattis else {"output_validator_args": list(problem.comparison)}
        for folder in (SAMPLE, SECRET)
    }
    if supplement.equal_shares:
        data = composing.with_cases(supplement.as_files(spool), _plain(problem), limits, spool)
    else:
        placed = _placed(SAMPLE, problem.samples) | _placed(SECRET, problem.tests)
        placed |= _subtasks(problem, settings)
        data = {f"data/{path}.in": test.input for path, test in placed.items()}
        data |= {f"data/{path}.ans": test.answer for path, test in placed.items() if test.answer}
        data |= supplement.but(cases=_labels(placed)).as_files(spool)
    for number, (given, printed) in enumerate(problem.shown_samples, start=1):
        data[f"data/{SAMPLE}/shown-{number:02}.in.statement"] = given
        data[f"data/{SAMPLE}/shown-{number:02}.ans.statement"] = printed
    files |= {f"data/{path}/{NEW_FILE}": _yaml(spool, own) for path, own in settings.items() if own}
    tests = {path: file for path, file in data.items() if path.startswith("data/")}
    # Text that was decoded with its bank can only lack line ends, which is not worth a note.
    notes = [] if decoding.named == "utf-8" else problem.notes
    data |= tidy_files(tests, decoding, spool, notes)
    texts = tidy_files(problem.texts, decoding.for_other_files(), spool, notes)
    whole = {**problem.untouched, **texts, **data, **files}
    return whole | figures.drawings(whole, spool, problem.notes)


def _yaml(spool: Spool, values: Mapping[str, object]) -> File:
    return spool.add_text(yaml_files.dump(values))


def _limits(problem: ForeignProblem) -> Limits:
    time_ms, memory_mb = problem.time_ms or USUAL_TIME_MS, problem.memory_mb or USUAL_MEMORY_MB
    if not problem.time_ms:
        problem.notes.append(say("It states no time limit, so it gets 1 s."))
    if not problem.memory_mb:
        problem.notes.append(say("It states no memory limit, so it gets 256 MiB."))
    if time_ms < bounds.MIN_TIME_MS or memory_mb < bounds.MIN_MEMORY_MB:
        note = say("Its limits are raised to this judge's least, {time} ms and {memory} MiB.")
        problem.notes.append(note.format(time=bounds.MIN_TIME_MS, memory=bounds.MIN_MEMORY_MB))
    stated = Limits(
        math.ceil(max(time_ms, bounds.MIN_TIME_MS)),
        math.ceil(max(memory_mb, bounds.MIN_MEMORY_MB)),
        _output_mb(problem.all_tests) * KIB,
    )
    if stated.time_ms > bounds.MAX_TIME_MS or stated.memory_mb > bounds.MAX_MEMORY_MB:
        cause = say(
            "It asks for {time:g} s and {memory:,} MiB. This judge gives at most {most_time} s "
            "and {most_memory:,} MiB.",
            time=stated.time_ms / 1000,
            memory=stated.memory_mb,
            most_time=bounds.MAX_TIME_MS // 1000,
            most_memory=bounds.MAX_MEMORY_MB,
        )
        raise InvalidInputError("limit-range", cause)
    return stated


def _output_mb(tests: Iterable[Test]) -> int:
    """None of the formats states a limit, so it leaves room for twice the longest answer."""
    longest = max((test.answer.size for test in tests if test.answer), default=0)
    return min(max(USUAL_OUTPUT_MB, math.ceil(2 * longest / MIB)), bounds.MAX_OUTPUT_KB // KIB)


def _metadata(problem: ForeignProblem, limits: Limits) -> dict[str, object]:
    kinds = ["scoring"] * bool(problem.subtasks) + ["interactive"] * problem.is_interactive
    values = {
        "problem_format_version": FINAL,
        "name": problem.titles,
        "type": kinds,
        "source": problem.source,
        "keywords": list(dict.fromkeys(problem.tags)),
        "languages": sorted(set(map(code_of, problem.languages or ()))),
        "limits": {
            "time_limit": limits.time_ms / 1000,
            "memory": limits.memory_mb,
            "output": limits.output_kb // KIB,
        },
    }
    return {key: value for key, value in values.items() if value}


def _plain(problem: ForeignProblem) -> list[PackageCase]:
    """Here the rules know a case by its name, so no two may have the same."""
    cases: dict[str, PackageCase] = {}
    for seen, tests in ((Visibility.SAMPLE, problem.samples), (Visibility.HIDDEN, problem.tests)):
        for test in tests:
            name, copy = shown_name(test.name), 1
            while name in cases:
                copy += 1
                name = f"{shown_name(test.name)} ({copy})"
            cases[name] = PackageCase(name, seen, test.input, test.answer, place=name)
    return list(cases.values())


def _numbered(folder: str, names: list[str]) -> list[str]:
    """Paths that sort in the given order. A name never becomes a path as it is."""
    width = len(str(len(names)))
    paths = [f"{folder}/{composing.portable(name)}" for name in names]
    if all(map(composing.portable, names)) and paths == sorted(set(paths)):
        return paths
    return [
        f"{folder}/{number:0{width}}-{composing.portable(name)}".rstrip("-")
        for number, name in enumerate(names, start=1)
    ]


def _placed(folder: str, tests: list[Test]) -> dict[str, Test]:
    return dict(zip(_numbered(folder, [test.name for test in tests]), tests, strict=True))


def _labels(placed: Mapping[str, Test]) -> dict[str, CaseLabel]:
    """A sample that shares its name with a scored test keeps its path as its name."""
    uses = Counter(test.name for test in placed.values())
    return {
        path: CaseLabel(
            name=shown_name(test.name),
            visibility=Visibility.SAMPLE if path.startswith(SAMPLE) else Visibility.HIDDEN,
        )
        for path, test in placed.items()
        if uses[test.name] == 1
    }


def _subtasks(problem: ForeignProblem, settings: dict[str, dict[str, object]]) -> dict[str, Test]:
    """Places their tests, and adds the groups' settings."""
    names = [subtask.name for subtask in problem.subtasks]
    folders = dict(zip(names, _numbered(SECRET, names), strict=True))
    if folders:
        total = sum(subtask.total for subtask in problem.subtasks)
        settings[SECRET] |= {"max_score": total, "score_aggregation": "sum"}
    # Only under `min` and `sum` do a checker's partial points count.
    together = "min" if problem.has_checker else "pass-fail"
    placed: dict[str, Test] = {}
    for subtask in problem.subtasks:
        folder, points = folders[subtask.name], subtask.points
        own = {
            "require_pass": [folders[name] for name in subtask.requires],
            "input_validator_args": list(subtask.input_validator_args),
        }
        settings[folder] = {key: value for key, value in own.items() if value} | {
            "max_score": subtask.total,
            "score_aggregation": "sum" if isinstance(points, list) else together,
        }
        tests = _placed(folder, subtask.tests)
        if isinstance(points, list) and len(set(points)) > 1:
            # A group shares out its points equally, so each test needs one of its own.
            for path, worth in zip(tests, points, strict=True):
                settings[path] = {"max_score": worth, "score_aggregation": together}
            tests = {f"{path}/test": test for path, test in tests.items()}
        placed |= tests
    return placed
