"""Finds an assignment's settings that do nothing, or that are unlikely to be meant."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Submission
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.marks import Mark
from app.domain.deadlines import DAY
from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.services.courses import enrolment
from app.services.courses.enrolment import Student
from app.services.problems import revisions


def of(session: Session, assignment: Assignment) -> Iterator[Wording]:
    schedule = assignment.schedule
    windows = [schedule.window, *schedule.section_windows.values()]
    if assignment.late_penalty_percent_per_day and all(
        each.closes_at == each.due_at for each in windows
    ):
        yield say("The penalty does nothing: it closes when it is due, so no late work counts.")
    students = enrolment.students_of(session, assignment.course_id)
    filled = {name for student in students for _, sections in student.history for name in sections}
    for name in (
        sorted((schedule.audience | schedule.section_windows.keys()) - filled) if students else ()
    ):
        yield say("No student is in the section {name}.", name=quoted(name))
    if assignment.languages and not assignment.accepts_source:
        yield say("The languages do nothing: only answers count.")
    if assignment.weight and not any(
        each.points or each.manual_points for each in assignment.problems
    ):
        yield say("The weight does nothing: no problem has points.")
    if assignment.freeze_minutes and not assignment.scoreboard:
        yield say("The freeze does nothing: there is no scoreboard.")
    yield from _of_exam(session, assignment, students)
    for entry in assignment.problems:
        yield from _of_problem(session, assignment, entry, [each.id for each in students])


def _of_exam(
    session: Session, assignment: Assignment, students: list[Student]
) -> Iterator[Wording]:
    minutes, problem_ids = (
        assignment.duration_minutes,
        [it.problem_id for it in assignment.problems],
    )
    is_unseen = assignment.hide_problems or all(it.problem.hidden for it in assignment.problems)
    if minutes and not is_unseen:
        yield say("Students can read and try the problems before they start their clock.")
    if minutes and timedelta(minutes=minutes) > assignment.closes_at - assignment.opens_at:
        yield say("Nobody gets the whole {count} minutes: it closes before that.", count=minutes)
    if assignment.lock_down and not minutes and assignment.closes_at - assignment.opens_at > DAY:
        yield say("Students are locked out of all their other work for as long as it is open.")
    if assignment.is_exam and assignment.explanations and not assignment.withhold_results:
        yield say("Students get hints and counterexamples during this exam.")
    if minutes:
        members = enrolment.members_among(session, assignment, students)
        unstarted = select(Submission.id).where(
            Submission.user_id.in_(each.user.id for each in members if each.has_yet_to_start),
            Submission.problem_id.in_(problem_ids),
            Submission.created_at.between(assignment.opens_at, assignment.closes_at),
        )
        if session.scalar(unstarted.limit(1)):
            yield say(
                "Some students have submitted without starting their clock. That does not count."
            )


def _of_problem(
    session: Session, assignment: Assignment, entry: AssignmentProblem, user_ids: list[int]
) -> Iterator[Wording]:
    slug = entry.problem.slug
    if assignment.hide_problems and now() < assignment.opens_at:
        opened = select(Assignment.slug).filter_by(course_id=assignment.course_id)
        opened = opened.where(enrolment.has_problem(entry.problem_id), Assignment.opens_at <= now())
        tried = select(Submission.id).where(
            Submission.problem_id == entry.problem_id, Submission.user_id.in_(user_ids)
        )
        if other := session.scalar(opened.limit(1)):
            yield say(
                "Hiding {slug} does nothing for students who already have it through {other}.",
                slug=slug,
                other=other,
            )
        elif session.scalar(tried.limit(1)):
            yield say("Students have already seen {slug} and submitted to it.", slug=slug)
    elif (
        assignment.hide_problems
        and assignment.opens_at <= assignment.created_at
        and not entry.problem.hidden
        and not assignment.is_exam
    ):
        yield say("Hiding {slug} does nothing: the assignment is open already.", slug=slug)
    taken = revisions.current_revision(session, entry.problem_id).rules.languages
    if assignment.languages and taken is not None and not set(taken) & set(assignment.languages):
        yield say("{slug} takes none of the languages that count.", slug=slug)
    marks = select(Mark.user_id).filter_by(assignment_id=assignment.id, problem_id=entry.problem_id)
    is_above = (Mark.override > entry.points + entry.manual_points) | (
        Mark.manual_points > entry.manual_points
    )
    if session.scalar(marks.where(is_above).limit(1)):
        yield say(
            "{slug} is now worth less than some students were given. Overrides stand, and "
            "manual points are cut to the maximum.",
            slug=slug,
        )
