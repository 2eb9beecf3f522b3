"""Follows a submission until it has a verdict."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from anyio import to_thread

from app.domain.cases import Visibility
from app.domain.people import Actor
from app.domain.submissions import Status, SubmissionKind
from app.domain.verdicts import Verdict
from app.services import availability
from app.services.context import Context
from app.services.history import visible_submission
from app.services.submission_views import ProgressView

# Workers in this process announce changes at once. This finds those of other processes.
POLL_SECONDS = 1.0


def read_progress(context: Context, actor: Actor, submission_id: int) -> ProgressView:
    with context.database.read() as session:
        submission = visible_submission(session, actor, submission_id)
        judging = submission.current_judging
        entries = availability.entries_for(judging.revision, submission.user_id)
        if submission.kind is SubmissionKind.ANSWERS:
            entries = [entry for entry in entries if entry.visibility is Visibility.OPEN]
        return ProgressView(
            status=judging.status,
            verdicts=[Verdict(verdict) for verdict in judging.progress],
            cases_total=len(entries),
        )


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
    with suppress(TimeoutError):
        async with (
            asyncio.timeout(context.settings.wait_seconds),
            aclosing(follow(context, actor, submission_id)) as states,
        ):
            async for _ in states:
                pass
