"""Says what a submission counts for in each assignment, and what one would be worth now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Executable, bindparam, null, select, true, union_all
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Submission
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.marks import Excusal, Mark
from app.domain.permissions import Actor, Permission
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined, plural, say
from app.services.core.context import Context
from app.services.courses import courses, enrolment
from app.services.courses.enrolment import Member
from app.services.grading import final_grades, score_queries
from app.services.grading.counterparts import Counterparts
from app.services.grading.final_grades import Transcript
from app.services.grading.scores import Pricing
from app.services.submissions.disclosure import is_withheld
from app.services.submissions.submission_views import Credit

_SENT = select(
    Submission.id, Submission.user_id, Submission.problem_id, Submission.kind, Submission.language,
    Submission.created_at, Submission.score, Submission.verdict,
).where(Submission.id.in_(bindparam("ids")))  # fmt: skip
_WITH_PROBLEMS = enrolment.WITH_PARTS.where(
    Assignment.course_id.in_(bindparam("course_ids")),
    Assignment.id.in_(
        select(AssignmentProblem.assignment_id).where(
            AssignmentProblem.problem_id.in_(bindparam("problem_ids"))
        )
    ),
).order_by(Assignment.due_at, Assignment.id)
_ON_SHARED_MAPS = select(Submission.id).where(
    Submission.id.in_(bindparam("ids")), ~score_queries.may_be_on_personal_maps()
)
_DECISIONS: Executable = union_all(
    select(Mark.assignment_id, Mark.user_id, Mark.problem_id, Mark.excused).where(
        Mark.assignment_id.in_(bindparam("assignment_ids")),
        Mark.user_id.in_(bindparam("user_ids")),
        Mark.excused | Mark.override.is_not(None),
    ),
    select(Excusal.assignment_id, Excusal.user_id, null(), true()).where(
        Excusal.assignment_id.in_(bindparam("assignment_ids")),
        Excusal.user_id.in_(bindparam("user_ids")),
    ),
)


class Sent(NamedTuple):
    """A submission, or one that might be sent."""

    id: int
    user_id: int
    problem_id: int
    kind: SubmissionKind
    language: str | None
    created_at: datetime
    score: float | None
    verdict: Verdict | None


@dataclass(frozen=True)
class Crediting:
    """What one submission counts for, and in a sentence. That is None unless a student sent it."""

    credits: list[Credit]
    message: Wording | None
    # If the problem is in one of their assignments, but this counts in none.
    why_not: Wording | None = None


def of_submissions(
    context: Context, session: Session, actor: Actor, ids: Sequence[int]
) -> dict[int, Crediting]:
    """By id. Staff learn only of their own courses."""
    sent = [Sent(*row) for row in session.connection().execute(_SENT, {"ids": ids})]
    ledger = Ledger(context, session, actor, sent)
    return {each.id: ledger.crediting(each) for each in sent}


class Ledger:
    """The assignments and students behind some submissions, read in a few queries."""

    def __init__(
        self, context: Context, session: Session, actor: Actor, sent: Sequence[Sent]
    ) -> None:
        self._context, self._session, self._actor = context, session, actor
        told = {
            post.course_id
            for slug, post in actor.posts.items()
            if replace(actor, course=slug).may(Permission.VIEW_GRADES)
        }
        students = [
            each
            for each in enrolment.students_of(session, None, {each.user_id for each in sent})
            if each.id == actor.id or each.course_id in told or actor.may(Permission.VIEW_ACCOUNTS)
        ]
        self._students = {each.id for each in students}
        given = {
            "course_ids": list({each.course_id for each in students}),
            "problem_ids": list({each.problem_id for each in sent}),
        }
        found = session.scalars(_WITH_PROBLEMS, given).all() if students else []
        self._held: defaultdict[tuple[int, int], list[_Holding]] = defaultdict(list)
        problems_of: defaultdict[int, set[int]] = defaultdict(set)
        for each in sent:
            problems_of[each.user_id].add(each.problem_id)
        for assignment in filter(self._is_told, found):
            pricing = Pricing.of(assignment, courses.clock_of(context, assignment.course))
            worths = {entry.problem_id: entry.points for entry in assignment.problems}
            course_id = assignment.course_id
            own = [each for each in students if each.course_id == course_id]
            for member in enrolment.members_among(session, assignment, own):
                if member.user.id == actor.id and not _is_told_to_student(
                    actor, assignment, member
                ):
                    continue
                for problem_id in problems_of[member.user.id] & worths.keys():
                    self._held[member.user.id, problem_id].append(
                        _Holding(assignment, member, pricing, worths[problem_id])
                    )
        by_course: defaultdict[int, list[Assignment]] = defaultdict(list)
        for assignment in found:
            by_course[assignment.course_id].append(assignment)
        self._counterparts = {
            course_id: Counterparts(listed) for course_id, listed in by_course.items()
        }
        self._decisions = _decisions(session, found, self._students) if found else {}
        answers = [each.id for each in sent if each.kind is SubmissionKind.ANSWERS]
        self._on_shared_maps = (
            set(session.scalars(_ON_SHARED_MAPS, {"ids": answers})) if answers else set()
        )
        self._transcripts: dict[tuple[int, int], Transcript] = {}

    def crediting(self, sent: Sent) -> Crediting:
        if sent.user_id not in self._students:
            return Crediting([], None)
        held = self._held[sent.user_id, sent.problem_id]
        running = (each for each in held if each.member.counted.holds(sent.created_at))
        accepting = [each for each in running if not self._refusal(each, sent)]
        counted = [
            self._credit(each, sent)
            for each in accepting
            if self._counterpart(each, sent) not in accepting
        ]
        if counted:
            return Crediting(counted, _sentences(tuple(counted)))
        if not held:
            return Crediting([], say("Practice: it counts for no assignment."))
        nearest = min(
            held,
            key=lambda each: max(
                each.member.window.opens_at - sent.created_at,
                sent.created_at - each.member.window.closes_at,
            ),
        )
        why = self._refusal(nearest, sent)
        return Crediting([], say("Counts for no assignment: {why}", why=why), why)

    def running(self, sent: Sent) -> list[tuple[Assignment, Member]]:
        """The sender's assignments with this problem that have not closed for them."""
        held = self._held[sent.user_id, sent.problem_id]
        return [
            (each.assignment, each.member)
            for each in held
            if sent.created_at <= each.member.window.closes_at
        ]

    def _is_told(self, assignment: Assignment) -> bool:
        """That a problem is in an unopened exam is itself a secret."""
        is_secret = assignment.hide_problems and now() < assignment.opens_at
        return not is_secret or replace(self._actor, course=assignment.course.slug).may(
            Permission.VIEW_UNOPENED
        )

    def _refusal(self, held: "_Holding", sent: Sent) -> Wording | None:
        assignment, window = held.assignment, held.member.window
        if held.member.has_yet_to_start or (
            assignment.duration_minutes and assignment.opens_at <= sent.created_at < window.opens_at
        ):
            why = say("you had not started {title}.")
        elif sent.created_at < window.opens_at:
            why = say("it comes before {title} opens.")
        elif sent.created_at > window.closes_at:
            why = (
                say("{title} ended with a change of section.")
                if held.member.moved
                else say("it comes after {title} closed.")
            )
        elif sent.kind is SubmissionKind.SOURCE and not assignment.accepts_source:
            why = say("{title} takes only answers.")
        elif sent.kind is SubmissionKind.ANSWERS and not assignment.accepts_answers:
            why = say("{title} takes only programs.")
        elif sent.language and assignment.languages and sent.language not in assignment.languages:
            why = say("{title} does not take this language.")
        elif sent.id in self._on_shared_maps and assignment.personal_maps:
            why = say("{title} takes only answers to personal maps.")
        else:
            return None
        return why.format(title=assignment.title)

    def _credit(self, held: "_Holding", sent: Sent) -> Credit:
        assignment, member = held.assignment, held.member
        late_days = member.window.late_days(sent.created_at, held.pricing.clock)
        is_scored = sent.score is not None and sent.verdict is not Verdict.JE
        if sent.id and sent.user_id == self._actor.id:
            is_scored &= not is_withheld(
                self._actor, sent.problem_id, sent.created_at, sent.verdict
            )
        free_days = 0
        if late_days and assignment.course.late_days and final_grades.spends_late_days(assignment):
            transcript = self._transcript(held)
            # One that is yet to be sent or judged may still spend what is left.
            unspent = 0 if sent.id and is_scored else transcript.late_days_left
            free_days = min(late_days, transcript.grades[assignment].late_days_spent + unspent)
        key = ((self._counterpart(held, sent) or held).assignment.id, sent.user_id)
        decision = self._decisions.get((*key, None)) or self._decisions.get((*key, sent.problem_id))
        return Credit(
            course=assignment.course.slug,
            assignment=assignment.slug,
            title=assignment.title,
            points=round(held.pricing.points(held.worth, sent.score or 0, late_days - free_days), 2)
            if is_scored
            else None,
            max_points=held.worth,
            late_days=late_days,
            free_late_days=free_days,
            overridden=decision == "overridden",
            excused=decision == "excused",
        )

    def _counterpart(self, held: "_Holding", sent: Sent) -> "_Holding | None":
        """The one in which the problem counts instead, if any."""
        paired = self._counterparts[held.assignment.course_id].of(held.assignment)
        if not paired:
            return None
        others = {
            each.assignment: each
            for each in self._held[sent.user_id, sent.problem_id]
            if (each.assignment, sent.problem_id) in paired
        }
        if not others:
            return None
        instead = self._transcript(held).grades[held.assignment].cell_of(sent.problem_id).counts_in
        return others.get(instead) if instead else None

    def _transcript(self, held: "_Holding") -> Transcript:
        """Costs several queries, so it is only for free late days and for counterparts."""
        course, student = held.assignment.course, held.member.user
        if (key := (course.id, student.id)) not in self._transcripts:
            is_own = student.id == self._actor.id
            found = final_grades.grades_of(
                self._context, self._session, course, [student], as_student=is_own
            )
            self._transcripts[key] = found[student.id]
        return self._transcripts[key]


