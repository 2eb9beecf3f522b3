"""Works out what a change of sections makes students lose and gain, to tell the instructor."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.domain.deadlines import Window
from app.domain.wording import Wording, say
from app.services.courses import enrolment
from app.services.courses.enrolment import Student


@dataclass
class Effect:
    """Slugs of assignments."""

    loses: list[str] = field(default_factory=list)
    gains: list[str] = field(default_factory=list)
    # Of those lost: the running ones that keep hints off.
    exams: list[str] = field(default_factory=list)
    # Kept, with another due or closing time.
    retimed: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[Wording]:
        told = {
            say("No longer has these assignments: {names}."): self.loses,
            say("Now has these assignments: {names}."): self.gains,
            say("Now has other times for these assignments: {names}."): self.retimed,
            say("These were running without hints, so hints come on: {names}."): self.exams,
        }
        return [note.format(names=", ".join(slugs)) for note, slugs in told.items() if slugs]


def foreseen(
    session: Session, course: Course, new_sections: Mapping[int, Sequence[str]]
) -> dict[int, Effect]:
    """By user id, if these students moved now."""
    before, moment = enrolment.students_of(session, course.id, new_sections.keys()), now()

    def moved(student: Student) -> Student:
        is_first = not any(sections for _, sections in student.history)
        earlier, at = ((), student.history[0][0]) if is_first else (student.history, moment)
        return replace(student, history=(*earlier, (at, frozenset(new_sections[student.id]))))

    assignments = _assignments(session, course) if before else []
    return _effects(
        _held(session, assignments, before), _held(session, assignments, map(moved, before))
    )


@contextmanager
def noting(
    session: Session, course: Course, user_ids: Collection[int]
) -> Iterator[dict[int, Effect]]:
    """Yields a mapping that holds, once the block has ended, the effects of what it did."""
    assignments, effects = _assignments(session, course), defaultdict[int, Effect](Effect)
    before = _held(session, assignments, enrolment.students_of(session, course.id, user_ids))
    yield effects
    session.flush()
    effects |= _effects(
        before, _held(session, assignments, enrolment.students_of(session, course.id, user_ids))
    )


def _assignments(session: Session, course: Course) -> Sequence[Assignment]:
    query = enrolment.WITH_PARTS.filter_by(course_id=course.id).where(
        Assignment.sections.any() | Assignment.section_deadlines.any()
    )
    return session.scalars(query.order_by(Assignment.due_at)).all()


def _held(
    session: Session, assignments: Sequence[Assignment], students: Iterable[Student]
) -> dict[int, dict[Assignment, Window]]:
    listed = list(students)
    held: dict[int, dict[Assignment, Window]] = {student.id: {} for student in listed}
    for assignment in assignments:
        for member in enrolment.members_among(session, assignment, listed):
            if not member.moved:
                held[member.user.id][assignment] = member.window
    return held


def _effects(
    before: Mapping[int, dict[Assignment, Window]], after: Mapping[int, dict[Assignment, Window]]
) -> dict[int, Effect]:
    effects, moment = {}, now()
    for user_id in before.keys() & after.keys():
        lost = [each for each in before[user_id] if each not in after[user_id]]
        effects[user_id] = Effect(
            loses=[each.slug for each in lost],
            gains=[each.slug for each in after[user_id] if each not in before[user_id]],
            retimed=[
                each.slug
                for each, was in before[user_id].items()
                if after[user_id].get(each, was) != was
            ],
            exams=[
                each.slug for each in lost if not each.explanations and each.window.holds(moment)
            ],
        )
    return effects
