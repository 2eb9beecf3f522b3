"""Follows a submission until it has a verdict."""

from collections.abc import AsyncGenerator

from anyio import move_on_after, to_thread
from sqlalchemy import bindparam, select
from sqlalchemy.orm import joinedload

from app.db.models import Judging, Revision, Submission
from app.domain.cases import Visibility
from app.domain.permissions import Actor
from app.domain.submissions import Status, SubmissionKind
from app.domain.verdicts import Verdict
from app.services.core.context import Context
from app.services.problems import case_selection
from app.services.submissions import disclosure
from app.services.submissions.history import if_visible, visible_submission
from app.services.submissions.submission_views import ProgressView

# Changes are announced. This only makes up for an announcement that was missed.
POLL_SECONDS = 10.0

_VERDICT = select(Submission.verdict).filter_by(id=bindparam("id"))
_WITH_JUDGING = (
    select(Submission)
    .filter_by(id=bindparam("id"))
    .options(
        joinedload(Submission.current_judging, innerjoin=True)
        .joinedload(Judging.revision, innerjoin=True)
        .load_only(Revision.problem_id)
    )
)


def read_progress(context: Context, actor: Actor, submission_id: int) -> ProgressView:
    with context.database.read() as session:
        found = session.scalar(_WITH_JUDGING, {"id": submission_id})
        submission = if_visible(session, found, actor, submission_id)
        judging = submission.current_judging
        if submission.kind is SubmissionKind.ANSWERS:
            total = len(case_selection.submission_cases(judging.revision, submission))
        else:
            total = case_selection.case_counts(judging.revision, submission.user_id).total()
        verdicts = [Verdict(verdict) for verdict in judging.progress]
        if disclosure.withholds(actor, judging):
            counts = case_selection.case_counts(judging.revision, submission.user_id)
            total = 0 if submission.kind is SubmissionKind.ANSWERS else counts[Visibility.SAMPLE]
            verdicts = verdicts[:total]
        return ProgressView(status=judging.status, verdicts=verdicts, cases_total=total)


async def follow(
    context: Context, actor: Actor, submission_id: int
) -> AsyncGenerator[ProgressView]:
    """Yields each new state. Ends after `done`, or when the server shuts down."""
    previous = None
    with context.changes.listen(submission_id) as listener:
        while not context.changes.closing:
            state = await to_thread.run_sync(read_progress, context, actor, submission_id)
            if state != previous:
                yield state
            if state.status is Status.DONE:
                return
            previous = state
            await listener.wait(POLL_SECONDS)


async def wait_for_verdict(context: Context, actor: Actor, submission_id: int) -> None:
    """Gives up quietly after the configured wait."""
    with context.changes.listen(submission_id) as listener:
        # The first look is never cut short, for it also checks that the actor may see it.
        done = await to_thread.run_sync(_is_visible_and_done, context, actor, submission_id)
        with move_on_after(context.settings.wait_seconds):
            while not done and not context.changes.closing:
                await listener.wait(POLL_SECONDS)
                done = await to_thread.run_sync(_is_done, context, submission_id)


def _is_visible_and_done(context: Context, actor: Actor, submission_id: int) -> bool:
    with context.database.read() as session:
        return visible_submission(session, actor, submission_id).verdict is not None


def _is_done(context: Context, submission_id: int) -> bool:
    with context.database.read() as session:
        return session.scalar(_VERDICT, {"id": submission_id}) is not None
