"""Turns a stored revision into what the judge needs."""

from functools import partial

from app.db.models import Revision
from app.judge.checking import Checker, TokenChecker
from app.judge.task import Case, Task
from app.services import availability
from app.services.context import Context
from app.services.stored_data import read_blob


def task_of(context: Context, revision: Revision, user_id: int) -> Task:
    return Task(
        revision.limits,
        checker_of(revision),
        [
            Case(
                entry.case_id,
                entry.visibility,
                partial(read_blob, context, entry.case.input_sha256),
                partial(read_blob, context, entry.case.expected_sha256),
            )
            for entry in availability.entries_for(revision, user_id)
        ],
        context.grid_problems.get(revision.problem.slug),
    )


def checker_of(revision: Revision) -> Checker:
    return TokenChecker(case_sensitive=revision.checker["case_sensitive"])
