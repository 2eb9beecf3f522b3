"""Says in legacy keys what a 2025-09 problem's groups are worth, for tools that know no others."""

from collections.abc import Collection

from app.judge.rules import SAMPLE, GroupScoring

# A rejected legacy group earns nothing, so one that adds up must forgive its failures.
ADDING = {"on_reject": "continue", "grader_flags": "sum accept_if_any_accepted"}
ALL_OR_NOTHING = {"on_reject": "break", "grader_flags": "min"}


def legacy_keys(scoring: GroupScoring, cases: Collection[str], folder: str) -> dict[str, object]:
    """`require_pass` has no such form."""
    if not folder:
        return {"on_reject": "continue", "grader_flags": "ignore_sample"}
    if folder.partition("/")[0] == SAMPLE:
        return {**ALL_OR_NOTHING, "accept_score": 0}
    name = max((each for each in scoring.groups if f"{folder}/".startswith(f"{each}/")), key=len)
    most = scoring.groups[name].max_score or 0
    if scoring.groups[name].aggregation != "sum":
        return {**ALL_OR_NOTHING, "accept_score": most}
    return {**ADDING, "accept_score": most / sum(path.startswith(f"{name}/") for path in cases)}
