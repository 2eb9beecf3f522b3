"""Reading assignments. A student gets their own times and scores."""

from collections.abc import Collection, Sequence

from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.domain.errors import ForbiddenError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.submissions import SubmissionKind
from app.domain.text import printable, quoted, shown
from app.domain.wording import say
from app.services.accounts.memberships import find_course
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest
from app.services.core.versions import version_of
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.grading import assignment_warnings, final_grades, scores
from app.services.grading.assignment_views import AssignmentView, NewAssignment, SectionTimes
from app.services.grading.final_grades import Grade
from app.services.problems import availability, catalog
from app.services.submissions import attempt_limits

# The fields of `NewAssignment` that are not columns of the same name.
NOT_COLUMNS = {"problems", "sections", "accepts", "points", "manual_points", "section_times"}
COLUMNS = [name for name in NewAssignment.model_fields if name not in NOT_COLUMNS]


def list_assignments(context: Context, actor: Actor, page: PageRequest) -> Page[AssignmentView]:
    """Of the course that the request is about, in the order in which they were made."""
    with context.database.read() as session:
        listed = sorted(
            final_grades.by_due_time(session, find_course(session, actor.course)),
            key=lambda each: each.id,
        )
        views = _views(
            context, session, actor, [each for each in listed if each.id > (page.last_key or 0)]
        )
        on_page, cursor = page.cut(list(views), lambda assignment: assignment.id)
        return Page(items=[views[each] for each in on_page], next=cursor, notes=page.notes)


def get_assignment(context: Context, actor: Actor, slug: str) -> AssignmentView:
    with context.database.read() as session:
        assignment = find(session, actor, slug)
        if (view := _views(context, session, actor, [assignment]).get(assignment)) is None:
            raise missing(slug)
        if actor.may(Permission.MANAGE_ASSIGNMENTS):
            view.warnings = shown(assignment_warnings.of(session, assignment), actor.language)
        return view


def find(session: Session, actor: Actor, slug: str, *, to_change: bool = False) -> Assignment:
    """In the course that the request is about. `to_change` is as for `find_course`."""
    course = find_course(session, actor.course, to_change=to_change)
    assignment = session.scalar(
        enrolment.WITH_PARTS.filter_by(course_id=course.id, slug=printable(slug))
    )
    if assignment is None or not actor.restrictions.allows_assignment(assignment.id):
        raise missing(slug)
    return assignment


def find_readable(
    session: Session, actor: Actor, slug: str, *, to_change: bool = False
) -> Assignment:
    """As `find`, for staff who will be shown its problems: an assistant sees no unopened exam."""
    assignment = find(session, actor, slug, to_change=to_change)
    if is_withheld(actor, assignment) or not all(
        availability.may_see(session, actor, entry.problem_id) for entry in assignment.problems
    ):
        cause = say("The problems of {slug} are unseen until it opens, also for assistants.")
        raise ForbiddenError("not-open-yet", cause, slug=assignment.slug)
    return assignment


def settings_of(assignment: Assignment) -> dict[str, object]:
    """All that an edit can change, as the fields of `NewAssignment`."""
    accepted = {
        SubmissionKind.SOURCE: assignment.accepts_source,
        SubmissionKind.ANSWERS: assignment.accepts_answers,
    }
    entries = {entry.problem.slug: entry for entry in assignment.problems}
    return {name: getattr(assignment, name) for name in COLUMNS} | {
        "problems": list(entries),
        "allowed_networks": assignment.allowed_networks or [],
        "points": {slug: float(entry.points) for slug, entry in entries.items()},
        "manual_points": {
            slug: float(entry.manual_points)
            for slug, entry in entries.items()
            if entry.manual_points
        },
        "sections": sorted(each.section for each in assignment.sections),
        "accepts": [kind for kind, counts in accepted.items() if counts],
        "section_times": {
            each.section: SectionTimes(
                due_at=each.due_at, closes_at=each.closes_at if each.own_closing else None
            )
            for each in assignment.section_deadlines
        },
    }


def version(assignment: Assignment) -> str:
    return version_of(settings_of(assignment))


def missing(slug: str) -> NotFoundError:
    return NotFoundError("no-assignment", "There is no assignment {slug}.", slug=quoted(slug))


