"""Turns a stored revision into what the judge needs."""

from functools import partial

from app.db.models import Revision, Submission
from app.domain.submissions import SubmissionKind
from app.judge.checking import Checker
from app.judge.rules import Files, Rules
from app.judge.task import Case, Task, default_checker
from app.services.core.context import Context
from app.services.core.stored_bytes import blob_path
from app.services.problems import case_selection, kinds
from app.services.problems.case_selection import Listing


def task_of(
    context: Context, revision: Revision, user_id: int, submission: Submission | None = None
) -> Task:
    if submission and submission.kind is SubmissionKind.ANSWERS:
        listings = list(map(Listing.of, case_selection.submission_cases(revision, submission)))
    else:
        listings = case_selection.program_listings(revision, user_id)
    fetch = partial(blob_path, context)
    cases = [
        Case(
            each.case_id,
            each.visibility,
            partial(fetch, each.input_sha256),
            partial(fetch, each.expected_sha256),
            each.path or each.name,
        )
        for each in listings
    ]
    routes = kinds.capabilities(context, revision.problem).routes
    return Task.of(revision.limits, revision.rules, cases, fetch, routes)


def checker_of(revision: Revision) -> Checker:
    """For a problem whose cases are all compared alike, by the default validator."""
    return default_checker(revision.rules)


def files_for_judging(rules: Rules) -> list[Files]:
    """All that a case needs besides its input and its answer."""
    return [
        *(each.files for each in rules.validators),
        *rules.included.values(),
        *rules.drivers.values(),
        *(each.files for each in rules.cases.values()),
    ]
