"""One round of grade return: compares an LMS course with our grades, and sends the difference.

An older grade never ends up over a newer one:

- A platform has one round at a time, and an attempt that was superseded can store nothing.
- Each request is stored before it is made, with a timestamp in a later second than the cell's last,
  whatever this machine's clock says. AGS has the platform refuse an older one that lands late.
- In case it does not, a score that followed an unanswered request is repeated after a while.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.db.models.lti import LtiContext, LtiResourceLink
from app.db.models.lti_grades import AddedColumn, GradeCheck, GradeFeed, GradeRound, SentScore
from app.domain.wording import Wording
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.jobs import Attempt
from app.services.lms import grade_schedule, grade_service, wanted_scores
from app.services.lms.grade_schedule import retry_time
from app.services.lms.service_calls import CallFailedError, Service
from app.services.lms.wanted_scores import Cell

REQUESTS_AT_ONCE = 8
# Then the platform's other courses get their turn.
ROUND_SECONDS = 20
SWEEP = timedelta(minutes=15)
# How long an archived course is still looked after.
AFTERCARE = timedelta(days=7)
REPEAT_AFTER = timedelta(minutes=5)
# A platform's clock is believed up to here.
LARGEST_SKEW = timedelta(days=1)
IDS_PER_STATEMENT = 1000

Record = Callable[[Session, GradeRound], None]


def run(context: Context, attempt: Attempt) -> Record:
    """Sends what is due. Returns what schedules the rest, as the job finishes."""
    with context.database.read() as session:
        job = session.get_one(GradeRound, attempt.row_id)
        lms_course = session.get(LtiContext, job.context_id)
        if not (lms_course and lms_course.course and lms_course.platform.enabled):
            return lambda *_: None
        sending = Round(context, attempt, session, lms_course)
    sending.send()
    return sending.record


def give_up(cause: Wording) -> Record:
    """For a round that the judge itself keeps failing at. The next sweep makes up for it."""

    def record(session: Session, job: GradeRound) -> None:
        if feed := _feed_of(session, job):
            feed.failures, feed.error = feed.failures + 1, cause
            feed.sweep_at = retry_time(feed.failures, is_outage=False)
            session.execute(delete(GradeCheck).filter_by(context_id=job.context_id))

    return record


def _feed_of(session: Session, job: GradeRound) -> GradeFeed | None:
    """None if the LMS's course has been deleted."""
    if session.get(LtiContext, job.context_id) is None:
        return None
    feed = session.get(GradeFeed, job.context_id) or GradeFeed(
        context_id=job.context_id, failures=0
    )
    feed.served_at = now()
    session.add(feed)
    return feed


@dataclass
class _Request:
    cell: Cell
    row: SentScore
    message: dict[str, object]


