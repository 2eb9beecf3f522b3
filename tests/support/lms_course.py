"""A `Term` that is linked to an LMS's course, with no launch and no worker.

The links are written as a launch would write them. The test runs the rounds of sending itself.
"""

import itertools
from contextlib import closing, contextmanager

from sqlalchemy import select, update

from app.db.database import open_engine
from app.db.models import User
from app.db.models.assignments import Assignment
from app.db.models.lti import LtiContext, LtiPlatform, LtiResourceLink
from app.db.models.lti_grades import GradeRound
from app.jobs.queue import Job, JobKind, JobQueue
from app.judge.machine import UNEXAMINED
from app.services.accounts.memberships import find_course
from app.services.accounts.users import OPERATOR
from app.services.core import grade_changes
from app.services.core.context import Context
from app.services.lms import grade_schedule, platforms
from app.settings import Settings
from app.worker.attempts import run_job
from app.worker.handlers import all_handlers
from tests.support.api import all_items
from tests.support.lti_platform import AGS_SCOPE, Platform
from tests.support.term import ok

_numbers = itertools.count(1)


class LmsCourse:
    def __init__(self, term, lms, context, platform_id, name="algorithms"):
        self.term, self.lms, self.context, self.name = term, lms, context, name
        self.platform_id = platform_id
        with term.database.write() as session:
            row = LtiContext(
                platform_id=platform_id,
                deployment_id=lms.deployment_id,
                lms_id=name,
                title=name.title(),
                course_id=find_course(session, term.slug).id,
                memberships_url=f"{lms.url}/courses/{name}/members",
                line_items_url=f"{lms.url}/courses/{name}/line_items",
                grade_scopes=[AGS_SCOPE + "score", AGS_SCOPE + "lineitem"],
            )
            session.add(row)
        self.id, self.course_id = row.id, row.course_id

    def another(self, name):
        """Another course of the same LMS, linked to the same term."""
        return LmsCourse(self.term, self.lms, self.context, self.platform_id, name)

    def change(self, **columns):
        with self.term.database.write() as session:
            session.execute(update(LtiContext).filter_by(id=self.id).values(**columns))

    def change_platform(self, **columns):
        with self.term.database.write() as session:
            session.execute(update(LtiPlatform).filter_by(id=self.platform_id).values(**columns))

    def sync(self, dry_run=False, **body):
        return self.term.admin.post(f"{self.term.path}/lms/roster?dry_run={dry_run}", json=body)

    def students(self, count, *sections):
        """In both courses. The LMS's id of each is their user name."""
        people = [self.term.member(*sections) for _ in range(count)]
        for each in people:
            self.lms.enrol(each.username, course=self.name)
        ok(self.sync())
        return people

    def link(self, path, graded=True):
        """To the assignment at `path`. Returns the id of its column."""
        link = self.lms.add_link(course=self.name, graded=graded)
        url = self.lms.line_items[link.line_item]["id"] if graded else None
        slug = path.rpartition("/")[2]
        with self.term.database.write() as session:
            found = select(Assignment.id).filter_by(course_id=self.course_id, slug=slug)
            details = {"wanted": slug, "assignment_id": session.scalar(found), "line_item_url": url}
            session.add(LtiResourceLink(context_id=self.id, lms_id=link.id, **details))
            grade_changes.note(session, course_id=self.course_id)
        return link.line_item

    def send(self, student, problem, score):
        """`Term.send`, and the note that a verdict makes."""
        submission_id = self.term.send(student, problem, score)
        with self.term.database.write() as session:
            user_id = session.scalar(select(User.id).filter_by(username=student.username))
            grade_changes.note(session, user_id=user_id)
        return submission_id

    def queued_rounds(self):
        grade_schedule.queue_due_rounds(self.context)
        with self.term.database.read() as session:
            ids = session.scalars(select(GradeRound.id).where(GradeRound.is_unfinished()))
            return [Job(JobKind.RETURN_GRADES, each) for each in ids]

    def deliver(self):
        """Runs rounds until none is due. Returns how many scores were posted."""
        before = len(self.lms.requests["scores"])
        handler = all_handlers(self.context, None, None, None)[JobKind.RETURN_GRADES]
        for _ in range(20):
            if not (due := self.queued_rounds()):
                return len(self.lms.requests["scores"]) - before
            for job in due:
                run_job(self.context, handler, job)
        raise AssertionError("The rounds never end.")

    def report(self, path):
        return {each["user"]: each for each in all_items(self.term.admin, f"{path}/lms-grades")}


@contextmanager
def linked_course(term):
    """The platform is turned off afterwards, so that no later test sends to it."""
    server = term.server
    settings = Settings(data_dir=server.data_dir, database_url=server.settings["database_url"])
    with (
        Platform(server, client_id=f"tool-{next(_numbers)}") as lms,
        closing(JobQueue(open_engine(term.database.url, durable=False))) as queue,
    ):
        new = platforms.NewPlatform(**lms.registration, match_claim="sub")
        platform_id = platforms.register(term.database, OPERATOR, new).id
        context = Context(settings, term.database, queue, UNEXAMINED, {})
        course = LmsCourse(term, lms, context, platform_id)
        try:
            yield course
        finally:
            course.change_platform(enabled=False)
