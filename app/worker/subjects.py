"""Gathers what it takes to try a program on a problem's fresh inputs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Revision, StoredInputModel
from app.domain.cases import Visibility
from app.domain.limits import KIB
from app.explain.setup import Example
from app.explain.subject import Subject
from app.explain.withheld import Withheld, tokens_sha256
from app.judge.compiling import Build
from app.services.core.context import Context
from app.services.core.stored_bytes import read_blob
from app.services.problems import input_models, kinds, revisions
from app.services.submissions import explanation_jobs, tasks

MOST_SAMPLES, MOST_SAMPLE_BYTES = 10, 64 * KIB


@dataclass(frozen=True)
class Terms:
    subject_for: Callable[[Build], Subject]
    # Of the input model, if one is used.
    model_id: int | None = None


def terms_of(
    context: Context, session: Session, revision: Revision, shown_to: int | None
) -> Terms | None:
    """Withholds nothing unless it is `shown_to` a user. None if a grid problem's folder is gone."""
    can = kinds.capabilities(context, revision.problem)
    if can.learns_inputs:
        return _package_terms(context, session, revision, withholds=shown_to is not None)
    if (problem := can.input_space) is None:
        return None
    withheld = Withheld()
    if shown_to is not None:
        withheld = explanation_jobs.withheld(session, revision, shown_to, problem.map_format)
    checker = tasks.checker_of(revision)
    return Terms(
        partial(Subject, problem, limits=revision.limits, checker=checker, withheld=withheld)
    )


def _package_terms(
    context: Context, session: Session, judged: Revision, *, withholds: bool
) -> Terms:
    """By today's rules, which the model's answers are right for."""
    today = revisions.current_revision(session, judged.problem_id)
    model = input_models.ready(session, judged.problem_id)
    setup = input_models.setup_of(model) if model else None
    choices = input_models.choices_of(model) if model else input_models.Choices()
    files = tasks.files_for_judging(today.rules)
    files += [each.files for each in setup.programs] if setup else []
    subject_for = partial(
        Subject,
        setup,
        limits=today.limits,
        checker=tasks.checker_of(today),
        withheld=_withheld(context, model, [judged, today]) if model and withholds else Withheld(),
        rules=today.rules,
        programs=input_models.programs(context, choices, files),
        samples=_samples(session, today),
    )
    return Terms(subject_for, model.id if model else None)


def _withheld(context: Context, model: StoredInputModel, versions: list[Revision]) -> Withheld:
    secret = {
        entry.case.input_sha256
        for revision in versions
        for entry in revision.entries
        if entry.visibility is not Visibility.SAMPLE
    }
    digests = (
        model.digests.get(each) or tokens_sha256(read_blob(context, each)) for each in secret
    )
    return Withheld(secret_tokens=frozenset(digests))


def _samples(session: Session, revision: Revision) -> tuple[Example, ...]:
    examples = []
    samples = [each for each in revision.entries if each.visibility is Visibility.SAMPLE]
    for entry in samples[:MOST_SAMPLES]:
        hashes = (entry.case.input_sha256, entry.case.expected_sha256)
        if all(blobs.size_of(session, each) <= MOST_SAMPLE_BYTES for each in hashes):
            # One that is not text could not be judged as it is.
            with suppress(UnicodeDecodeError):
                given, expected = (blobs.get(session, each).decode() for each in hashes)
                name = entry.path or entry.case.name
                examples.append(Example(input=given, expected=expected, like_case=name))
    return tuple(examples)
