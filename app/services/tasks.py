"""Turns a stored revision into what the judge needs."""

from functools import partial

from app.db.models import Revision, Submission
from app.judge.checking import Checker
from app.judge.task import Case, Task, default_checker
from app.services import availability
from app.services.context import Context
from app.services.stored_data import blob_path


def task_of(
    context: Context, revision: Revision, user_id: int, submission: Submission | None = None
) -> Task:
    if submission:
        entries = availability.entries_of(revision, submission)
    else:
        entries = availability.entries_for(revision, user_id)
    fetch = partial(blob_path, context)
    cases = [
        Case(
            entry.case_id,
            entry.visibility,
            partial(fetch, entry.case.input_sha256),
            partial(fetch, entry.case.expected_sha256),
            entry.path or entry.case.name,
        )
        for entry in entries
    ]
    grid_problem = context.grid_problems.get(revision.problem.slug)
    return Task.of(revision.limits, revision.rules, cases, fetch, grid_problem)


def checker_of(revision: Revision) -> Checker:
    """For a problem whose cases are all compared alike, by the default validator."""
    return default_checker(revision.rules)
