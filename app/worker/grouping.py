"""The job that finds the group of a wrong program, or starts one."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy.orm import Session

from app.db.models import Grouping, StoredExplanation
from app.explain.common_inputs import make_common_inputs
from app.explain.explaining import Rejection, explain
from app.explain.explanation import Explanation, Finding
from app.explain.grouping import Match, NewGroup, describe_failure, find_match, signature_of
from app.explain.subject import Subject
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.jobs import Attempt, SupersededError
from app.services.submissions import explanation_jobs, grouping_jobs
from app.services.submissions.source_files import read_program
from app.worker.assistant import Assistants
from app.worker.attempts import Record, setting
from app.worker.background import BackgroundWork
from app.worker.subjects import terms_of

MOST_CANDIDATES = 100
# Each round after the second means that another worker has started a group meanwhile.
MOST_ROUNDS = 5


@dataclass(frozen=True)
class WrongProgram:
    subject: Subject
    rejection: Rejection
    problem_id: int
    model_id: int | None
    # None if it has not been explained with today's input model.
    explanation: Explanation | None


def then_group(
    context: Context, explain_one: Callable[[Attempt], Record], attempt: Attempt
) -> Record:
    """Queues the grouping only with the finished explanation, so that the two never compete."""
    record = explain_one(attempt)

    def record_and_queue(session: Session, job: StoredExplanation) -> None:
        record(session, job)
        grouping_jobs.schedule(context, session, job.submission_id)

    return record_and_queue


class GroupingWork:
    def __init__(self, context: Context, assistants: Assistants, behind: BackgroundWork) -> None:
        self._context, self._assistants, self._behind = context, assistants, behind

    def group(self, attempt: Attempt) -> Record:
        program, model_id = self._read(attempt)
        signature = self._signature(attempt, program) if program else None
        with jobs.updating(self._context, attempt) as (_, job):
            job.signature, job.model_id = signature, model_id
        if program and signature:
            self._place(attempt, program)
        return setting()

    def _read(self, attempt: Attempt) -> tuple[WrongProgram | None, int | None]:
        """The program unless it cannot be tried on fresh inputs, and the input model's id."""
        context = self._context
        with context.database.read() as session:
            if (job := session.get(Grouping, attempt.row_id)) is None:
                raise SupersededError
            submission, revision = job.submission, job.revision
            terms = terms_of(context, session, revision, submission.user_id)
            if terms is None or submission.verdict is None:
                return None, None
            files = read_program(session, submission.files)
            compile_output = submission.current_judging.compile_output
            rejection = Rejection(submission.verdict, files, compile_output)
            stored, explanation = explanation_jobs.latest(session, submission), None
            if stored and stored.finding and stored.model_id == terms.model_id:
                packed = stored.counterexample
                example = explanation_jobs.unpack_example(session, packed) if packed else None
                explanation = Explanation(Finding(stored.finding), counterexample=example)
        build = self._behind.compile(submission.language or "", files, revision)
        subject = terms.subject_for(build) if build else None
        if subject is None or subject.problem is None:
            return None, terms.model_id
        program = WrongProgram(
            subject, rejection, submission.problem_id, terms.model_id, explanation
        )
        return program, terms.model_id

    def _signature(self, attempt: Attempt, program: WrongProgram) -> str | None:
        with jobs.updating(self._context, attempt) as (session, _):
            common = grouping_jobs.common_inputs(session, program.problem_id)
        if common is None:
            made = self._assistants.call(make_common_inputs, program.subject, secrets.randbits(128))
            with jobs.updating(self._context, attempt) as (session, _):
                common = grouping_jobs.common_inputs(session, program.problem_id, made)
        return self._assistants.call(signature_of, program.subject, common) if common else None

    def _place(self, attempt: Attempt, program: WrongProgram) -> None:
        """Starts a group only while holding the lock, and only if every other is ruled out."""
        call, subject, rejection = self._assistants.call, program.subject, program.rejection
        newest, new = 0, None
        for _ in range(MOST_ROUNDS):
            with jobs.updating(self._context, attempt) as (session, job):
                groups = grouping_jobs.untried_groups(session, job, after=newest)
                if new and not groups:
                    return grouping_jobs.start_group(session, job, new)
                newest = max([newest, *(each.id for each in groups)])
                candidates = [
                    grouping_jobs.as_candidate(each, program.model_id)
                    for each in groups[:MOST_CANDIDATES]
                ]
            match = call(find_match, subject, rejection, candidates) if candidates else Match()
            # A waiting student need not wait for a new group, which has no hint.
            with jobs.updating(self._context, attempt) as (_, job):
                job.compared_up_to, job.group_id = newest, match.group_id
            if match.group_id or not match.is_certain or len(groups) > MOST_CANDIDATES:
                break
            if not (new := new or self._describe(program)):
                break
        return None

    def _describe(self, program: WrongProgram) -> NewGroup | None:
        call, subject, rejection = self._assistants.call, program.subject, program.rejection
        found = program.explanation or call(explain, subject, rejection, secrets.randbits(128))
        if found.finding is not Finding.FOUND or found.counterexample is None:
            return None
        example = found.counterexample.input
        return call(describe_failure, subject, rejection, example, secrets.randbits(128))
