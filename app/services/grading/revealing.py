"""Chooses the one hidden case that a closed assignment shows a student for a problem.

It is chosen when the student first reads the submission that counts, and is then kept. So neither
a rejudge nor an extension leads to a second one. Whether it may be shown at this moment is
decided in problems/availability.py.
"""

from sqlalchemy.orm import Session

from app.db.models import Case, Submission
from app.db.models.assignments import Assignment, RevealedCase
from app.domain.cases import Visibility
from app.domain.permissions import Actor
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.grading import scores
from app.services.problems import availability, revisions
from app.services.submissions import history
from app.services.submissions.disclosure import FAILURES
from app.services.submissions.submission_views import SubmissionView


def get_submission(context: Context, actor: Actor, submission_id: int) -> SubmissionView:
    """As `history.get_submission`, once any case that is due has been revealed."""
    view = history.get_submission(context, actor, submission_id)
    if not any(case.name is None and case.verdict in FAILURES for case in view.cases):
        return view
    with context.database.read() as session:
        if not _due(session, submission_id):
            return view
    with context.database.write() as session:
        # Two requests at once would both add it.
        session.get_one(Submission, submission_id, with_for_update=True)
        session.add_all(_due(session, submission_id))
    return history.get_submission(context, actor, submission_id)


def _due(session: Session, submission_id: int) -> list[RevealedCase]:
    """One for each assignment that has yet to reveal a case, and in which the submission counts."""
    submission = session.get_one(Submission, submission_id)
    assignments = availability.assignments_to_reveal(
        session, submission.user_id, submission.problem_id
    )
    counted_in = [each for each in assignments if _counts(session, each, submission)]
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


def _counts(session: Session, assignment: Assignment, submission: Submission) -> bool:
    """False while an attempt that could take its place has no verdict."""
    members = enrolment.members(session, assignment, submission.user_id)
    own = scores.scores_of(session, assignment, members).get(submission.user_id, [])
    return any(cell.submission_id == submission.id and not cell.pending for cell in own)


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
