"""Chooses the one hidden case that a closed assignment shows a student for a problem.

It is chosen when the student first reads the submission that counts, and is then kept. So neither
a rejudge nor an extension leads to a second one. Whether it may be shown at this moment is
decided in problems/availability.py.
"""

from sqlalchemy.orm import Session

from app.db.models import Case, Submission
from app.db.models.assignments import Assignment, RevealedCase
from app.domain.cases import Visibility
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.grading import final_grades
from app.services.problems import availability, revisions
from app.services.submissions.disclosure import FAILURES
from app.services.submissions.submission_views import SubmissionView


def reveal_if_due(context: Context, view: SubmissionView) -> bool:
    """Chooses a case of this submission if one is due. Returns whether it has."""
    if not any(case.name is None and case.verdict in FAILURES for case in view.cases):
        return False
    with context.database.read() as session:
        if not _due(context, session, view.id):
            return False
    with context.database.write() as session:
        # Two requests at once would both add it.
        session.get_one(Submission, view.id, with_for_update=True)
        session.add_all(_due(context, session, view.id))
    return True


def _due(context: Context, session: Session, submission_id: int) -> list[RevealedCase]:
    """One for each assignment that has yet to reveal a case, and in which the submission counts."""
    submission = session.get_one(Submission, submission_id)
    assignments = availability.assignments_to_reveal(
        session, submission.user_id, submission.problem_id
    )
    counted_in = [each for each in assignments if _counts(context, session, each, submission)]
    case = _first_failed_hidden_case(session, submission) if counted_in else None
    if case is None or availability.is_still_needed(session, case):
        return []
    return [
        RevealedCase(
            user_id=submission.user_id,
            problem_id=submission.problem_id,
            assignment_id=assignment.id,
            submission_id=submission.id,
            case_id=case.id,
        )
        for assignment in counted_in
    ]


def _counts(
    context: Context, session: Session, assignment: Assignment, submission: Submission
) -> bool:
    """False while an attempt that could take its place has no verdict."""
    [student] = enrolment.students_of(session, assignment.course_id, [submission.user_id])
    grade = final_grades.grade_of(context, session, assignment, student)
    cells = grade.cells if grade else []
    return any(
        cell.attempt and cell.attempt.id == submission.id and not cell.tally.pending
        for cell in cells
    )


def _first_failed_hidden_case(session: Session, submission: Submission) -> Case | None:
    """None for an interactive problem, whose files are the interactor's and not the program's."""
    judging = submission.current_judging
    if judging.revision.rules.interactive:
        return None
    today = revisions.current_visibilities(session, submission.problem_id)
    failed = (each for each in judging.outcomes if each.verdict in FAILURES)
    return next(
        (each.case for each in failed if today.get(each.case_id) is Visibility.HIDDEN), None
    )
