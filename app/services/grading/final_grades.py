"""The one function that gives final grades, to pages, files and the API: `grades_of`.

For each student it takes these steps, in this order:

1. Of each problem, the best attempt after the penalty counts. Manual points are added to it. An
   override takes the place of both, and an excused problem is left out.
2. A problem that two counterparts have (counterparts.py) counts in one: where a grader has
   decided, or else where it earns the larger share.
3. Late attempts spend free late days in the order in which they came. Each spends the fewest that
   give its assignment's best total, so a later one never takes days from an earlier one.
4. An assignment with a weight is scaled to it.
5. In each category, the course drops the lowest shares among those that have opened, but not all.
   Counterparts are dropped as one.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.courses import Course
from app.db.models.marks import Excusal, Mark
from app.domain.deadlines import LAST_MOMENT
from app.services.core.context import Context
from app.services.core.versions import version_of
from app.services.courses import courses, enrolment
from app.services.courses.enrolment import Member, Student
from app.services.grading import scores
from app.services.grading.assignment_views import UNMARKED, ScoreView
from app.services.grading.counterparts import Counterparts, standing
from app.services.grading.scores import Attempt, Pricing, Tally

# The latest first, so that the earliest has the last word.
_WITHHOLDING = enrolment.WITH_PARTS.where(
    Assignment.withhold_results,
    Assignment.awaits_release,
    Assignment.opens_at <= bindparam("now"),
    Assignment.problems.any(AssignmentProblem.problem_id.in_(bindparam("problem_ids"))),
).order_by(Assignment.opens_at.desc())


@dataclass(slots=True)
class Cell:
    """One student's one problem."""

    problem_id: int
    slug: str
    worth: float
    most_manual: float
    tally: Tally
    mark: Mark | None
    excused: bool
    manual_points: float | None
    # An exam keeps it from the student, for whom it is then empty.
    withheld: bool = False
    attempt: Attempt | None = None
    automatic: float = 0
    counts_in: Assignment | None = None

    @property
    def override(self) -> float | None:
        return self.mark.override if self.mark else None

    @property
    def is_decided(self) -> bool:
        return self.excused or self.override is not None

    @property
    def counts(self) -> bool:
        return not (self.excused or self.counts_in)

    @property
    def maximum(self) -> float:
        return round(self.worth + self.most_manual, 2)

    @property
    def score(self) -> float:
        return self.earned if self.counts else 0

    @property
    def earned(self) -> float:
        """Whether or not it counts here."""
        if self.override is not None:
            return self.override
        return round(self.automatic + min(self.manual_points or 0, self.most_manual), 2)


@dataclass
class Grade:
    """One student's one assignment."""

    assignment: Assignment
    member: Member
    pricing: Pricing
    cells: list[Cell]
    excusal: Excusal | None
    late_days_spent: int = 0
    dropped: bool = False

    @cached_property
    def total(self) -> float:
        return scores.total_of(cell.score for cell in self.cells)

    @cached_property
    def max_total(self) -> float:
        return scores.total_of(cell.maximum for cell in self.cells if cell.counts)

    @property
    def counts_elsewhere(self) -> bool:
        return all(cell.counts_in for cell in self.cells)

    @property
    def is_withheld(self) -> bool:
        """If so, its total is not the student's grade, and must not be shown or sent as one."""
        return any(cell.withheld for cell in self.cells)

    def weighted(self, points: float) -> float:
        """What these points are in the course's total."""
        weight, full = self.assignment.weight, sum(cell.maximum for cell in self.cells)
        return points if weight is None else round(points * weight / full, 2) if full else 0

    def settle(self, free_days: int, until: datetime | None = None) -> float:
        """Chooses each cell's attempt, among those up to `until` if given. Returns the total."""
        for cell in self.cells:
            rivals = cell.tally.rivals
            rivals = [each for each in rivals if each.created_at <= until] if until else rivals
            cell.attempt, cell.automatic = self.pricing.best(rivals, free_days), 0
            if attempt := cell.attempt:
                earned = self.pricing.points(
                    cell.worth, attempt.score, attempt.late_days - free_days
                )
                cell.automatic = round(earned, 2)
        return scores.total_of(cell.score for cell in self.cells)

    def cell_of(self, problem_id: int) -> Cell:
        return next(cell for cell in self.cells if cell.problem_id == problem_id)

    def view(self, cell: Cell, *, for_staff: bool) -> ScoreView:
        attempt, mark = cell.attempt, cell.mark
        shown = ScoreView(
            problem=cell.slug,
            score=cell.score,
            max_score=cell.maximum,
            automatic_score=cell.automatic,
            attempts=cell.tally.attempts,
            pending=cell.tally.pending,
            judge_errors=cell.tally.judge_errors,
            manual_points=cell.manual_points,
            overridden=cell.override is not None,
            excused=cell.excused,
            withheld=cell.withheld,
            counts_in=cell.counts_in.slug if cell.counts_in else None,
        )
        if attempt:
            shown.raw_score = round(self.pricing.points(cell.worth, attempt.score), 2)
            shown.submission_id, shown.submitted_at = attempt.id, attempt.created_at
            shown.late_days = attempt.late_days
            # An archived course is never rejudged, so the flag would only nag.
            shown.older_revision = attempt.older_revision and not self.assignment.course.archived_at
        if for_staff:
            shown.graded = bool(attempt and mark and mark.graded_submission_id == attempt.id)
            shown.reason = self.excusal.reason if self.excusal else mark.reason if mark else ""
            shown.version = mark_version(mark)
        return shown