def _is_told_to_student(actor: Actor, assignment: Assignment, member: Member) -> bool:
    is_secret = assignment.hide_problems and not member.has_begun(now())
    return actor.restrictions.allows_assignment(assignment.id) and not is_secret


@dataclass(frozen=True, eq=False)
class _Holding:
    """One problem of an assignment that one student has."""

    assignment: Assignment
    member: Member
    pricing: Pricing
    worth: float


def _decisions(
    session: Session, assignments: Sequence[Assignment], user_ids: Iterable[int]
) -> dict[tuple[int, int, int | None], str]:
    """By the ids of the assignment, the user and the problem, which is None for all."""
    given = {"assignment_ids": [each.id for each in assignments], "user_ids": list(user_ids)}
    rows = session.connection().execute(_DECISIONS, given)
    return {(row[0], row[1], row[2]): "excused" if row[3] else "overridden" for row in rows}


@lru_cache(maxsize=1024)
def _sentences(credits: tuple[Credit, ...]) -> Wording:
    """A page of history says the same few things many times."""
    return joined(map(_sentence, credits))


def _sentence(credit: Credit) -> Wording:
    head = say("Counts for {title} once it has a score")
    if credit.points is not None:
        head = say("Counts for {title}: {points:g} of {most:g}")
    parts = [
        head.format(title=credit.title, points=credit.points, most=credit.max_points),
        *remarks(credit),
    ]
    return say("{sentence}.", sentence=joined(parts, " · "))


def remarks(credit: Credit) -> Iterator[Wording]:
    if credit.late_days:
        yield plural("{count} day late", "{count} days late", credit.late_days)
    if credit.free_late_days:
        yield plural(
            "using {count} free late day", "using {count} free late days", credit.free_late_days
        )
    if credit.overridden:
        yield say("but a grader has set the score")
    if credit.excused:
        yield say("but it is excused")
