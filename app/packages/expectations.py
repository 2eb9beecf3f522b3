"""Compares what an example program gets with what its package expects."""

import math
from collections.abc import Iterator

from app.domain.verdicts import EXAMPLE_FOLDERS, Verdict
from app.judge.results import Judgement, Scoresheet
from app.packages import domjudge_scoring
from app.packages.causes import process_causes
from app.packages.examples import ACCEPTED, ANY, Example, Requirement, matches
from app.packages.package import Package

PARTIAL = "partially_accepted"
PARTIAL_FOLDERS = (PARTIAL, domjudge_scoring.PARTIAL_FOLDER)
# What a verdict may stand for. A judge that does not stop an endless printer gives it TLE.
IN_THE_FORMAT = {Verdict.RE: {"RTE"}, Verdict.MLE: {"RTE"}, Verdict.OLE: {"RTE", "TLE"}}


def expectation(example: Example) -> str:
    """In a few words. Empty if the package expects nothing."""
    if example.folder in PARTIAL_FOLDERS:
        return "AC, in part" if example.folder == PARTIAL else "some of the points"
    overall = [each for cases, each in example.requirements if not cases]
    for requirement in reversed(overall):
        if (verdicts := min(requirement.required, requirement.permitted, key=len)) != ANY:
            return " or ".join(verdicts).replace("RTE", "RE")
    if example.folder in EXAMPLE_FOLDERS:
        return EXAMPLE_FOLDERS[example.folder].value
    return "as submissions.yaml says" if example.requirements else ""


def unmet(package: Package, example: Example, judgement: Judgement) -> list[str]:
    """A sentence for each expectation that fails."""
    verdict, named = judgement.verdict, EXAMPLE_FOLDERS.get(example.folder)
    if verdict is named and (example.is_lenient or not example.requirements):
        return []
    if verdict is Verdict.JE:
        blamed = (case.judge_message for case in judgement.cases if case.verdict is Verdict.JE)
        return [next(blamed, None) or "The package's validator or scoring fails."]
    if not judgement.cases:
        return [judgement.compile_output or "It does not compile."]
    faults = [
        fault
        for cases, requirement in example.requirements
        for fault in _unmet(package, cases, requirement, judgement)
    ]
    if faults and example.folder == ACCEPTED:
        faults += [cause.en for cause in process_causes(package, example)]
    if example.folder in PARTIAL_FOLDERS:
        keeps_points = package.supplement.domjudge_scoring or not package.groups.has_graders
        is_accepted = verdict is Verdict.AC or keeps_points
        if (stated := domjudge_scoring.expected_score(example.program.files)) is not None:
            if not math.isclose(judgement.points or 0, stated, abs_tol=1e-3):
                faults.append(f"It must get {stated:g} points.")
        elif not is_accepted or judgement.score >= 100:
            faults.append("It must be accepted with less than the full score.")
    elif named and not example.requirements:
        faults.append(f"It must get {named}.")
    return faults


def _unmet(
    package: Package, pattern: str, requirement: Requirement, judgement: Judgement
) -> Iterator[str]:
    paths = list(package.cases)
    results = {
        paths[each.case_id]: each
        for each in judgement.cases
        if each.verdict and (not pattern or matches(pattern, paths[each.case_id]))
    }
    if not results:
        yield f"No case matches {pattern}."
        return
    got = {
        path: IN_THE_FORMAT.get(each.verdict or Verdict.AC, {str(each.verdict)})
        for path, each in results.items()
    }
    among = f" in {pattern}" if pattern else ""
    if stray := next((path for path in got if got[path].isdisjoint(requirement.permitted)), None):
        said = results[stray].judge_message or ""
        yield f"It gets {results[stray].verdict} on {stray}. {said}".strip()
    if all(outcomes.isdisjoint(requirement.required) for outcomes in got.values()):
        yield f"No case{among} gets {' or '.join(requirement.required)}."
    messages = (each.judge_message or "" for each in results.values())
    if not any(requirement.message in message for message in messages):
        yield f"No judge message{among} says {requirement.message!r}."
    if (score := requirement.score) is not None:
        lowest, highest = score if isinstance(score, tuple) else (score, score)
        for name, points in _points(pattern, judgement).items():
            if not (lowest <= points <= highest or math.isclose(points, lowest, abs_tol=1e-6)):
                yield f"{name} has {points:g} points, not {score}."


def _points(pattern: str, judgement: Judgement) -> dict[str, float]:
    if pattern in ("", "secret"):
        return {"It": judgement.score if judgement.points is None else judgement.points}
    groups = Scoresheet.model_validate(judgement.scoresheet or {}).groups
    return {group.name: group.points or 0 for group in groups if matches(pattern, group.name)}