class Round:
    def __init__(
        self, context: Context, attempt: Attempt, session: Session, lms_course: LtiContext
    ) -> None:
        """Reads all that it needs. The checks come first, so that no later change is used up."""
        self._context, self._attempt, self._lms_course = context, attempt, lms_course
        self._deadline = time.monotonic() + ROUND_SECONDS
        own = {"context_id": lms_course.id}
        feed, moment = session.get(GradeFeed, lms_course.id), now()
        checks = session.scalars(
            select(GradeCheck).filter_by(**own).where(grade_schedule.is_due(moment))
        ).all()
        self._check_ids = [each.id for each in checks]
        named = {each.user_id for each in checks if each.user_id}
        is_sweep = feed is None or (feed.sweep_at is not None and feed.sweep_at <= moment)
        self._is_sweep = is_sweep
        # None for every student.
        self._user_ids = None if is_sweep or not all(each.user_id for each in checks) else named
        columns = wanted_scores.columns_of(session, lms_course)
        self._cells = wanted_scores.cells_of(context, session, lms_course, columns, self._user_ids)
        self._taken_urls = {url for urls in columns.values() for url in urls}
        own_work = select(Assignment.slug, Assignment.id).filter_by(course_id=lms_course.course_id)
        # The ids of the assignments whose links a sweep looks for, by slug.
        self._unlinked = dict(session.execute(own_work).all()) if is_sweep else {}
        for assignment in columns:
            self._unlinked.pop(assignment.slug, None)
        self._links = session.scalars(select(LtiResourceLink).filter_by(**own)).all()
        added = session.scalars(select(AddedColumn).filter_by(**own))
        self._column_retries = {each.assignment_id: each.retry_at for each in added}
        # What broke the round off, and whether the platform has accepted anything.
        self._outage: CallFailedError | None = None
        self._has_succeeded = False

    def send(self) -> None:
        if grade_service.SCORE_SCOPE not in self._lms_course.grade_scopes:
            self._cells = []
        try:
            self._add_columns()
            self._send_scores()
            self._find_links()
        except CallFailedError as error:
            self._outage = error

    def _service(self, scope: str) -> Service:
        service = Service(self._context.database, self._lms_course.platform, scope)
        service.authorise()
        return service

    def _find_links(self) -> None:
        """Those that nobody has opened. Deep linking has named the assignment in their columns."""
        lms_course, allowed = self._lms_course, self._lms_course.grade_scopes
        scope = next((each for each in wanted_scores.READING_SCOPES if each in allowed), None)
        if not (self._unlinked and scope and lms_course.line_items_url):
            return
        try:
            listed = [
                *grade_service.listed_columns(self._service(scope), lms_course.line_items_url)
            ]
        except CallFailedError as error:
            # No grade has failed, and the next sweep asks again.
            if error.retry_at:
                raise
            return
        with jobs.updating(self._context, self._attempt) as (session, _):
            for url, link_id, slug in listed:
                if link_id and slug in self._unlinked and url not in self._taken_urls:
                    link = LtiResourceLink(context_id=lms_course.id, lms_id=link_id, wanted=slug)
                    link.assignment_id, link.line_item_url = self._unlinked[slug], url
                    # What a launch has said of the link stands.
                    with suppress(IntegrityError), session.begin_nested():
                        session.add_all([link, GradeCheck(context_id=lms_course.id)])

    def _add_columns(self) -> None:
        """Not before there is a grade, so that no column tells of an assignment too early."""
        columns_url = wanted_scores.where_to_add_columns(self._lms_course)
        lacking = [each for each in self._cells if each.is_news and not each.column_url]
        for assignment in dict.fromkeys(each.assignment for each in lacking):
            retry_at = self._column_retries.get(assignment.id)
            if columns_url and not (retry_at and retry_at > now()):
                self._add_column(columns_url, assignment)

    def _add_column(self, columns_url: str, assignment: Assignment) -> None:
        url, failure = None, None
        try:
            url = grade_service.find_or_add_column(
                self._service(wanted_scores.COLUMN_SCOPE),
                columns_url,
                assignment,
                [each.lms_id for each in self._links if each.assignment_id == assignment.id],
                self._taken_urls,
            )
        except CallFailedError as error:
            failure = error
        with jobs.updating(self._context, self._attempt) as (session, _):
            key = {"context_id": self._lms_course.id, "assignment_id": assignment.id}
            column = session.get(AddedColumn, key) or AddedColumn(**key, failures=0)
            column.url, column.error, column.retry_at = url, None, None
            if failure:
                column.failures, column.error = column.failures + 1, failure.message
                column.retry_at = retry_time(column.failures, is_outage=failure.is_outage)
            else:
                # The next round reads the new column, with whatever it has been told before.
                session.add(GradeCheck(context_id=self._lms_course.id))
            session.add(column)
        self._column_retries[assignment.id] = column.retry_at
        if failure and (failure.status is None or failure.retry_at):
            raise failure

    def _send_scores(self) -> None:
        due = [each for each in self._cells if each.column_url and each.is_due]
        if not due:
            return
        # Those that have failed go last, so that they hold up nobody.
        due.sort(key=lambda cell: 0 if cell.is_news or not cell.sent else cell.sent.failures)
        service = self._service(grade_service.SCORE_SCOPE)

        def post(request: _Request) -> CallFailedError | None:
            try:
                grade_service.post_score(service, request.row.column_url, request.message)
            except CallFailedError as error:
                return error
            return None

        with ThreadPoolExecutor(REQUESTS_AT_ONCE, thread_name_prefix="lms") as threads:
            for start in range(0, len(due), REQUESTS_AT_ONCE):
                with jobs.updating(self._context, self._attempt) as (session, _):
                    wave = [self._stamp(session, each) for each in due[start:][:REQUESTS_AT_ONCE]]
                outcomes = list(threads.map(post, wave))
                with jobs.updating(self._context, self._attempt) as (session, _):
                    for request, failure in zip(wave, outcomes, strict=True):
                        session.add(request.row)
                        _note_outcome(request, failure)
                self._has_succeeded |= None in outcomes
                outages = [each for each in outcomes if each and each.is_outage]
                if asked_to_wait := [each for each in outcomes if each and each.retry_at]:
                    raise asked_to_wait[0]
                if len(outages) == REQUESTS_AT_ONCE:
                    raise outages[0]
                if time.monotonic() > self._deadline:
                    return

    def _stamp(self, session: Session, cell: Cell) -> _Request:
        """Stores the request as unanswered and due, which it stays if the worker is lost."""
        timestamp, is_news = now(), cell.is_news
        if row := cell.sent:
            # Moodle compares whole seconds.
            timestamp = max(timestamp, row.timestamp + timedelta(seconds=1))
            row.in_doubt |= row.unanswered and is_news
        else:
            place = {"column_url": cell.column_url, "subject": cell.subject}
            row = cell.sent = SentScore(context_id=self._lms_course.id, **place)
        if is_news:
            row.failures, row.error, row.error_status = 0, None, None
        row.user_id, row.points, row.maximum = (
            cell.student.id,
            cell.score.points,
            cell.score.maximum,
        )
        row.timestamp, row.retry_at, row.unanswered = timestamp, now(), True
        session.add(row)
        message = grade_service.score_message(
            cell.subject, cell.score, timestamp, row.told_submitted_at
        )
        return _Request(cell, row, message)

    def record(self, session: Session, job: GradeRound) -> None:
        """Replaces the checks that led to this round by those that are still needed."""
        if (feed := _feed_of(session, job)) is None:
            return
        outage, resume_at = self._outage, now()
        if self._has_succeeded or (self._user_ids is None and not outage):
            feed.failures, feed.error = 0, None
        if outage:
            feed.failures, feed.error = feed.failures + 1, outage.message
            feed.paused_until = outage.retry_at
            resume_at = retry_time(feed.failures, is_outage=True)
        course = self._lms_course.course
        is_over = bool(course and course.archived_at and course.archived_at + AFTERCARE < now())
        own = delete(GradeCheck).filter_by(context_id=job.context_id)
        scheduled = own.where(GradeCheck.due_at.is_not(None))
        if self._user_ids is None:
            # Only a sweep puts the next one off, or a busy course would never have one.
            if self._is_sweep or feed.sweep_at is None:
                feed.sweep_at = now() + SWEEP
            if is_over:
                feed.sweep_at = None
        else:
            scheduled = scheduled.where(GradeCheck.user_id.in_(self._user_ids))
        session.execute(scheduled)
        for start in range(0, len(self._check_ids), IDS_PER_STATEMENT):
            session.execute(
                own.where(GradeCheck.id.in_(self._check_ids[start:][:IDS_PER_STATEMENT]))
            )
        session.add_all(
            GradeCheck(context_id=job.context_id, user_id=user_id, due_at=due_at)
            for user_id, due_at in self._next_checks(resume_at).items()
            if due_at <= (feed.sweep_at or now())
        )

    def _next_checks(self, resume_at: datetime) -> dict[int, datetime]:
        """By user id. `resume_at` is for what this round did not get to."""
        earliest: dict[int, datetime] = {}
        for cell in self._cells:
            if not cell.column_url:
                may_add = cell.is_news and wanted_scores.where_to_add_columns(self._lms_course)
                retry_at = self._column_retries.get(cell.assignment.id, resume_at)
                retry_at = retry_at and max(retry_at, resume_at) if may_add else None
            elif cell.is_due:
                retry_at = resume_at
            else:
                retry_at = cell.sent.retry_at if cell.sent else None
            for moment in filter(None, (retry_at, cell.changes_at)):
                earliest[cell.student.id] = min(moment, earliest.get(cell.student.id, moment))
        return earliest


def _note_outcome(request: _Request, failure: CallFailedError | None) -> None:
    row = request.row
    if failure:
        # A gateway's error does not say what became of the request.
        row.unanswered = failure.status is None or failure.status >= 500
        row.failures, row.error, row.error_status = (
            row.failures + 1,
            failure.message,
            failure.status,
        )
        row.retry_at = retry_time(row.failures, is_outage=failure.is_outage)
        # A platform may compare timestamps with its own clock.
        if failure.date and row.timestamp < failure.date < now() + LARGEST_SKEW:
            row.timestamp = failure.date
        return
    row.told_points, row.told_maximum, row.told_at = row.points, row.maximum, now()
    row.told_submitted_at = request.cell.score.submitted_at
    row.retry_at = now() + REPEAT_AFTER if row.in_doubt else None
    row.unanswered = row.in_doubt = False
    row.failures, row.error, row.error_status = 0, None, None