@dataclass
class Transcript:
    """One student's course."""

    student: Student
    late_days_left: int
    # In the order in which the assignments are due.
    grades: dict[Assignment, Grade] = field(default_factory=dict)


def grades_of(
    context: Context,
    session: Session,
    course: Course,
    students: Sequence[Student],
    only: Collection[Assignment] | None = None,
    *,
    as_student: bool = False,
) -> dict[int, Transcript]:
    """By user id. `as_student` leaves out the manual points and results that are not released.

    With `only`, just those assignments are sure to be there, and none is dropped.
    """
    assignments = by_due_time(session, course)
    counterparts = Counterparts(assignments)
    if only is not None and not (course.late_days and any(map(spends_late_days, only))):
        needed = {*only, *(other for each in only for other, _ in counterparts.of(each))}
        assignments = [each for each in assignments if each in needed]
    transcripts = {student.id: Transcript(student, course.late_days) for student in students}
    marks, excusals = _marks(session, assignments, list(transcripts))
    withheld = withheld_since(session, assignments, list(transcripts)) if as_student else {}
    for assignment in assignments:
        members = enrolment.members_among(session, assignment, students)
        pricing = Pricing.of(assignment, courses.clock_of(context, course))
        tallies = scores.tallies_of(session, assignment, members, pricing.clock)
        entries = [
            (each.problem_id, each.problem.slug, each.points, each.manual_points)
            for each in assignment.problems
        ]
        assignment_id, is_shown = assignment.id, assignment.feedback_released or not as_student
        for member in members:
            user_id, cells = member.user.id, []
            excusal = excusals.get((assignment_id, user_id))
            for entry in entries:
                mark = marks.get((assignment_id, user_id, entry[0]))
                excused = bool(excusal or (mark and mark.excused))
                manual = mark.manual_points if mark and is_shown else None
                cell = Cell(*entry, tallies[user_id, entry[0]], mark, excused, manual)
                if withheld.get((user_id, entry[0]), LAST_MOMENT) <= member.window.closes_at:
                    cell = Cell(*entry, cell.tally._replace(rivals=[]), None, excused, None, True)
                cells.append(cell)
            grade = transcripts[user_id].grades[assignment] = Grade(
                assignment, member, pricing, cells, excusal
            )
            grade.settle(free_days=0)
    for transcript in transcripts.values():
        if _count_once(transcript, counterparts) and course.late_days:
            # Which counterpart is better depends on the days, and the days on which one counts.
            for grade in transcript.grades.values():
                grade.settle(course.late_days if spends_late_days(grade.assignment) else 0)
            _count_once(transcript, counterparts)
            _spend_late_days(transcript, course.late_days)
            _count_once(transcript, counterparts)
        _spend_late_days(transcript, course.late_days)
        if only is None:
            _drop_lowest(transcript, course)
    return transcripts


def grade_of(
    context: Context,
    session: Session,
    assignment: Assignment,
    student: Student,
    *,
    as_student: bool = False,
) -> Grade | None:
    """None if the student does not have the assignment."""
    found = grades_of(
        context, session, assignment.course, [student], [assignment], as_student=as_student
    )
    return found[student.id].grades.get(assignment)


def by_due_time(session: Session, course: Course) -> Sequence[Assignment]:
    query = enrolment.WITH_PARTS.filter_by(course_id=course.id)
    return session.scalars(query.order_by(Assignment.due_at, Assignment.id)).all()


def spends_late_days(assignment: Assignment) -> bool:
    return assignment.uses_late_days and assignment.late_penalty_percent_per_day > 0


