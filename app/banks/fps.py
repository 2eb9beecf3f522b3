"""Converts an item of FPS XML, the format of HUSTOJ."""

import html
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise, zip_longest
from pathlib import PurePosixPath

from app.banks.foreign import (
    CHECKER,
    INTERACTOR,
    MOST_SAMPLES,
    ForeignProblem,
    Subtask,
    Test,
    agrees_with_its_test,
    fall_back_on_samples,
    keep_layout,
    language_named,
    language_of_text,
)
from app.banks.fps_items import Field
from app.banks.pictures import Pictures, from_base64
from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.text import quoted
from app.domain.wording import say
from app.files.names import listing, natural_order
from app.judge.rules import Convention
from app.packages.checkers import convention_of_special_judge
from app.packages.exercises import Settings, code_of, ending_of, exercise_files
from app.packages.files import Spool
from app.statements.from_html import html_to_markdown

HEADINGS = {
    "description": None,
    "input": say("Input"),
    "output": say("Output"),
    "hint": say("Hint"),
}
# In milliseconds and MiB. The first is the default.
TIME_UNITS = {"s": 1000, "ms": 1}
MEMORY_UNITS = {"mb": 1, "kb": 1 / 1024}
# HUSTOJ runs the first of these that a problem has.
JUDGES = {"interactor": INTERACTOR, "tpj": CHECKER, "spj": CHECKER}
EXERCISE_PARTS = {"prepend": "before", "template": "starter", "append": "after"}
# A test named big[30] is worth 30, and any other this much.
MARK_IN_NAME = re.compile(r"[^\[]+\[(\d{1,6})")
USUAL_MARK = 10
MOST_TAGS = 10
TEST_TAGS = ("test_input", "test_output")
# Of a sample that was typed for readers: cut short, several in one, or with spaces from a web page.
FOR_READERS = re.compile(r"…|省略|^\W?略\W?$|样例|sample (in|out)put|[\u00a0\u3000]", re.IGNORECASE)
# HUSTOJ puts this before each Python program, and before its driver.
CODING_LINE = "# coding=utf-8\n"


class _Fields:
    def __init__(self, fields: Sequence[Field]) -> None:
        self.all = fields

    def named(self, *tags: str) -> list[Field]:
        return [each for each in self.all if each.tag in tags]

    def filled(self, *tags: str) -> list[Field]:
        return [each for each in self.named(*tags) if each.file or each.short.strip()]

    def text(self, tag: str) -> str:
        return next((each.text.strip() for each in self.filled(tag)), "")


def convert(found: Sequence[Field], spool: Spool) -> ForeignProblem:
    fields, problem = _Fields(found), ForeignProblem(spool)
    _add_wording(problem, fields)
    problem.time_ms = _limit(fields, "time_limit", TIME_UNITS)
    problem.memory_mb = _limit(fields, "memory_limit", MEMORY_UNITS)
    _add_judge(problem, fields)
    _add_programs(problem, fields)
    _add_tests(problem, fields)
    _add_samples(problem, fields)
    if not problem.tests and (site := fields.text("remote_oj")):
        cause = say("It is judged on another site, {site}, and the file has none of its tests.")
        if not problem.samples:
            raise InvalidInputError("judged-elsewhere", cause, site=quoted(site))
        problem.doubts.append(cause.format(site=quoted(site)))
    fall_back_on_samples(problem)
    keep_layout(problem)
    _score_by_names(problem)
    return problem


def _add_wording(problem: ForeignProblem, fields: _Fields) -> None:
    title = html.unescape(fields.text("title"))
    if not title:
        raise InvalidInputError("title-missing", "It has no title.")
    parts = {tag: fields.text(tag) for tag in HEADINGS}
    language = language_of_text(" ".join([title, *parts.values()]))
    pairs = zip(fields.named("src"), fields.named("base64"), strict=False)
    stored = {source.text: problem.spool.add([from_base64(data.text)]) for source, data in pairs}
    pictures, sections = Pictures(problem, stored), []
    for tag, heading in HEADINGS.items():
        converted = html_to_markdown(parts[tag], pictures)
        problem.notes += [note for note in converted.notes if note not in problem.notes]
        if text := converted.markdown.strip():
            sections.append(f"## {heading.in_language(language)}\n\n{text}" if heading else text)
    problem.titles = {language: title}
    problem.texts[f"statement/problem.{language}.md"] = problem.spool.add_text(
        "\n\n".join(sections)
    )
    # HUSTOJ makes a category of each word.
    problem.source = " ".join(html.unescape(fields.text("source")).split())[:500]
    words = problem.source.split()
    problem.tags = [word for word in words if "://" not in word and "<" not in word][:MOST_TAGS]
    if number := re.search(r"[?&]id=(\d{1,9})\b", fields.text("url")):
        problem.key = f"p{number[1]}"


