"""Recognises a scoring package that was written for DOMjudge.

DOMjudge reads the legacy keys in its own way. A group earns its `accept_score` once, not for each
case, and a failure elsewhere takes no points away. By the format's rules, the same files give
every partial solution 0.
"""

import re

from app.domain.wording import Wording, say
from app.judge.rules import LegacyScoring, Scoring
from app.packages import bounds
from app.packages.files import File, Files, Spool, under
from app.packages.groups import Groups
from app.packages.metadata import DOMJUDGE_FILE, read_metadata
from app.packages.supplement import SUPPLEMENT_FILE, Supplement

EXPECTED_SCORE = re.compile(rb"@EXPECTED_SCORE@: *([0-9]{1,9}(?:\.[0-9]{1,9})?)")
PARTIAL_FOLDER = "partial"
FORGIVING_FLAGS = {"always_accept", "accept_if_any_accepted"}


def marks(files: Files, spool: Spool, notes: list[Wording]) -> dict[str, File]:
    """A supplement that says so, if the package is DOMjudge's. One that has its own keeps it."""
    if SUPPLEMENT_FILE in files or not _is_written_for_domjudge(files):
        return {}
    note = say(
        "The package is DOMjudge's, and is scored as there: each group that passes earns its "
        "`accept_score` once."
    )
    notes.append(note)
    return Supplement(domjudge_scoring=True).as_files(spool)


def _is_written_for_domjudge(files: Files) -> bool:
    metadata = read_metadata(files)
    if not metadata.scored or metadata.grading.objective == "min":
        return False
    groups = Groups(files, metadata)
    settings = [groups.of_group(name) for name in groups.configured]
    uses_what_domjudge_lacks = any(
        each.grading == "custom" or each.reject_score or FORGIVING_FLAGS & set(each.grader_flags)
        for each in settings
    )
    if not groups.has_graders or not settings or uses_what_domjudge_lacks:
        return False
    programs = under(files, "submissions")
    # Packages for Kattis often have DOMjudge's file too, for its time limit.
    has_group_points = any(each.accept_score != 1 for each in settings)
    return (
        (DOMJUDGE_FILE in files and has_group_points and "score" not in metadata.validation)
        or bool(under(programs, PARTIAL_FOLDER))
        or expected_score(programs) is not None
    )


def expected_score(program: Files) -> float | None:
    """As a comment in an example program states it."""
    texts = (file.read() for file in program.values() if file.size <= bounds.MAX_PROGRAM_BYTES)
    match = next(filter(None, map(EXPECTED_SCORE.search, texts)), None)
    return float(match[1]) if match else None


def all_or_nothing_warnings(scoring: Scoring) -> list[Wording]:
    """For groups that have points of their own, none of which a partial solution can get."""
    if not isinstance(scoring, LegacyScoring) or not scoring.scored or scoring.keeps_points:
        return []
    groups = scoring.groups.values()
    forgives = any(
        each.custom_grader or FORGIVING_FLAGS & set(each.grader_flags) for each in groups
    )
    if forgives or scoring.validator_scores or all(each.accept_score == 1 for each in groups):
        return []
    warning = say(
        "The groups have points, but a program that fails any case scores 0, since no "
        "`grader_flags` has `accept_if_any_accepted` or `always_accept`. For DOMjudge's partial "
        "points, add a domjudge-problem.ini."
    )
    return [warning]
