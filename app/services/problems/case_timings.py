"""Warns of cases on which an accepted example program lacks time to spare."""

from collections.abc import Iterable, Sequence
from functools import partial

from anyio import move_on_after, sleep, to_thread
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.database import ITEMS_PER_WRITE, after_commit
from app.db.models import CaseTiming, Revision
from app.domain.limits import Limits
from app.domain.text import shown
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.explain.timing import Timing
from app.languages.catalog import all_languages
from app.services.core import jobs
from app.services.core.context import Context
from app.services.problems import kinds
from app.services.workers import heartbeats

TIME_TO_SPARE = 2
POLL_SECONDS = 0.1
NOT_TIMED = say("The example programs could not be timed on it; the judge's log has the cause.")


def schedule(
    context: Context, session: Session, revision: Revision, case_ids: Iterable[int]
) -> None:
    """Most of a long list is queued after the commit, so that the transaction stays short."""
    if not kinds.capabilities(context, revision.problem).reference:
        return

    def enqueue(session: Session, batch: Sequence[tuple[int, int]]) -> None:
        # A few go first, since an instructor waits; a long list takes turns with explanations.
        for position, case_id in batch:
            job = CaseTiming(case_id=case_id, revision_id=revision.id)
            jobs.enqueue(context, session, job, 1 + position // 5)

    numbered = list(enumerate(case_ids))
    enqueue(session, numbered[:ITEMS_PER_WRITE])
    later = partial(context.database.write_in_batches, numbered[ITEMS_PER_WRITE:], enqueue)
    after_commit(session, later)


def warnings_about(timings: Sequence[Timing], limits: Limits) -> list[Wording]:
    warnings = []
    for timing in timings:
        allowed = all_languages()[timing.language].allowance.apply(limits).time_ms
        if timing.verdict is not Verdict.AC:
            warnings.append(
                say("The accepted example {program} gets {verdict} on it.", **vars(timing))
            )
        elif timing.time_ms * TIME_TO_SPARE > allowed:
            warning = say(
                "The accepted example {program} takes {time_ms} of its {allowed} ms on it, "
                "so it lacks {factor}× of time to spare."
            )
            warnings.append(warning.format(**vars(timing), allowed=allowed, factor=TIME_TO_SPARE))
    return warnings


def newest_timing(session: Session, case_id: int) -> CaseTiming | None:
    newest = select(CaseTiming).filter_by(case_id=case_id).order_by(CaseTiming.id.desc())
    return session.scalar(newest.limit(1))


def current_warnings(session: Session, case_id: int, language: str) -> list[str] | None:
    """None while the case is being timed. The cases that ship with a problem have none."""
    timing = newest_timing(session, case_id)
    if timing is None:
        return []
    if timing.finished_at is None:
        return None
    return shown([NOT_TIMED] if timing.gave_up else timing.warnings, language)


async def wait_for_warnings(
    context: Context, case_ids: Sequence[int], language: str
) -> dict[int, list[str]]:
    """Of the cases that are timed within the configured wait."""
    found: dict[int, list[str]] = {}

    def collect() -> None:
        with context.database.read() as session:
            for case_id in case_ids[len(found) :]:
                if (warnings := current_warnings(session, case_id, language)) is None:
                    return
                found[case_id] = warnings

    someone_works = await to_thread.run_sync(heartbeats.any_alive, context.database)
    with move_on_after(context.settings.wait_seconds if someone_works else 0):
        while not context.changes.closing:
            await to_thread.run_sync(collect)
            if len(found) == len(case_ids):
                break
            await sleep(POLL_SECONDS)
    return found