def _limit(fields: _Fields, tag: str, units: Mapping[str, float]) -> float | None:
    for each in fields.filled(tag):
        unit = each.attributes.get("unit", "").strip().lower() or next(iter(units))
        try:
            amount = float(each.text) * units[unit]
        except (ValueError, KeyError):
            amount = math.nan
        if not 0 <= amount < math.inf:
            cause = say("Its {tag} is {text}, which is no limit.")
            text = quoted(f"{each.text} {unit}")
            raise InvalidInputError("limit-range", cause, tag=f"<{tag}>", text=text)
        return round(amount, 6)
    return None


def _language(field: Field) -> str | None:
    return language_named(field.attributes.get("language", ""))


def _add_judge(problem: ForeignProblem, fields: _Fields) -> None:
    if any(each.attributes.get("language") == "Text" for each in fields.named("spj", "tpj")):
        cause = say("It asks for written answers, not for a program.")
        raise InvalidInputError("problem-type", cause)
    for tag, path in JUDGES.items():
        for each in fields.filled(tag):
            stated = each.attributes.get("language", "C++")
            if (language := language_named(stated)) is None:
                cause = say("Its checker is in {name}, which is not supported.")
                raise InvalidInputError("program-unsupported", cause, name=quoted(stated))
            files = {tag + ending_of(language): each.as_file(problem.spool)}
            problem.is_interactive = path == INTERACTOR
            convention = convention_of_special_judge(each.text.encode())
            problem.add_program(
                path, files, Convention.TESTLIB_INTERACTOR if problem.is_interactive else convention
            )
            return


def _add_programs(problem: ForeignProblem, fields: _Fields) -> None:
    """The solutions, and the code that stands around a student's."""
    programs = fields.filled("solution", *EXERCISE_PARTS)
    unknown = sorted(
        {each.attributes.get("language", "") for each in programs if not _language(each)}
    )
    drivers = fields.filled("prepend", "append")
    is_sql = bool(programs) and all(
        each.attributes.get("language", "").startswith("SQL") for each in programs
    )
    if is_sql or (drivers and not any(map(_language, programs))):
        cause = say("It is an exercise in {names}, which this judge does not run.")
        raise InvalidInputError("languages", cause, names=listing(unknown))
    if unknown:
        note = say("Its programs in {names} are left out, since this judge does not run those.")
        problem.notes.append(note.format(names=listing(unknown)))
    parts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for each in fields.filled(*EXERCISE_PARTS):
        if language := _language(each):
            parts[language].setdefault(EXERCISE_PARTS[each.tag], each.text)
    for language, own in parts.items():
        problem.untouched |= exercise_files(code_of(language), problem.spool, **own)
    if driven := set(filter(None, map(_language, drivers))):
        # HUSTOJ takes any language. A program in one without a driver shows that this is meant.
        takes_any = bool(set(filter(None, map(_language, programs))) - driven)
        problem.untouched |= Settings(whole_programs=takes_any).as_files(problem.spool)
        note = say("It is a function exercise in {names}, and takes no other language.")
        if takes_any:
            note = say("It is a function exercise in {names}. Other languages send whole programs.")
        problem.notes.append(note.format(names=listing(sorted(driven))))
    for each in fields.filled("solution"):
        if language := _language(each):
            source = _without_driver(each.text, parts.get(language, {}))
            name = "Main.java" if language == "java" else f"solution{ending_of(language)}"
            problem.add_solution("accepted", name, problem.spool.add_text(source), None)


def _without_driver(source: str, parts: dict[str, str]) -> str:
    """HUSTOJ stores a submission, and so exports a solution, with the driver around it."""
    before, after = parts.get("before", "").strip(), parts.get("after", "").strip()
    if not before and not after:
        return source
    inner = source.strip().removeprefix(CODING_LINE).lstrip("\n")
    inner = inner.removeprefix(before).removesuffix(after)
    return inner.strip("\n") + "\n" if inner != source.strip() else source