def _views(
    context: Context, session: Session, actor: Actor, listed: Sequence[Assignment]
) -> dict[Assignment, AssignmentView]:
    """Of those of one course's assignments that the caller may see."""
    listed = [each for each in listed if actor.restrictions.allows_assignment(each.id)]
    if not listed:
        return {}
    course, views = listed[0].course, {}
    assigned = {entry.problem_id for assignment in listed for entry in assignment.problems}
    visible = availability.visible_among(session, actor, assigned)
    if actor.may(Permission.VIEW_ALL_ASSIGNMENTS):
        students = enrolment.students_in_reach(session, actor, course.id)
        for assignment in listed:
            view = views[assignment] = _view(actor, assignment, visible, None)
            view.students = len(enrolment.members_among(session, assignment, students))
            view.revealed_to = len({each.user_id for each in assignment.revealed_cases})
            view.version = version(assignment) if actor.may(Permission.MANAGE_ASSIGNMENTS) else None
    elif own := enrolment.students_of(session, course.id, [actor.id]):
        grades = final_grades.grades_of(context, session, course, own, listed, as_student=True)[
            actor.id
        ].grades
        for assignment in listed:
            if (grade := grades.get(assignment)) and not (
                grade.member.moved and grade.counts_elsewhere
            ):
                views[assignment] = _view(actor, assignment, visible, grade)
                _add_sitting(session, actor, views[assignment], grade)
    return views


def _add_sitting(session: Session, actor: Actor, view: AssignmentView, grade: Grade) -> None:
    """How the student stands in an exam."""
    assignment, member, moment = grade.assignment, grade.member, now()
    extension = member.user.extensions.get(assignment.id)
    view.extra_minutes = extension.minutes if extension else 0
    view.can_start = member.has_yet_to_start and member.window.holds(moment)
    if member.sitting:
        view.started_at, view.handed_in_at = member.sitting.started_at, member.sitting.handed_in_at
    if assignment.is_exam and member.counted.holds(moment):
        view.seconds_left = (member.window.closes_at - moment).total_seconds()
    if refusal := actor.restrictions.barred.get(assignment.id):
        [view.barred] = shown([refusal.message], actor.language)
    problem_ids = {cell.slug: cell.problem_id for cell in grade.cells}
    for score in view.scores or ():
        score.attempts_left = attempt_limits.left(
            session, assignment, member, problem_ids[score.problem]
        )


def is_kept_from(actor: Actor, assignment: Assignment, member: Member) -> bool:
    """Whether the student must not learn its text or which problems it has, even public ones."""
    if assignment.id in actor.restrictions.barred:
        return True
    if member.has_begun(now()):
        return not availability.gives_problems(assignment, member)
    is_missed = now() > member.window.closes_at
    return assignment.hide_problems and not is_missed


def is_withheld(actor: Actor, assignment: Assignment) -> bool:
    """Whether its problems are unseen even for this member of staff."""
    is_unopened = assignment.hide_problems and now() < assignment.opens_at
    return is_unopened and not actor.may(Permission.VIEW_UNOPENED)


def _view(
    actor: Actor, assignment: Assignment, visible: Collection[int], grade: Grade | None
) -> AssignmentView:
    """`grade` is the caller's, if a student."""
    window = grade.member.window if grade else assignment.window
    is_kept = is_withheld(actor, assignment) or bool(
        grade and is_kept_from(actor, assignment, grade.member)
    )
    entries = [] if is_kept else assignment.problems
    entries = [entry for entry in entries if entry.problem_id in visible]
    titles = {
        entry.problem.slug: catalog.title_of(entry.problem, actor.language) for entry in entries
    }
    has_begun = grade.member.has_begun(now()) if grade else now() >= assignment.opens_at
    is_whole = len(entries) == len(assignment.problems) or (has_begun and not is_kept)
    fields = settings_of(assignment) | vars(window)
    fields |= {
        "text": assignment.text if is_whole else "",
        "problems": list(titles),
        "points": {entry.problem.slug: entry.points for entry in entries},
        "manual_points": {
            entry.problem.slug: entry.manual_points for entry in entries if entry.manual_points
        },
        "max_total": scores.total_of(
            entry.points + entry.manual_points for entry in assignment.problems
        ),
    }
    if grade:
        fields |= {
            "section_times": {},
            "scores": [
                grade.view(cell, for_staff=False) for cell in grade.cells if cell.slug in titles
            ],
            "total": None if grade.is_withheld else grade.total,
            "max_total": grade.max_total,
            "late_days_spent": grade.late_days_spent,
        }
    return AssignmentView(
        **fields,
        course=assignment.course.slug,
        problem_titles=titles,
        is_exam=assignment.is_exam,
        problem_count=len(assignment.problems),
        extended=bool(grade and grade.member.extended),
        state=window.state(now()),
    )
