"""Making, changing and deleting assignments."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from sqlalchemy import delete, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.models.announcements import Announcement, Question
from app.db.models.assignments import (
    Assignment,
    AssignmentProblem,
    AssignmentSection,
    ExamVisit,
    Extension,
    RevealStep,
    SectionDeadline,
    Sitting,
)
from app.db.models.courses import Course
from app.db.models.marks import Comment, Excusal, Mark, RegradeRequest
from app.domain.deadlines import later
from app.domain.errors import ConflictError, InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.submissions import SubmissionKind
from app.domain.text import quoted
from app.domain.wording import say
from app.languages.catalog import language_named
from app.services.accounts.memberships import find_course
from app.services.core import audit, news_marks
from app.services.core.context import Context
from app.services.core.names import checked_slug, one_line, paragraphs
from app.services.core.versions import require_unchanged
from app.services.grading import assignments
from app.services.grading.assignment_views import (
    REMOVABLE,
    AssignmentChange,
    AssignmentView,
    NewAssignment,
    SectionTimes,
)
from app.services.grading.score_queries import FULL_MARKS
from app.services.grading.scoreboards import freezes
from app.services.problems import availability, personal_maps


def create_assignment(context: Context, actor: Actor, new: NewAssignment) -> AssignmentView:
    actor.require(Permission.MANAGE_ASSIGNMENTS)
    with context.database.write() as session:
        add(context, session, actor, find_course(session, actor.course, to_change=True), new)
    return assignments.get_assignment(context, actor, new.slug)


def add(
    context: Context, session: Session, actor: Actor, course: Course, new: NewAssignment
) -> None:
    assignment = Assignment(course_id=course.id, slug=checked_slug(new.slug), closes_at=new.due_at)
    _apply(context, session, actor, assignment, new)
    session.add(assignment)
    try:
        session.flush()
    except IntegrityError as error:
        cause = say("There is an assignment {slug} already.")
        raise ConflictError("slug-taken", cause, slug=new.slug) from error
    record(
        session, actor, "assignment.created", assignment, None, assignments.settings_of(assignment)
    )
    personal_maps.schedule(context, session, assignment)


def change_assignment(
    context: Context, actor: Actor, slug: str, change: AssignmentChange
) -> AssignmentView:
    """Scores follow at once, also for submissions that were made before."""
    actor.require(Permission.MANAGE_ASSIGNMENTS)
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        require_unchanged(change.version, assignments.version(assignment))
        before = assignments.settings_of(assignment)
        if change.opens_at:
            _check_starts(session, assignment, change.opens_at)
        with freezes.kept_frozen(session, assignment), session.no_autoflush:
            # One that takes no late work goes on closing when it is due.
            if change.due_at and assignment.closes_at == assignment.due_at:
                assignment.closes_at = change.due_at
            _apply(context, session, actor, assignment, change)
        record(
            session,
            actor,
            "assignment.changed",
            assignment,
            before,
            assignments.settings_of(assignment),
        )
        personal_maps.schedule(context, session, assignment)
        news_marks.renew(session, news_marks.of_assignment(assignment.id))
    return assignments.get_assignment(context, actor, slug)


def delete_assignment(context: Context, actor: Actor, slug: str) -> None:
    """With its extensions, marks, and all that was written about it. Submissions stay."""
    actor.require(Permission.MANAGE_ASSIGNMENTS)
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        record(
            session,
            actor,
            "assignment.deleted",
            assignment,
            assignments.settings_of(assignment),
            None,
        )
        for table in (
            Question,
            Announcement,
            Mark,
            Excusal,
            Comment,
            RegradeRequest,
            Sitting,
            ExamVisit,
            RevealStep,
        ):
            session.execute(delete(table).filter_by(assignment_id=assignment.id))
        session.delete(assignment)


def record(
    session: Session,
    actor: Actor,
    action: str,
    assignment: Assignment,
    before: audit.State | None,
    after: audit.State | None,
    **about: Any,
) -> None:
    """Adds an audit entry about the assignment."""
    audit.record(
        session,
        actor,
        action,
        before,
        after,
        course_id=assignment.course_id,
        assignment=assignment.slug,
        **about,
    )


def _apply(
    context: Context,
    session: Session,
    actor: Actor,
    assignment: Assignment,
    given: NewAssignment | AssignmentChange,
) -> None:
    for name, value in given.model_dump(
        include=set(assignments.COLUMNS), exclude_none=True
    ).items():
        setattr(assignment, name, value)
    for name in given.model_fields_set.intersection(REMOVABLE):
        setattr(assignment, name, getattr(given, name))
    assignment.allowed_networks = list(dict.fromkeys(assignment.allowed_networks or ())) or None
    assignment.title, assignment.category = (
        one_line(assignment.title),
        one_line(assignment.category),
    )
    assignment.text = paragraphs(assignment.text)
    if given.languages is not None:
        assignment.languages = sorted(set(map(_language, given.languages)))
    if given.problems is not None:
        _set_problems(session, actor, assignment, given.problems)
    for field, usual in (("points", FULL_MARKS), ("manual_points", 0)):
        if (amounts := getattr(given, field)) is not None:
            _set_amounts(assignment, field, amounts, usual)
    if given.sections is not None:
        names = set(map(one_line, given.sections))
        assignment.sections = [AssignmentSection(section=name) for name in names]
    if given.accepts is not None:
        assignment.accepts_source = SubmissionKind.SOURCE in given.accepts
        assignment.accepts_answers = SubmissionKind.ANSWERS in given.accepts
    _check(context, assignment)
    _require_approval(session, actor, assignment)
    _set_deadlines(assignment, given.section_times)
    for extension in assignment.extensions:
        set_extra_until(assignment, extension)


def _check_starts(session: Session, assignment: Assignment, opens_at: datetime) -> None:
    """A start before the opening is void. Only moving the whole exam can mean that."""
    if not assignment.duration_minutes or opens_at > assignment.closes_at:
        return
    voided = select(func.count(Sitting.user_id.distinct())).where(
        Sitting.assignment_id == assignment.id,
        Sitting.started_at >= assignment.opens_at,
        Sitting.started_at < opens_at,
    )
    if count := session.scalar(voided):
        cause = say(
            "Students who started before the new opening time would lose their start and their "
            "work: {count}. Keep the opening time, or move it past the old closing time to hold "
            "the exam anew."
        )
        raise ConflictError("already-started", cause, count=count)


def _require_approval(session: Session, actor: Actor, assignment: Assignment) -> None:
    """For the settings that reach other courses through a shared problem."""
    reaches = assignment.hide_problems or assignment.hide_until_release
    if not (reaches or assignment.reveal_failed_case) or actor.may(Permission.ADD_COURSES):
        return
    course = session.get_one(Course, assignment.course_id)
    shared = [each.problem for each in assignment.problems if each.problem.course_id != course.id]
    if shared and not course.approved:
        cause = say(
            "Other courses share {slug}. Until an administrator approves this course, it can "
            "neither hide that problem nor reveal its cases."
        )
        raise ConflictError("course-unapproved", cause, slug=shared[0].slug)


def set_extra_until(assignment: Assignment, extension: Extension) -> None:
    usual = [assignment.closes_at, *(each.closes_at for each in assignment.section_deadlines)]
    last = max(extension.closes_at, *usual)
    extra = timedelta(minutes=extension.extra_minutes)
    extension.extra_until = later(last, extra) if extra else None


def _language(name: str) -> str:
    if (known := language_named(name)) is None:
        raise InvalidInputError(
            "language-unknown", "There is no language {name}.", name=quoted(name)
        )
    return known.id


def _set_problems(
    session: Session, actor: Actor, assignment: Assignment, slugs: Sequence[str]
) -> None:
    """One that stays keeps its points."""
    [(commonest, times)] = Counter(slugs).most_common(1)
    if times > 1:
        cause = say("`problems` names {slug} more than once.")
        raise InvalidInputError("problem-repeated", cause, slug=quoted(commonest))
    try:
        problems = [availability.visible_problem(session, actor, slug) for slug in slugs]
    except NotFoundError as error:
        raise InvalidInputError(error.code, error.message) from error
    kept = {entry.problem_id: entry for entry in assignment.problems}
    for each in problems:
        if (
            each.course_id
            and each.id not in kept
            and not actor.may(Permission.VIEW_HIDDEN_PROBLEMS, each.id)
        ):
            cause = say("{slug} belongs to another course. An administrator can assign it here.")
            raise InvalidInputError("problem-foreign", cause, slug=each.slug)
    assignment.problems = [
        kept.get(each.id)
        or AssignmentProblem(problem_id=each.id, problem=each, points=FULL_MARKS, manual_points=0)
        for each in problems
    ]
    for position, entry in enumerate(assignment.problems):
        entry.position = position


def _set_amounts(
    assignment: Assignment, field: str, amounts: Mapping[str, float], usual: float
) -> None:
    entries = {entry.problem.slug: entry for entry in assignment.problems}
    if strays := amounts.keys() - entries.keys():
        cause = say("`{field}` names {slug}, which is not one of the assignment's problems.")
        raise InvalidInputError("no-problem", cause, field=field, slug=quoted(min(strays)))
    for slug, entry in entries.items():
        setattr(entry, field, amounts.get(slug, usual))


def _set_deadlines(assignment: Assignment, given: Mapping[str, SectionTimes] | None) -> None:
    """A section that is taken off the assignment loses its own times."""
    audience = {each.section for each in assignment.sections}
    if given is not None:
        times = {one_line(name): own for name, own in given.items()}
        if strays := [name for name in times if not name or (audience and name not in audience)]:
            cause = say(
                "The section {name} has times of its own, but the assignment is not for it."
            )
            raise InvalidInputError("no-section", cause, name=quoted(strays[0]))
        assignment.section_deadlines = [
            SectionDeadline(
                section=name,
                due_at=own.due_at,
                closes_at=own.closes_at,
                own_closing=bool(own.closes_at),
            )
            for name, own in sorted(times.items())
        ]
    elif audience:
        assignment.section_deadlines = [
            each for each in assignment.section_deadlines if each.section in audience
        ]
    for own in assignment.section_deadlines:
        if not own.own_closing:
            own.closes_at = later(own.due_at, assignment.closes_at - assignment.due_at)
        if not assignment.opens_at <= own.due_at <= own.closes_at:
            cause = say(
                "The section {name} cannot be due before it opens, or close before it is due."
            )
            raise InvalidInputError("time-order", cause, name=quoted(own.section))


def _check(context: Context, assignment: Assignment) -> None:
    if not assignment.title:
        raise InvalidInputError("title-empty", "An assignment's title cannot be empty.")
    if any(not each.section for each in assignment.sections):
        cause = say("A section's name cannot be empty. For every student, list none.")
        raise InvalidInputError("section-empty", cause)
    times = list(vars(assignment.window).items())
    for (first, earlier), (second, following) in pairwise(times):
        if following < earlier:
            raise InvalidInputError(
                "time-order",
                "`{second}` ({later}) is before `{first}` ({earlier}).",
                second=second,
                later=following.isoformat(),
                first=first,
                earlier=earlier.isoformat(),
            )
    if assignment.personal_maps:
        for entry in assignment.problems:
            personal_maps.generator_of(context, entry.problem)