def _add_samples(problem: ForeignProblem, fields: _Fields) -> None:
    pairs = list(zip_longest(fields.named("sample_input"), fields.named("sample_output")))
    if len(pairs) > MOST_SAMPLES:
        cause = say("A problem can have at most {most} samples.", most=MOST_SAMPLES)
        raise TooLargeError("case-count", cause)
    empty = problem.spool.add([])
    for number, pair in enumerate(pairs, start=1):
        given, printed = (each.as_file(problem.spool) if each else empty for each in pair)
        texts = [each.text.strip() if each else "" for each in pair]
        sample = Test("sample" if len(pairs) == 1 else f"sample{number}", given, printed)
        if _can_be_judged(problem, sample, *texts):
            problem.samples.append(sample)
        elif any(texts):
            problem.shown_samples.append((given, printed))


def _can_be_judged(problem: ForeignProblem, sample: Test, given: str, printed: str) -> bool:
    """An export takes the sample from the statement, where its own judge may never have run it."""
    if problem.is_interactive or not printed:
        return False
    if not problem.tests:
        return True
    if (agrees := agrees_with_its_test(problem, sample)) is not None:
        return agrees or problem.has_checker
    return bool(given) and not any(map(FOR_READERS.search, (given, printed)))


def _name(field: Field) -> str:
    name = field.attributes.get("name") or PurePosixPath(field.attributes.get("filename", "")).stem
    return name.strip()


def _add_tests(problem: ForeignProblem, fields: _Fields) -> None:
    # Some tools write a blank pair for a problem without tests.
    if not fields.filled(*TEST_TAGS) and not problem.has_checker:
        return
    unanswered = []
    for number, (given, printed) in enumerate(_pairs(fields.named(*TEST_TAGS)), 1):
        name, answer = (
            _name(given) or f"test{number}",
            printed.as_file(problem.spool) if printed else None,
        )
        # HUSTOJ needs no answer where a program judges.
        if answer is None and problem.has_checker:
            answer = problem.spool.add([])
        if answer is None and not (problem.has_reference and fields.named("test_output")):
            unanswered.append(name)
        else:
            problem.tests.append(Test(name, given.as_file(problem.spool), answer))
    if unanswered:
        cause = say("These tests have no output: {names}.", names=listing(unanswered))
        if not problem.tests and not fields.filled("sample_output"):
            raise InvalidInputError("answer-missing", cause)
        problem.doubts.append(cause)
    problem.tests.sort(key=lambda test: natural_order(test.name))


def _pairs(fields: list[Field]) -> list[tuple[Field, Field | None]]:
    """By name, and the rest by position. In the order of the inputs."""
    places = {tag: [n for n, each in enumerate(fields) if each.tag == tag] for tag in TEST_TAGS}
    inputs, outputs = places.values()
    by_name: defaultdict[str, list[int]] = defaultdict(list)
    for place in reversed(outputs):
        by_name[_name(fields[place])].append(place)
    partner = {
        place: by_name[name].pop()
        for place in inputs
        if (name := _name(fields[place])) and by_name[name]
    }
    taken = set(partner.values())
    left = [place for place in inputs if place not in partner]
    loose = [place for place in outputs if place not in taken]
    if len(left) != len(loose):
        left = [place for place in left if not _name(fields[place])]
    # Where an output is missing, only the exporter's order tells which: each follows its input.
    if len(left) != len(loose) and loose:
        takes_turns = any(a in loose and b in left for a, b in pairwise(sorted(left + loose)))
        if not takes_turns or not {place - 1 for place in loose} <= set(left):
            cause = say("It has {inputs:,} inputs and {outputs:,} outputs, which cannot be paired.")
            raise InvalidInputError(
                "tests-unpaired", cause, inputs=len(inputs), outputs=len(outputs)
            )
        left = [place - 1 for place in loose]
    partner |= dict(zip(left, loose, strict=False))
    return [(fields[n], fields[partner[n]] if n in partner else None) for n in inputs]


def _score_by_names(problem: ForeignProblem) -> None:
    """In HUSTOJ, tests whose names agree up to the first dot score together."""
    bundles: defaultdict[str, list[Test]] = defaultdict(list)
    for test in problem.tests:
        bundles[test.name.partition(".")[0]].append(test)
    is_bundled = any(len({test.name for test in tests}) > 1 for tests in bundles.values())
    if not is_bundled and not any(MARK_IN_NAME.match(test.name) for test in problem.tests):
        return

    def mark(test: Test) -> int:
        return int(found[1]) if (found := MARK_IN_NAME.match(test.name)) else USUAL_MARK

    problem.subtasks = [
        Subtask(key, tests, sum(map(mark, tests))) for key, tests in bundles.items()
    ]
    problem.tests = []
    problem.notes.append(say("Its subtasks and their points come from the names of its tests."))
