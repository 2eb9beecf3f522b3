"""Grades what a student typed for the open cases: answers, or routes that prove them."""

import unicodedata
from collections.abc import Mapping, Sequence

from app.domain.cases import Visibility
from app.domain.grid import GridMap
from app.domain.routes import IllegalRouteError
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.judge.results import KEPT_OUTPUT_BYTES, CaseResult, Judgement
from app.judge.route_notation import read_steps, split_claim
from app.judge.task import Case, Task
from app.problems.authoring import RouteRules

NO_OPEN_CASE = say("The problem has no open case to grade answers on.")
NO_ANSWER = say("No answer was given.")
LINE_COUNT = say(
    "With routes, give one line for each map. The case has {maps}, and the answer has {lines}."
)
ANSWER_COUNT = say("Give one answer for each map. The case has {maps}, and you gave {answers}.")
ILLEGAL_STEP = say("Map {map}, step {step}: {reason}")
WRONG_ENDING = say("Map {map}: {reason}")
NOT_THE_BEST = say("Map {map}: the route is legal and gives {proven}, but it is not the best.")
OTHER_CLAIM = say("Map {map}: the route gives {proven}, which is not the answer written before it.")


def judge_answers(answers: Mapping[int, str], task: Task) -> Judgement:
    cases = [case for case in task.cases if case.visibility is Visibility.OPEN]
    if not cases:
        return Judgement(Verdict.JE, message=NO_OPEN_CASE)
    return Judgement.of_cases([_grade(answers.get(case.id, ""), case, task) for case in cases])


def typed_lines(text: str) -> list[str]:
    """Without empty lines, and without what a keyboard or an editor added."""
    plain = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    visible = "".join(each for each in plain if unicodedata.category(each) != "Cf")
    return [" ".join(line.split()) for line in visible.splitlines() if line.strip()]


def _grade(answer: str, case: Case, task: Task) -> CaseResult:
    lines, expected = typed_lines(answer), case.read_expected()

    def compare() -> Wording | None:
        return task.checker.mismatch("\n".join(lines).encode(errors="replace"), expected)

    feedback = None if lines else NO_ANSWER
    rules = task.grid_problem and task.grid_problem.route_rules
    if task.grid_problem and rules and compare() and any(map(split_claim, lines)):
        maps = task.grid_problem.map_format.read(case.read_input().decode())
        feedback = _replace_routes(lines, maps, expected.decode().splitlines(), rules)
    elif task.grid_problem and lines and compare():
        feedback = _wrong_count(lines, len(expected.splitlines()))
    mismatch = feedback or compare()
    return CaseResult(
        case.id,
        case.visibility,
        Verdict.WA if mismatch else Verdict.AC,
        message=mismatch,
        feedback=feedback,
        output=excerpt(answer.encode(errors="replace"), KEPT_OUTPUT_BYTES),
    )


def _wrong_count(lines: Sequence[str], maps: int) -> Wording | None:
    """The number of maps is in the input, so this gives nothing away. Answers may share a line."""
    words = sum(len(line.split()) for line in lines)
    if maps in (len(lines), words):
        return None
    return ANSWER_COUNT.format(maps=maps, answers=words if len(lines) == 1 else len(lines))


def _replace_routes(
    lines: list[str], maps: Sequence[GridMap], right: Sequence[str], rules: RouteRules
) -> Wording | None:
    """Puts the answer that each route proves in its place, or reports the first faulty route.

    It says nothing of the lines that are plain answers: that would give them away one by one.
    """
    if len(lines) != len(maps):
        return LINE_COUNT.format(maps=len(maps), lines=len(lines))
    for index, line in enumerate(lines):
        if not (parts := split_claim(line)):
            continue
        claim, route = parts
        try:
            proven = rules.replay(maps[index], read_steps(route))
        except IllegalRouteError as error:
            template = WRONG_ENDING if error.step is None else ILLEGAL_STEP
            return template.format(map=index + 1, step=error.step, reason=error.reason)
        if claim and claim != proven:
            return OTHER_CLAIM.format(map=index + 1, proven=proven)
        if proven != right[index]:
            return NOT_THE_BEST.format(map=index + 1, proven=proven)
        lines[index] = proven
    return None