def mark_version(mark: Mark | None) -> str:
    return (
        version_of(mark.override, mark.excused, mark.reason, mark.manual_points)
        if mark
        else UNMARKED
    )


def withheld_since(
    session: Session, assignments: Sequence[Assignment], user_ids: list[int]
) -> dict[scores.Place, datetime]:
    """From when an exam withholds a student's results on a problem. It may be another course's."""
    problem_ids = [entry.problem_id for each in assignments for entry in each.problems]
    since: dict[scores.Place, datetime] = {}
    for exam in session.scalars(_WITHHOLDING, {"problem_ids": problem_ids, "now": now()}).all():
        students = enrolment.students_of(session, exam.course_id, user_ids)
        for member in enrolment.members_among(session, exam, students):
            since |= {(member.user.id, each.problem_id): exam.opens_at for each in exam.problems}
    return since


def _marks(
    session: Session, assignments: Sequence[Assignment], user_ids: list[int]
) -> tuple[dict[tuple[int, int, int], Mark], dict[tuple[int, int], Excusal]]:
    ids = [each.id for each in assignments]
    marks = select(Mark).where(Mark.assignment_id.in_(ids), Mark.user_id.in_(user_ids))
    excusals = select(Excusal).where(Excusal.assignment_id.in_(ids), Excusal.user_id.in_(user_ids))
    return (
        {
            (each.assignment_id, each.user_id, each.problem_id): each
            for each in session.scalars(marks)
        },
        {(each.assignment_id, each.user_id): each for each in session.scalars(excusals)},
    )


def _count_once(transcript: Transcript, counterparts: Counterparts) -> bool:
    """Returns whether the student has any counterparts."""

    def claim(grade: Grade, problem_id: int) -> tuple[object, ...]:
        cell = grade.cell_of(problem_id)
        share = round(cell.earned / cell.maximum, 4) if cell.maximum else 0
        late_days = cell.attempt.late_days if cell.attempt else 0
        return cell.is_decided, share, -late_days, standing(grade.assignment, grade.member)

    contested = [
        (grade, rival, problem_id)
        for assignment, grade in transcript.grades.items()
        for other, problem_id in counterparts.of(assignment)
        if (rival := transcript.grades.get(other))
        if not counterparts.both_count((assignment, grade.member), (other, rival.member))
    ]
    for grade, _, problem_id in contested:
        grade.cell_of(problem_id).counts_in = None
    for grade, rival, problem_id in contested:
        if claim(rival, problem_id) > claim(grade, problem_id):
            grade.cell_of(problem_id).counts_in = rival.assignment
    return bool(contested)


def _spend_late_days(transcript: Transcript, budget: int) -> None:
    if not budget:
        return
    spenders = [each for each in transcript.grades.values() if spends_late_days(each.assignment)]
    late = [
        (attempt, grade)
        for grade in spenders
        for cell in grade.cells
        for attempt in cell.tally.rivals
        if attempt.late_days
    ]
    for grade in spenders:
        grade.late_days_spent = 0
    for attempt, grade in sorted(late, key=lambda pair: pair[0].created_at):
        spent = grade.late_days_spent
        choices = range(spent, max(spent, min(attempt.late_days, spent + budget)) + 1)
        totals = [grade.settle(days, attempt.created_at) for days in choices]
        grade.late_days_spent = choices[totals.index(max(totals))]
        budget -= grade.late_days_spent - spent
    for grade in spenders:
        grade.settle(grade.late_days_spent)
    transcript.late_days_left = budget


def _drop_lowest(transcript: Transcript, course: Course) -> None:
    if not course.drop_lowest:
        return

    def merit(unit: list[Grade]) -> tuple[float, float]:
        share = sum(each.total for each in unit) / sum(each.max_total for each in unit)
        return round(share, 6), -sum(each.weighted(each.max_total) for each in unit)

    def are_one(grade: Grade, other: Grade) -> bool:
        return any(
            cell.counts_in in (grade.assignment, other.assignment)
            for cell in (*grade.cells, *other.cells)
        )

    categories: defaultdict[str, list[list[Grade]]] = defaultdict(list)
    for grade in transcript.grades.values():
        is_known = grade.member.window.opens_at <= now() and not grade.is_withheld
        if is_known and grade.weighted(grade.max_total):
            units = categories[grade.assignment.category]
            if unit := next((each for each in units if are_one(each[0], grade)), None):
                unit.append(grade)
            else:
                units.append([grade])
    for category, units in categories.items():
        for unit in sorted(units, key=merit)[
            : min(course.drop_lowest.get(category, 0), len(units) - 1)
        ]:
            for grade in unit:
                grade.dropped = True
